"""Finds each query's answer: by its tag, else in its own section, else in untagged text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .figures import Answer, find_tuples
from .text import Section, pattern, plain_id, plain_text, sections_of, without_thinking
from .values import Form, Hedge, Value, find_names, find_values, last_value


class Wanted(NamedTuple):
    id: str
    form: Form
    type: str = ""
    points: Sequence[str] = ()


class Reading(NamedTuple):
    answer: Answer
    # The reply was cut off inside this value's text, so a miss may be unfinished work.
    unfinished: bool


CONTINUES = pattern(r" ?[-+=\u2248\u00d7/]| from\b")
CUES = {"distance": "distance", "closer": "closer|nearer", "farthest": "f[au]rthest"}
ABOUT_THE_COUNT = pattern(r"\b(?:changes|count)\b", True)
CLOSED = pattern(r"[)\]]\W{0,3}\Z")


def positions_by_name(lines: list[str], dim: int) -> dict[str, Answer]:
    positions: dict[str, Answer] = {}
    for line in lines:
        owner, since = "", 0
        for value, start, end in find_tuples(line, dim):
            lead = line[since:start]
            names = find_names(re.split("[.!] ", lead[-200:])[-1])
            if names and not (since > 0 and CONTINUES.match(lead)):
                owner = str(names[0].value)
            if owner and value and not lead.endswith(("offset ", "direction ")):
                positions[owner] = value
            since = end
    return positions


def on_named_line(lines: list[str], query: Wanted) -> Value:
    needed = query.points[: {"farthest": 0, "closer": 1}.get(query.type, 2)]
    for line in reversed(lines):
        if not re.search(CUES[query.type], line.lower()):
            continue
        names = [found.value for found in find_names(line)]
        value = last_value(line, query.form)
        if value is not None and all(name in names for name in needed):
            return value
    return None


def in_order(text: str, lines: list[str], wanted: list[Wanted]) -> list[Value]:
    if all(query.form.kind == "tuple" for query in wanted):
        values: list[Value] = [found.value for found in find_values(text, wanted[0].form)]
    elif len(lines) == len(wanted):
        values = [last_value(line, query.form) for line, query in zip(lines, wanted, strict=True)]
    else:
        values = []
    return values if len(values) == len(wanted) else [None] * len(wanted)


def count_only(lines: list[str]) -> Value:
    number = Form("number")
    if len(lines) == 1 and len(lines[0]) < 40 and len(find_values(lines[0], number)) == 1:
        if not re.search("[a-z]+ [a-z]+ [a-z]+", lines[0].lower()):
            return last_value(lines[0], number)
    values = (last_value(line, number) for line in reversed(lines) if ABOUT_THE_COUNT.search(line))
    return next((value for value in values if value is not None), None)


def read_untagged(text: str, wanted: list[Wanted]) -> list[Value]:
    lines = [line for line in text.split("\n") if line.strip()]
    if wanted[0].id == "count":
        return [count_only(lines), *[None] * (len(wanted) - 1)]
    dim = max(query.form.dim for query in wanted)
    positions = positions_by_name(lines, dim) if dim else {}
    named = [
        positions.get(query.points[0]) if query.form.dim else on_named_line(lines, query)
        for query in wanted
    ]
    if named == [None]:
        return [last_value(text, wanted[0].form)]
    # Once a value is tied to a point, order could hand one query another's answer.
    anonymous = not positions and all(value is None for value in named)
    return in_order(text, lines, wanted) if anonymous else named


def in_sections(sections: list[Section], form: Form, cut_off: bool) -> Reading | None:
    for marker in ["tag"] if cut_off else ["tag", "label", "query"]:
        for section in reversed(sections):
            if section.marker != marker:
                continue
            line, line_end, _ = section.text.partition("\n")
            on_line = last_value(line, form) if line_end and marker != "query" else None
            answer = last_value(section.text, form) if on_line is None else on_line
            if isinstance(answer, Hedge):
                return None
            if answer is not None:
                closed = on_line is not None or (not line_end and CLOSED.search(line[-4:]))
                return Reading(answer, cut_off and section.last and not closed)
    return None


def read_reply(reply: str, wanted: list[Wanted], cut_off: bool = False) -> list[Reading | None]:
    visible, still_thinking = without_thinking(reply)
    text = plain_text(visible)
    sections = sections_of(text)
    cut_off = cut_off or still_thinking
    if not sections and not cut_off:
        return [
            None if value is None or isinstance(value, Hedge) else Reading(value, False)
            for value in read_untagged(text, wanted)
        ]
    return [
        in_sections([each for each in sections if each.id == own], query.form, cut_off)
        for query in wanted
        for own in [plain_id(query.id)]
    ]
