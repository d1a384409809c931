"""Which of a text's values is its answer."""

from typing import Literal, NamedTuple

from .claims import Claim, Form, claims_in, is_tentative, text_after, text_before
from .figures import Answer
from .patterns import (
    ASIDE,
    BARE_LEAD,
    CLAUSE_END,
    CLOSES,
    CONCLUSION,
    CORRECTS,
    DASH,
    EITHER,
    ENDS_ITS_LINE,
    EQUALS,
    LEADS_TO,
    LISTED,
    OPERATOR,
    OPERATOR_AFTER,
    OPERATOR_BEFORE,
    PICKS,
    POINT_NAME,
    QUALIFIES,
    RANGE,
    SENTENCE_END,
    STARTS_LINE,
)


class Said(NamedTuple):
    answer: Answer
    end: int


Assertion = Said | Literal["hedged", "nothing"]


class Since(NamedTuple):
    """What the text has done since the value that leads."""

    broken: bool = False
    aside: bool = False
    concluding: bool = False
    brackets: int = 0


def link_to(text: str, claims: list[Claim], at: int) -> str:
    return text[claims[at - 1].end if at > 0 else 0 : claims[at].start]


def is_operand(text: str, claims: list[Claim], at: int) -> bool:
    def link(index: int) -> str:
        return link_to(text, claims, index)[-200:] if 0 < index < len(claims) else ""

    def joins(index: int) -> bool:
        goes_on = any(each.search(link(index + 1)) for each in (LEADS_TO, OPERATOR, DASH))
        return bool(OPERATOR.search(link(index)) or (DASH.search(link(index)) and goes_on))

    before, after = text_before(text, claims[at]), text_after(text, claims[at])
    return bool(
        joins(at) or joins(at + 1) or OPERATOR_BEFORE.search(before) or OPERATOR_AFTER.search(after)
    )


def standing_of(text: str, claims: list[Claim], at: int, tagged: bool) -> str:
    if is_operand(text, claims, at):
        return "operand"
    claim, link = claims[at], link_to(text, claims, at)
    opens = at == 0 and len(link) < 40 and BARE_LEAD.search(link)
    if tagged and (opens or CORRECTS.search(link[-200:])):
        if CLOSES.search(text_after(text, claim)):
            return "final"
    if opens or claim.cued:
        return "stated"
    return "result" if EQUALS.search(link[-200:]) else "mentioned"


def since_after(since: Since, link: str) -> Since:
    *earlier, sentence = SENTENCE_END.split(link)
    start = Since(broken=True) if earlier else since
    concludes = bool(CONCLUSION.search(sentence))
    return Since(
        start.broken or bool(CLAUSE_END.search(sentence)),
        not concludes and (start.aside or bool(ASIDE.search(sentence))),
        start.concluding or concludes,
        max(0, start.brackets + sentence.count("(") - sentence.count(")")),
    )


def replaces(standing: str, since: Since, link: str, cued: bool) -> bool:
    if CORRECTS.search(link):
        return True
    if standing == "final" or since.brackets > 0:
        return False
    if standing == "operand":
        return True
    if since.aside:
        return False
    if cued or (not since.broken and LEADS_TO.search(link)):
        return True
    if QUALIFIES.search(link):
        return False
    next_result = standing == "result" and bool(EQUALS.search(link))
    return standing == "mentioned" or since.concluding or next_result


def differ(a: Claim, b: Claim) -> bool:
    if isinstance(a.value, float) and isinstance(b.value, float):
        return abs(a.value - b.value) >= 0.01
    return a.value != b.value


def is_hedged(text: str, claims: list[Claim], best: int) -> bool:
    for at in range(max(1, best), min(best + 2, len(claims))):
        a, b, link = claims[at - 1], claims[at], link_to(text, claims, at)
        if not differ(a, b) or b.start - a.end > 40:
            continue
        goes_on = at + 1 < len(claims) and LISTED.search(link_to(text, claims, at + 1))
        if at > best and LISTED.search(link) and (goes_on or CLOSES.search(text_after(text, b))):
            return True
        if EITHER.search(link) or (not isinstance(a.value, list) and RANGE.search(link)):
            return True
    return False


def has_rival(text: str, claims: list[Claim], best: int) -> bool:
    """Whether a value beside the chosen one is offered as another guess."""

    def is_guess(at: int) -> bool:
        return is_tentative(link_to(text, claims, at)[-200:], text_after(text, claims[at]))

    def is_other_guess(at: int) -> bool:
        return 0 <= at < len(claims) and differ(claims[at], claims[best]) and is_guess(at)

    return is_other_guess(best + 1) or (is_other_guess(best - 1) and is_guess(best))


def choose(text: str, claims: list[Claim], tagged: bool) -> Assertion:
    if not claims:
        return "nothing"
    line_end = text.find("\n") if tagged else -1
    best, standing, since = 0, standing_of(text, claims, 0, tagged), Since()
    for at in range(1, len(claims)):
        claim, link = claims[at], link_to(text, claims, at)
        since = since_after(since, link)
        left_tag_line = claims[best].end <= line_end < claim.start and since.broken
        if left_tag_line and standing != "operand" and not text[:line_end].rstrip().endswith(":"):
            standing = "final"
        alone = STARTS_LINE.search(link[-200:]) and ENDS_ITS_LINE.search(text_after(text, claim))
        if replaces(standing, since, link[-200:], claim.cued or bool(alone)):
            best, standing, since = at, standing_of(text, claims, at, tagged), Since()
    chosen, link = claims[best], link_to(text, claims, best)[-200:]
    unchosen = (
        isinstance(chosen.value, str)
        and standing == "mentioned"
        and not any(each.search(link) for each in (LEADS_TO, PICKS, CORRECTS))
        and (POINT_NAME.search(chosen.value) or any(differ(other, chosen) for other in claims))
    )
    if unchosen or is_hedged(text, claims, best) or has_rival(text, claims, best):
        return "hedged"
    if chosen.value is None or standing == "operand":
        return "nothing"
    return Said(chosen.value, chosen.end)


def asserted(text: str, form: Form, tagged: bool) -> Assertion:
    """Another point's position counts only under a tag that has no other."""
    claims = claims_in(text, form, tagged)
    own = [claim for claim in claims if claim.subject in (None, form.point)]
    return choose(text, own if own or not tagged else claims, tagged)
