"""Finds point names, and words from a closed set."""

import re
from collections.abc import Sequence

from .figures import Found
from .patterns import ALONE_ON_FIRST_LINE, NAME, VERB_AFTER_NAME


def lone_word_end(line: str) -> int:
    match = ALONE_ON_FIRST_LINE.search(line[:60])
    return match.end() if match else 0


def find_names(line: str) -> list[Found]:
    opening = lone_word_end(line)
    found = []
    for match in NAME.finditer(line):
        prefix, name = match.groups()
        after = line[match.end() : match.end() + 12]
        is_word = (
            name in ("A", "I", "a", "i")
            and re.match(" [a-z]", after)
            and not VERB_AFTER_NAME.search(after)
        )
        capital = name == name.upper()
        if match.end() <= opening or (
            (capital or not is_word) if prefix else (capital and not is_word)
        ):
            found.append(Found(name.upper(), *match.span()))
    return found


def find_choices(line: str, choices: Sequence[str]) -> list[Found]:
    opening = lone_word_end(line)
    found = []
    for word in re.finditer("[A-Za-z]+", line):
        if word[0] == "may" and re.match(" [a-z]", line[word.end() : word.end() + 2]):
            continue
        typed = word[0].lower()
        length = len(typed) if word.start() < opening and len(typed) >= 3 else None
        fitting = [choice for choice in choices if choice.lower()[:length] == typed]
        if fitting:
            found.append(Found(fitting[0], *word.span()))
    return found
