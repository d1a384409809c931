"""Finds numbers and coordinates in plain text."""

import math
import re
from typing import NamedTuple

from .patterns import (
    AFTER_A_WORDY_ONE,
    BARE,
    BARE_SEPARATOR,
    BRACKETED,
    CLOSING_STOP,
    COORDINATE,
    COUNTS_SOMETHING_ELSE,
    HAS_LABEL,
    IS_GROUPED,
    LABELLED,
    LABELLED_IN_WORDS,
    LEADS_TO_BARE,
    LEADS_TO_RESULT,
    NOT_AN_ANSWER,
    NUMBER,
    SEMICOLON_LIST,
)

Answer = list[float] | float | str


class Found(NamedTuple):
    """Something that could be an answer. A malformed one has no value."""

    value: Answer | None
    start: int
    end: int


def product_of(text: str) -> float:
    digits, _, root = text.partition("\u221a")
    grouped = IS_GROUPED.search(digits)
    factor = float(digits.replace(",", "" if grouped else ".") or "1")
    return factor * math.sqrt(float(root)) if root else factor


def number_of(sign: str, magnitude: str) -> float | None:
    top, _, bottom = re.sub("[ \u00d7]", "", magnitude).partition("/")
    divisor = product_of(bottom or "1")
    value = product_of(top) / divisor if divisor else math.nan
    if not math.isfinite(value):
        return None
    return 0 - value if sign == "-" else value


SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()


def spelled_number(words: str) -> float:
    total = 0
    for word in re.split("[- ]", words.lower()):
        if word == "hundred":
            total = (total or 1) * 100
        elif word in TENS:
            total += 20 + 10 * TENS.index(word)
        elif word in SMALL:
            total += SMALL.index(word)
    return float(total)


def find_numbers(line: str) -> list[Found]:
    found: list[Found] = []
    for match in NUMBER.finditer(line):
        sign, magnitude, words = match.groups()
        after = line[match.end() : match.end() + 24]
        if not (magnitude or words) or NOT_AN_ANSWER.match(after):
            continue
        if (words or "").lower() == "one" and AFTER_A_WORDY_ONE.match(after):
            continue
        is_result = "=" in line[max(0, match.start() - 2) : match.start()]
        if found and COUNTS_SOMETHING_ELSE.match(after) and not is_result:
            continue
        value = number_of(sign, magnitude) if magnitude else spelled_number(words)
        found.append(Found(value, *match.span()))
    return found


def coordinate(text: str) -> float | None:
    match = COORDINATE.search(text.replace("\n", " ").strip())
    return number_of(match[1], match[2]) if match else None


def all_numbers(parts: list[str]) -> list[float] | None:
    values = [value for value in map(coordinate, parts) if value is not None]
    return values if len(values) == len(parts) else None


def labelled(text: str, dim: int, label: re.Pattern[str], widest_gap: int) -> list[Found]:
    tuples = []
    values: dict[str, float] = {}
    start = end = 0
    for match in label.finditer(text):
        axis, value = match[1].lower(), coordinate(match[2])
        if value is None or axis in values or match.start() - end > widest_gap:
            values = {}
        if value is None:
            continue
        if not values:
            start = match.start()
        values[axis] = value
        end = match.start() + len(CLOSING_STOP.sub("", match[0]))
        if all(name in values for name in "xyz"[:dim]):
            ordered = [values[name] for name in "xyz"[:dim]]
            tuples.append(Found(ordered if len(values) == dim else None, start, end))
    return tuples


def bracket_readings(inside: str) -> list[list[float]]:
    if HAS_LABEL.search(inside):
        return []
    splits = [re.split(mark, inside.strip()) for mark in (";", ",", ",[ \n]", "[ \n]+", "[|]")]
    return [values for parts in splits if len(parts) > 1 and (values := all_numbers(parts))]


def find_tuples(original: str, dim: int) -> list[Found]:
    text = SEMICOLON_LIST.sub(lambda match: match[0].replace(",", "."), original)
    tuples = labelled(text, dim, LABELLED, 14)
    starts = {found.start for found in tuples}
    in_words = labelled(text, dim, LABELLED_IN_WORDS, 30)
    tuples += [found for found in in_words if found.start not in starts]

    def take(match: re.Match[str]) -> str:
        if readings := bracket_readings(match[1]):
            value = next((values for values in readings if len(values) == dim), None)
            tuples.append(Found(value, *match.span()))
        return "#" * len(match[0])

    rest = BRACKETED.sub(take, text)
    lead = LEADS_TO_RESULT if tuples else LEADS_TO_BARE
    for match in BARE.finditer(rest):
        if lead.search(rest[max(0, match.start() - 16) : match.start()]):
            values = all_numbers(BARE_SEPARATOR.split(match[0]))
            if values and len(values) == dim:
                tuples.append(Found(values, *match.span()))
    return sorted(tuples, key=lambda found: found.start)
