"""The answers in a text that has no tags."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from .asserted import Assertion, asserted, choose
from .claims import Claim, Form, claims_in
from .patterns import (
    ABOUT_CLOSER,
    ABOUT_DISTANCE,
    ABOUT_FARTHEST,
    ABOUT_THE_COUNT,
    COMMENT_LEAD,
    LEADS_TO,
    LISTED,
    PLACES,
    SENTENCE_END,
    THREE_WORDS,
)
from .text import lines_of
from .words import find_names

CUES = {"distance": ABOUT_DISTANCE, "closer": ABOUT_CLOSER, "farthest": ABOUT_FARTHEST}


class Wanted(NamedTuple):
    id: str
    form: Form
    type: str = ""
    points: Sequence[str] = ()


def names_in(lead: str) -> list[str]:
    return [str(found.value) for found in find_names(re.split("[.!] ", lead[-200:])[-1])]


def places(lead: str) -> bool:
    return any(each.search(lead[-200:]) for each in (LEADS_TO, PLACES))


def by_owner(line: str, dim: int) -> dict[str, list[Claim]]:
    claims = claims_in(line, Form("tuple", dim), False)
    leads = [line[claims[at - 1].end if at else 0 : each.start] for at, each in enumerate(claims)]
    listed = names_in(leads[0]) if leads else []
    if 1 < len(claims) == len(listed) and places(leads[0]) and all(map(LISTED.search, leads[1:])):
        return {name: [claim] for name, claim in zip(listed, claims, strict=True)}
    owned: dict[str, list[Claim]] = {}
    owner = None
    for at, claim in enumerate(claims):
        lead = leads[at][-200:]
        goes_on = at > 0 and COMMENT_LEAD.search(lead)
        owner = claim.subject or next(iter([] if goes_on else names_in(lead)), owner)
        if owner and (goes_on or places(lead)):
            owned.setdefault(owner, []).append(claim._replace(cued=claim.subject is not None))
    return owned


def positions_by_name(lines: list[str], dim: int) -> dict[str, Assertion]:
    return {
        name: position
        for line in lines
        for name, claims in by_owner(line, dim).items()
        if (position := choose(line, claims, False)) != "nothing"
    }


def on_last_line(lines: list[str], form: Form, is_about: Callable[[str], object]) -> Assertion:
    for line in filter(is_about, reversed(lines)):
        if (assertion := asserted(line, form, False)) != "nothing":
            return assertion
    return "nothing"


def on_named_line(lines: list[str], query: Wanted) -> Assertion:
    needed = set(query.points[: {"farthest": 0, "closer": 1}.get(query.type, 2)])
    return on_last_line(
        lines,
        query.form,
        lambda line: (
            CUES[query.type].search(line)
            and needed <= {str(found.value) for found in find_names(line)}
        ),
    )


def in_order(text: str, lines: list[str], wanted: list[Wanted]) -> list[Assertion]:
    alike = all(query.form.kind == "tuple" for query in wanted)
    claims = claims_in(text, wanted[0].form, False) if alike else []
    if len(claims) == len(wanted):
        return [choose(text, [claim], False) for claim in claims]
    if len(lines) == len(wanted):
        return [asserted(line, each.form, False) for line, each in zip(lines, wanted, strict=True)]
    return ["nothing"] * len(wanted)


def untagged_count(lines: list[str]) -> Assertion:
    number = Form("number")
    if len(lines) == 1 and len(lines[0]) < 40 and not THREE_WORDS.search(lines[0]):
        if len(claims_in(lines[0], number, False)) == 1:
            return asserted(lines[0], number, False)
    sentences = [sentence for line in lines for sentence in SENTENCE_END.split(line)]
    return on_last_line(sentences, number, ABOUT_THE_COUNT.search)


def named_answers(lines: list[str], wanted: list[Wanted]) -> tuple[list[Assertion], bool]:
    """Each query's answer on a line that names its points, and whether no value is tied to any."""
    dim = max(query.form.dim for query in wanted)
    positions = positions_by_name(lines, dim) if dim else {}
    named = [
        positions.get(each.form.point, "nothing") if each.form.dim else on_named_line(lines, each)
        for each in wanted
    ]
    return named, not positions and all(assertion == "nothing" for assertion in named)


def read_untagged(text: str, wanted: list[Wanted]) -> list[Assertion]:
    lines = lines_of(text)
    named, anonymous = named_answers(lines, wanted)
    if named == ["nothing"]:
        return [asserted(text, wanted[0].form, False)]
    # Once a value is tied to a point, order could hand one query another's answer.
    return in_order(text, lines, wanted) if anonymous else named
