"""From a raw reply to plain text, cut into sections at its answer tags."""

import re
from dataclasses import dataclass

from .patterns import (
    ADMITS_FAULT,
    ANNOUNCES_CORRECTION,
    BUILDS_ON,
    ENDS_LINE,
    GIVES_VALUE,
    HAS_DIGIT,
    LIST_ITEM,
    LIST_NUMBER,
    MARKER,
    MARKER_KINDS,
    MAY_HOLD_VALUE,
    ONLY_CHECKS,
    OPENS_WITH_VALUE,
    QUESTION,
    REWRITES,
    SENTENCE_GAP,
    THINKING_SPELLINGS,
    THINKING_TAG,
    VALUE_BEFORE_ID,
)

NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
PLACEHOLDER = "placeholder"
CORRECTION_CONTEXT = 300


def rewritten(text: str, rewrites: list[tuple[re.Pattern[str], str]]) -> str:
    for rewrite, replacement in rewrites:
        text = rewrite.sub(replacement, text)
    return text


def without_thinking(reply: str) -> tuple[str, bool]:
    """The text outside thinking blocks, and whether the last block was left open."""
    whole = rewritten(reply, THINKING_SPELLINGS)
    kept: list[str] = []
    thinking, start = False, 0
    for tag in THINKING_TAG.finditer(whole):
        closes = tag[1] == "/"
        # Some chat templates open the block themselves, so the reply holds only its end.
        if not thinking and not (closes and start == 0):
            kept.append(whole[start : tag.start()])
        thinking, start = not closes, tag.end()
    if not thinking:
        kept.append(whole[start:])
    return "\n".join(kept), thinking


def plain_text_with_questions(text: str) -> str:
    """Takes typography, Markdown and LaTeX down to one plain form."""
    previous = 0

    def list_mark(match: re.Match[str]) -> str:
        nonlocal previous
        if int(match[2]) > previous + 1:
            return match[0]
        previous = int(match[2])
        return match[1] + ("\u00b6 " if previous == 1 else "\u2022 ")

    # JavaScript sees a character outside the basic plane as two, and blanks both.
    narrow = re.sub("[\U00010000-\U0010ffff]", "\t\t", text.translate(NARROW))
    return LIST_NUMBER.sub(list_mark, rewritten(narrow, REWRITES))


def plain_text(text: str) -> str:
    """A repeated question is not an answer to itself."""
    return QUESTION.sub(" ", plain_text_with_questions(text))


def last_list(text: str) -> list[str]:
    items: list[str] = []
    for mark, item in LIST_ITEM.findall(text):
        if mark == "\u00b6":
            items = [item]
        elif items:
            items.append(item)
    return items


def lines_of(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip()]


@dataclass
class Section:
    """The text that belongs to one marker: a tag, a bare label or a query heading."""

    marker: str
    id: str
    text: str
    corrects: bool = False
    last: bool = False
    before: str = ""


def plain_id(name: str) -> str:
    """q_001, Q1 and question 1 are one id."""
    if digits := re.search("[0-9]+", name):
        return str(int(digits[0]))
    return "count" if re.search("count|changes", name.lower()) else PLACEHOLDER


def split_last_line(text: str) -> tuple[str, str]:
    start = text.rfind("\n") + 1
    return text[:start], text[start:]


def without_last_sentence(text: str) -> str:
    return text[: len(text) - len(SENTENCE_GAP.split(text)[-1])]


def lead_up_to(before: str) -> str:
    """The id's own sentence, and those just before it that hold no value."""
    sentences = SENTENCE_GAP.split(before[-CORRECTION_CONTEXT:])
    with_value = [at for at, each in enumerate(sentences[:-1]) if HAS_DIGIT.search(each)]
    return ". ".join(sentences[max(with_value, default=-1) + 1 :])


def corrects_by_id(before: str, after: str) -> bool:
    """Whether the words around a query's id correct its tagged answer."""
    lead, rest = lead_up_to(before), after[:CORRECTION_CONTEXT]
    if BUILDS_ON.search(lead) or not (GIVES_VALUE.search(rest) or VALUE_BEFORE_ID.search(lead)):
        return False
    if ADMITS_FAULT.search(lead) or ADMITS_FAULT.search(rest):
        return True
    words = f"{lead} {SENTENCE_GAP.split(rest)[0]}".replace("should be", "")
    return bool(ANNOUNCES_CORRECTION.search(words)) and not ONLY_CHECKS.search(lead)


def is_correction(form: str, before: str, after: str, in_correction: bool) -> bool:
    if form != "mention":
        lead = "Correction:" if in_correction and form == "label" else before
        return corrects_by_id(lead, f": {after.lstrip()}")
    if SENTENCE_GAP.search(before):
        return corrects_by_id(before, after)
    return in_correction and corrects_by_id(f"Correction: {before}", after)


def markers_in(text: str) -> list[tuple[Section, re.Match[str]]]:
    """Each marker's section, still without its text, and where the marker stands."""
    matches = list(MARKER.finditer(text))
    markers: list[tuple[Section, re.Match[str]]] = []
    tagged: set[str] = set()
    for at, match in enumerate(matches):
        group = match.lastindex or 1
        form, own_id = MARKER_KINDS[group - 1], plain_id(match[group])
        before = text[matches[at - 1].end() if at else 0 : match.start()]
        if match[0].startswith("\n"):
            before += "\n"
        following = matches[at + 1] if at + 1 < len(matches) else None
        after = text[match.end() : following.start() if following else None]
        if following and not following[0].startswith("\n"):
            after = without_last_sentence(after) or after
        in_correction = bool(markers) and markers[-1][0].corrects
        if form == "tag":
            tagged.add(own_id)
        if form != "tag" and own_id in tagged and is_correction(form, before, after, in_correction):
            markers.append((Section("tag", own_id, "", corrects=True), match))
        elif form != "mention":
            markers.append((Section(form, own_id, ""), match))
    return markers


def sections_of(text: str) -> list[Section]:
    markers = markers_in(text)
    if not markers:
        return []
    starts = [match.start() for _, match in markers] + [len(text)]
    for (section, match), end in zip(markers, starts[1:], strict=True):
        section.text = text[match.end() : end]
    opening = Section("", "", text[: starts[0]])
    sections = [section for section, _ in markers]
    sections[-1].last = True

    above = not sections[-1].text.strip() and OPENS_WITH_VALUE.search(
        split_last_line(opening.text.rstrip())[1]
    )
    for previous, section in zip([opening, *sections], sections, strict=False):
        if section.corrects:
            # A correction may give its value first: "it is 22 for q_1".
            rest = without_last_sentence(previous.text)
            lead = previous.text[len(rest) :]
            if VALUE_BEFORE_ID.search(lead):
                previous.text = rest
                section.before = "" if GIVES_VALUE.search(section.text) else lead
            continue
        rest, line = split_last_line(previous.text.rstrip() if above else previous.text)
        has_own_line = rest or previous is opening
        ends_line = ENDS_LINE.search(section.text) and (section.last or "\n" in section.text)
        if section.marker != "query" and has_own_line and ends_line and MAY_HOLD_VALUE.search(line):
            previous.text, section.before = rest, line
    return sections
