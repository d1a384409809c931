"""The values that a text puts forward: not those that it denies, or that are of something else."""

from collections.abc import Sequence
from typing import NamedTuple

from .figures import Answer, Found, find_numbers, find_tuples
from .patterns import (
    ANSWER_CUE,
    COMPARED,
    COMPARES,
    CONTINUES,
    DENIED_AFTER,
    DENIED_BEFORE,
    FROM_A_POINT,
    FROM_THE_ORIGIN,
    NOT_A_POSITION,
    OBJECT_OF,
    REPLACED_AFTER,
    REPLACED_BEFORE,
    RETRACTED,
    SUBJECT,
    TENTATIVE,
    TENTATIVE_AFTER,
)
from .words import find_choices, find_names

MOST_VALUES = 100
CONTEXT = 100


class Form(NamedTuple):
    """The kind of value that answers a query: tuple, number, name, choice or free."""

    kind: str
    dim: int = 0
    point: str = ""
    words: Sequence[str] = ()
    nearest: bool = False


class Claim(NamedTuple):
    value: Answer | None
    start: int
    end: int
    cued: bool
    subject: str | None


def text_before(text: str, found: Found | Claim) -> str:
    return text[max(0, found.start - CONTEXT) : found.start]


def text_after(text: str, found: Found | Claim) -> str:
    return text[found.end : found.end + CONTEXT]


def is_denied(before: str, after: str) -> bool:
    return bool(
        DENIED_BEFORE.search(before) or DENIED_AFTER.search(after) or RETRACTED.search(after)
    )


def is_replaced(before: str, after: str) -> bool:
    return bool(REPLACED_BEFORE.search(before) or REPLACED_AFTER.search(after))


def is_tentative(before: str, after: str) -> bool:
    return bool(TENTATIVE.search(before) or TENTATIVE_AFTER.search(after))


def find_values(text: str, form: Form) -> list[Found]:
    if form.kind == "tuple":
        return find_tuples(text, form.dim)
    if form.kind == "number":
        return find_numbers(text)
    if form.kind == "choice":
        return find_choices(text, form.words)
    return [found for found in find_names(text) if found.value in form.words]


def name_claim(name: str, form: Form, before: str, after: str) -> tuple[str, bool] | None:
    """Of two points, one that is farther makes the other the closer."""
    ahead = COMPARED.search(after)
    match = ahead or COMPARES.search(before)
    if not match:
        return None if OBJECT_OF.search(before) else (name, bool(ANSWER_CUE.search(before)))
    if ahead and ("O" if ahead[2] else ahead[3] or form.point) != form.point:
        return None
    if not ahead and match[2] and not form.nearest:
        return None
    comparative = match[1].lower()
    if comparative.startswith("f") != form.nearest:
        return name, True
    if form.nearest and comparative.endswith("er"):
        return next(other for other in form.words if other != name), True
    return None


def is_offset(before: str, after: str, tagged: bool) -> bool:
    relative = NOT_A_POSITION.search(before) or FROM_A_POINT.search(after)
    return bool(relative) and not (tagged and FROM_THE_ORIGIN.search(after))


def claims_in(text: str, form: Form, tagged: bool) -> list[Claim]:
    values = find_values(text, form)
    if len(values) > 2 * MOST_VALUES:
        values = values[:MOST_VALUES] + values[-MOST_VALUES:]
    claims = []
    since, subject = 0, None
    for found in values:
        before, after = text_before(text, found), text_after(text, found)
        lead = text[max(since, found.start - CONTEXT) : found.start]
        if form.kind == "tuple" and not (since > 0 and CONTINUES.search(lead)):
            subject = match[1] if (match := SUBJECT.search(lead)) else None
        since = found.end
        if is_denied(before, after) or is_replaced(before, after):
            continue
        if form.kind == "name":
            if named := name_claim(str(found.value), form, before, after):
                claims.append(Claim(named[0], found.start, found.end, named[1], subject))
        elif form.kind != "tuple" or not is_offset(before, after, tagged):
            cued = bool(ANSWER_CUE.search(before)) or subject == form.point
            claims.append(Claim(*found, cued, subject))
    return claims
