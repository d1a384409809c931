"""Picks the value that a stretch of text gives as its answer."""

import enum
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from .figures import Answer, Found, find_numbers, find_tuples
from .text import pattern


class Form(NamedTuple):
    """The kind of value that answers a query: tuple, number, name, choice or free."""

    kind: str
    dim: int = 0
    words: Sequence[str] = ()


class Hedge(enum.Enum):
    """The text offers two values, which is no answer."""

    HEDGE = enum.auto()


Value = Answer | Hedge | None

NAME = pattern(
    r"(?<![\w\x27])(point ?)?([a-z]\d{0,3})(?![\w]|\x27[a-z]{2}|\x27[dm]\b|\.[a-z]\.)", True
)
VERB_AFTER_NAME = pattern(r" (?:is|was|has|lies|ends|stays|at|and|or|than|since|because|with|to)\b")
ONE_WORD = pattern(r"\W*\w+\W*")


def find_names(line: str) -> list[Found]:
    alone = len(line) <= 40 and ONE_WORD.fullmatch(line)
    found = []
    for match in NAME.finditer(line):
        prefix, name = match.groups()
        after = line[match.end() : match.end() + 12]
        is_word = name in "AIai" and re.match(" [a-z]", after) and not VERB_AFTER_NAME.match(after)
        capital = name == name.upper()
        if alone or ((capital or not is_word) if prefix else (capital and not is_word)):
            found.append(Found(name.upper(), *match.span()))
    return found


def find_choices(line: str, choices: Sequence[str]) -> list[Found]:
    words = list(re.finditer("[A-Za-z]+", line))
    found = []
    for word in words:
        if word[0] == "may" and re.match(" [a-z]", line[word.end() : word.end() + 2]):
            continue
        typed = word[0].lower()
        length = len(typed) if len(words) == 1 and len(typed) >= 3 else None
        fitting = [choice for choice in choices if choice.lower()[:length] == typed]
        if fitting:
            found.append(Found(fitting[0], *word.span()))
    return found


def words_of(text: str) -> list[str]:
    return re.findall(
        r"-?[0-9]+(?:\.[0-9]+)?|[^\W\d_]+", unicodedata.normalize("NFC", text).lower()
    )


def free_answer(line: str, accepted: Sequence[str]) -> Value:
    words = words_of(line[:1000])
    if words in ([], ["value"]):
        return None
    said = f" {' '.join(words)} "
    for answer in accepted:
        own = words_of(answer)
        wanted = f" {' '.join(own)} "
        if wanted in said and f" not{wanted}" not in said and len(words) <= len(own) + 12:
            return Hedge.HEDGE if "or" in words and "or" not in own else answer
    return " ".join(words)[:60].strip()


HEDGE = pattern(
    r"(?: [a-z]{1,12})?[ ,]*\(?or(?: (?:maybe|possibly|perhaps|about))? ?| ?(?:and|to|/|-) ?", True
)
TUPLE_HEDGE = pattern(r"[ ,]*\(?or(?: (?:maybe|possibly|perhaps))? ?", True)
DENIED = pattern(r"(?:\bnot|n\x27t|\bthan|instead of) (?:to |at )?\Z", True)
REASON = pattern(r"\b(?:because|since|while|whereas)\b|, as\b", True)
QUALIFIER = pattern(
    r"\b(?:in|of|across|per|from|over|among|vs|versus|with|excluding|ignoring|after|before)\b"
    r"|\u00b1",
    True,
)
CONCLUSION = pattern(
    r"[=:\u2248\u2192]|\b(?:is|are|was|be|makes?|gives?|equals?|get|comes)\b", True
)
FRESH_START = pattern(r"[.!] |\b(?:so|therefore|thus|total|actually|correction)\b", True)


def is_aside(gap: str) -> bool:
    """Whether the value after the gap only explains the one before it."""
    if len(gap) > 200:
        return False
    if gap.rfind("(") > gap.rfind(")"):
        return True
    if FRESH_START.search(gap):
        return False
    qualifier = QUALIFIER.search(gap)
    qualifies = qualifier and not CONCLUSION.search(gap[qualifier.start() :])
    return bool(REASON.search(gap) or qualifies)


def find_values(text: str, form: Form) -> list[Found]:
    if form.kind == "tuple":
        return find_tuples(text, form.dim)
    if form.kind == "number":
        return find_numbers(text)
    if form.kind == "choice":
        return find_choices(text, form.words)
    return [found for found in find_names(text) if found.value in form.words]


def last_of(text: str, form: Form) -> Value:
    found = [
        each
        for each in find_values(text, form)[-12:]
        if not DENIED.search(text[max(0, each.start - 16) : each.start])
    ]
    best = 0
    for index in range(1, len(found)):
        if form.kind == "tuple" or not is_aside(text[found[best].end : found[index].start]):
            best = index
    if not found or found[best].value is None:
        return None
    hedge = TUPLE_HEDGE if form.kind == "tuple" else HEDGE
    around = found[max(0, best - 1) : best + 2]
    for a, b in zip(around, around[1:], strict=False):
        if a.value != b.value and b.start - a.end <= 40 and hedge.fullmatch(text[a.end : b.start]):
            return Hedge.HEDGE
    return found[best].value


def last_value(text: str, form: Form) -> Value:
    """The last value in a text, not counting one that is denied or is an aside."""
    if form.kind == "tuple":
        return last_of(text, form)
    lines = text.split("\n")
    for line in lines if form.kind == "free" else reversed(lines):
        value = free_answer(line, form.words) if form.kind == "free" else last_of(line, form)
        if value is not None:
            return value
    return None
