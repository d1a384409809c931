"""Which of a text's places is its answer. A conclusion stands over lines quoted from the list."""

from dataclasses import dataclass

from .figures import Answer, find_tuples
from .patterns import (
    BESIDE,
    DENIED_AFTER,
    DENIED_BEFORE,
    ENDS_ON_NUMBER,
    LEFT_BEHIND,
    NO_WORDS,
    POINT_CODE,
    PUTS_FORWARD,
    QUOTED_LEAD,
    RESTS,
    SENTENCE_BREAK,
    TELLS_OF_SWAP,
)

PLACE_CONTEXT = 300


@dataclass(eq=False)
class Mention:
    """A place in a reply. Its standing is past, quoted, plain or firm."""

    place: Answer
    end: int
    lead: str
    names: list[str]
    standing: str


def codes_in(text: str) -> list[str]:
    return [name.upper() for name in POINT_CODE.findall(text)]


def place_standing(sentence: str, previous: Mention | None) -> str:
    if QUOTED_LEAD.search(sentence):
        return "quoted"
    if LEFT_BEHIND.search(sentence):
        return "past"
    is_firm = previous.standing == "firm" if previous else NO_WORDS.search(sentence)
    return "firm" if is_firm or PUTS_FORWARD.search(sentence) else "plain"


def mentions_in(text: str) -> list[Mention]:
    mentions: list[Mention] = []
    for place, start, end in find_tuples(text, 2):
        last = mentions[-1] if mentions else None
        lead = text[max(last.end if last else 0, start - PLACE_CONTEXT) : start]
        after = text[end : end + PLACE_CONTEXT]
        if place is None or DENIED_BEFORE.search(lead) or DENIED_AFTER.search(after):
            continue
        sentences = SENTENCE_BREAK.split(lead)
        previous = last if len(sentences) == 1 and "\n" not in lead else None
        names = codes_in(sentences[-1]) or (previous.names if previous else [])
        standing = place_standing(sentences[-1], previous)
        mentions.append(Mention(place, end, lead, names, standing))
    return mentions


def is_one_of_several(mention: Mention, every: list[Mention]) -> bool:
    at = every.index(mention)
    near = every[max(0, at - 1) : at + 2]
    pairs = zip(near, near[1:], strict=False)
    return any(
        a.place != b.place and BESIDE.search(b.lead)
        for a, b in pairs
        if not (a.standing == "quoted" and "\n" in b.lead)
    )


def concludes(mention: Mention, every: list[Mention], text: str, point: str) -> bool:
    first = next((each for each in every if point in each.names), mention)
    restated = codes_in(text[: mention.end]).count(point) > 1
    swapped = mention.place != first.place and bool(TELLS_OF_SWAP.search(text))
    is_new = mention is every[-1] or swapped
    return bool(RESTS.search(mention.lead)) and restated and is_new


def last_of(mentions: list[Mention], *standings: str) -> Mention | None:
    return next((each for each in reversed(mentions) if each.standing in standings), None)


def choose_place(text: str, point: str, asked: list[str]) -> Mention | None:
    every = mentions_in(text)
    if not every or ENDS_ON_NUMBER.search(text[every[-1].end :]):
        return None
    shared = len(asked) > 1
    own = [each for each in every if point in each.names or not (shared or each.names)]
    last_own = last_of(own, "quoted", "plain", "firm")
    only_asked = all(name in asked for each in every for name in each.names)
    if last_own and last_own.standing == "quoted" and concludes(last_own, every, text, point):
        stated: Mention | None = last_own
    else:
        stated = last_of(own, "firm")
    present = [each for each in every if len(every) == 1 or each.standing != "past"]
    others = [] if shared else present
    alike = others and all(each.place == others[0].place for each in others)
    mention = (
        stated
        or (last_own if only_asked else last_of(own, "plain"))
        or last_of(others, "firm")
        or (others[-1] if alike else None)
    )
    return None if mention is None or is_one_of_several(mention, every) else mention
