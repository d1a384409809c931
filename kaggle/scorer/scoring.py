"""A reply and a key in, a score out."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from .claims import Form
from .figures import Answer
from .list_reading import read_places
from .patterns import PLAIN_NUMBER
from .reading import Reading, read_reply
from .untagged import Wanted

Key = dict[str, Any]

TENTHS = {"EXACT": 10, "CLOSE": 7, "APPROX": 3, "WRONG": 0, "REFUSED": 0}


class Grade(NamedTuple):
    score: float
    tiers: list[str]


def exactly(number: float) -> Fraction:
    """The fraction that a number's shortest decimal form spells, so a bound is met exactly."""
    return Fraction(repr(number))


def geometry_tier(key: Any, answer: Any) -> str:
    if isinstance(key, str):
        return "EXACT" if answer == key else "WRONG"
    if isinstance(key, list):
        square = sum((exactly(a) - exactly(b)) ** 2 for a, b in zip(answer, key, strict=True))
        bounds = [0.5, 2.0, 5.0]
    else:
        square = ((exactly(answer) - exactly(key)) / exactly(max(key, 1))) ** 2
        bounds = [0.01, 0.05, 0.15]
    tiers = zip(TENTHS, bounds, strict=False)
    return next((tier for tier, bound in tiers if square < exactly(bound) ** 2), "WRONG")


def accepted_tier(accepted: list[Answer], answer: Answer) -> str:
    return "EXACT" if answer in accepted else "WRONG"


def tier_of(reading: Reading | None, judge: Callable[[Answer], str]) -> str:
    if reading is None:
        return "REFUSED"
    tier = judge(reading.answer)
    return "REFUSED" if reading.unfinished and tier != "EXACT" else tier


def query_form(query: Key) -> Form:
    if query["type"] == "position":
        return Form("tuple", dim=len(query["key"]), point=query["points"][0])
    if query["type"] == "distance":
        return Form("number")
    if query["type"] == "closer":
        return Form("name", point=query["points"][0], words=query["points"][1:], nearest=True)
    return Form("name", point="O", words=query["points"])


def grade_geometry(reply: str, queries: list[Key], cut_off: bool) -> Grade:
    wanted = [
        Wanted(each["id"], query_form(each), each["type"], each["points"]) for each in queries
    ]
    tiers = [
        tier_of(reading, partial(geometry_tier, query["key"]))
        for query, reading in zip(queries, read_reply(reply, wanted, cut_off), strict=True)
    ]
    return Grade(sum(TENTHS[tier] for tier in tiers) / (10 * len(tiers)), tiers)


def expected_of(question: Key) -> tuple[Form, list[Answer]]:
    answers = question["answers"]
    if "choices" in question:
        return Form("choice", words=question["choices"]), answers
    if all(map(PLAIN_NUMBER.search, answers)):
        return Form("number"), [float(answer.replace(",", "")) for answer in answers]
    return Form("free", words=answers), answers


def grade_distraction(reply: str, key: Key, cut_off: bool) -> Grade:
    (first, first_answers), (second, second_answers) = map(expected_of, key["questions"])
    # Each question's tag is also read in the other's form, to see an answer under the wrong number.
    forms = [("count", Form("number")), ("q_1", first), ("q_1", second)]
    forms += [("q_2", second), ("q_2", first)]
    readings = read_reply(reply, [Wanted(*each) for each in forms], cut_off)
    tiers = [tier_of(readings[0], partial(accepted_tier, [key["count"]]))]
    for at, own, other in [(1, first_answers, second_answers), (3, second_answers, first_answers)]:
        as_other = readings[at + 1]
        misnumbered = as_other if as_other and as_other.answer in other else None
        tiers.append(tier_of(readings[at] or misnumbered, partial(accepted_tier, own)))
    weights = zip([0.5, 0.25, 0.25], tiers, strict=True)
    return Grade(sum(weight * (tier == "EXACT") for weight, tier in weights), tiers)


def grade_tracking(reply: str, queries: list[Key], cut_off: bool) -> Grade:
    readings = read_places(reply, {each["id"]: each["point"] for each in queries}, cut_off)
    tiers = [
        tier_of(reading, partial(accepted_tier, [query["key"]]))
        for query, reading in zip(queries, readings, strict=True)
    ]
    return Grade(tiers.count("EXACT") / len(tiers), tiers)


def score_list(reply: str, key: Key, cut_off: bool) -> float:
    return grade_tracking(reply, key["queries"], cut_off).score


def score_scenario(reply: str, key: Key, cut_off: bool) -> float:
    return grade_geometry(reply, key["queries"], cut_off).score


def score_passage(reply: str, key: Key, cut_off: bool) -> float:
    return grade_distraction(reply, key, cut_off).score
