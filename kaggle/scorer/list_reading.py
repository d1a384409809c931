"""Chooses each tracking query's answer. assertions/tracking/choose.ts states the rule."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal, NamedTuple

from .figures import Answer
from .patterns import HAS_PAIR, PLACE_SPELLINGS, PROMPT_END, PROMPT_START
from .places import Account, Mention, account_of
from .reading import Reading
from .text import (
    Section,
    plain_id,
    plain_text_with_questions,
    rewritten,
    sections_of,
    without_thinking,
)

ASSERTING = ("answer", "current", "step", "statement")
CANDIDATES = (*ASSERTING, "guess")
LOOKING_BACK = ("past", "left")


class Chosen(NamedTuple):
    place: Answer
    # The reply put the place as a result, and did not merely stop there.
    concluded: bool


Choice = Chosen | Literal["doubt", "nothing"]


def choice_of(mention: Mention) -> Choice:
    if mention.place is None:
        return "doubt"
    return Chosen(mention.place, mention.role in ("answer", "current"))


def not_withdrawn(mentions: list[Mention], is_own: Callable[[Mention], bool]) -> list[Mention]:
    kept: list[Mention] = []
    correcting = False
    for mention in mentions:
        correcting |= mention.corrects
        if not is_own(mention):
            continue
        if correcting and mention.role in ASSERTING and mention.place:
            kept, correcting = [], False
        kept.append(mention)
    last_denial = {str(each.place): at for at, each in enumerate(kept) if each.role == "denied"}
    return [each for at, each in enumerate(kept) if at >= last_denial.get(str(each.place), 0)]


def opens_with_answer(mentions: list[Mention]) -> bool:
    if len(mentions) < 2 or mentions[0].role not in ("statement", "current"):
        return False
    first, second = mentions[:2]
    return second.role == "step" if first.place == second.place else second.role in LOOKING_BACK


def after_answer(answer: Mention, later: list[Mention]) -> Choice:
    working = [each for each in later if each.role in CANDIDATES and each.place]
    if any(each.role == "guess" and each.place != answer.place for each in working):
        return "doubt"
    if not working or working[-1].place == answer.place:
        return choice_of(answer)
    if working[-1].role == "current":
        is_reached = len(working) > 1 and working[-2].place == working[-1].place
        return choice_of(working[-1]) if is_reached else "doubt"
    explains = later[0].role in LOOKING_BACK or any(each.place == answer.place for each in working)
    return choice_of(answer) if explains else "doubt"


def end_of_history(candidates: list[Mention]) -> Choice:
    last = candidates[-1]
    guesses = [each for each in candidates if each.role == "guess"]
    if last.role == "guess" and any(each.place != last.place for each in guesses):
        return "doubt"
    if last.role in ("step", "current") or len(candidates) == 1:
        return choice_of(last)
    previous = candidates[-2]
    follows = previous.place in (None, last.place)
    ends_guessing = last.role == "statement" and previous.role == "guess"
    return choice_of(last) if follows or ends_guessing else "doubt"


def settle(own: list[Mention], cut_off: bool) -> Choice:
    if opens_with_answer(own):
        own = [replace(own[0], role="answer"), *own[1:]]
    answers = [at for at, each in enumerate(own) if each.role == "answer"]
    if answers:
        at = answers[-1]
        is_contested = any(own[other].place != own[at].place for other in answers)
        if is_contested and own[at - 1].place != own[at].place:
            return "doubt"
        return choice_of(own[at]) if cut_off else after_answer(own[at], own[at + 1 :])
    if candidates := [each for each in own if each.role in CANDIDATES]:
        return end_of_history(candidates)
    offered = [each for each in own if each.role == "listed"] or own
    if not offered:
        return "nothing"
    is_alone = all(each.place == offered[0].place for each in offered)
    return choice_of(offered[0]) if offered[0].role in ("listed", "past") and is_alone else "doubt"


def chain_of(point: str, links: dict[str, str]) -> set[str]:
    chain: set[str] = set()
    while point not in chain:
        chain.add(point)
        point = links.get(point, point)
    return chain


def only_copies_list(account: Account, asked: list[str]) -> bool:
    relevant = {name for point in asked for name in chain_of(point, account.links)}
    owners = {each.owner for each in account.mentions if each.place and each.owner}
    has_others = len(owners) > 1 and not owners <= relevant
    return has_others and not account.sets_apart and all(each.quoted for each in account.mentions)


def choose_place(account: Account, point: str, asked: list[str], cut_off: bool) -> Choice:
    if only_copies_list(account, asked):
        return "nothing"
    chain, is_only_query = chain_of(point, account.links), len(asked) == 1
    own = not_withdrawn(
        account.mentions, lambda each: each.owner in chain if each.owner else is_only_query
    )
    if own or not is_only_query or account.sets_apart:
        return settle(own, cut_off)
    # A reply that speaks only of another point offers that point's place.
    is_about_one = len({each.owner for each in account.mentions}) == 1
    others = not_withdrawn(
        account.mentions, lambda each: is_about_one or each.role in ("answer", "current")
    )
    return settle(others, cut_off)


def without_echo(text: str) -> str:
    start = PROMPT_START.search(text)
    end = PROMPT_END.search(text, start.start()) if start else None
    if not start or not end:
        return text
    opening = text[: start.start()]
    return opening if HAS_PAIR.search(opening) else f"{opening}\n{text[end.end() :]}"


def under_marker(
    sections: list[Section], name: str, point: str, cut_off: bool
) -> tuple[Choice, bool]:
    """What a query's own sections say, and whether the reply was cut off inside that text."""
    own_id = plain_id(name)
    for marker in ["tag"] if cut_off else ["tag", "label", "query"]:
        for section in reversed(sections):
            if (section.id, section.marker) != (own_id, marker):
                continue
            for part in [section.before, section.text, section.text.partition("\n")[0]]:
                choice = choose_place(account_of(part, [point]), point, [point], cut_off)
                if choice != "nothing":
                    return choice, cut_off and section.last and "\n" not in section.text
    return "nothing", False


def corrected_by_name(ending: Account, point: str, asked: list[str]) -> Choice:
    start = next((at for at, each in enumerate(ending.mentions) if each.corrects), None)
    if start is None or len(asked) == 1:
        return "nothing"
    return choose_place(replace(ending, mentions=ending.mentions[start:]), point, asked, False)


def bare_places(account: Account, queries: int) -> list[Answer]:
    """One bare place for each query, in their order."""
    mentions = account.mentions
    bare = [
        each.place for each in mentions if each.place and not each.owner and each.role != "denied"
    ]
    return bare if 1 < queries == len(mentions) == len(bare) else []


def read_places(reply: str, points: dict[str, str], cut_off: bool) -> list[Reading | None]:
    """`points` has the asked point of each query id."""
    visible, still_thinking = without_thinking(reply)
    cut_off = cut_off or still_thinking
    text = rewritten(plain_text_with_questions(without_echo(visible)), PLACE_SPELLINGS)
    sections, asked = sections_of(text), list(points.values())
    account = account_of(text, asked)
    ending = account_of(sections[-1].text if sections and not cut_off else "", asked)
    if not cut_off and not sections and (bare := bare_places(account, len(asked))):
        return [Reading(place, False) for place in bare]

    def read(name: str, point: str) -> Reading | None:
        choice, unfinished = corrected_by_name(ending, point, asked), False
        if choice == "nothing":
            choice, unfinished = under_marker(sections, name, point, cut_off)
        if choice == "nothing":
            choice, unfinished = choose_place(account, point, asked, cut_off), cut_off
            # Working that was cut off may have stopped at any line.
            if cut_off and isinstance(choice, Chosen) and not choice.concluded:
                return None
        return None if isinstance(choice, str) else Reading(choice.place, unfinished)

    return [read(name, point) for name, point in points.items()]
