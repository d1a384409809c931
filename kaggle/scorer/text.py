"""From a raw reply to plain text, cut into sections at its answer tags."""

import re
from dataclasses import dataclass

from .patterns import (
    ENDS_LINE,
    LIST_ITEM,
    LIST_NUMBER,
    MARKER,
    MARKER_KINDS,
    MAY_HOLD_VALUE,
    OPENS_WITH_VALUE,
    REWRITES,
    THINKING_SPELLINGS,
    THINKING_TAG,
)

NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
PLACEHOLDER = "placeholder"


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


def plain_text(text: str) -> str:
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


def sections_of(text: str) -> list[Section]:
    matches = list(MARKER.finditer(text))
    if not matches:
        return []
    opening = Section("", "", text[: matches[0].start()])
    sections = []
    for at, match in enumerate(matches):
        group, last = match.lastindex or 1, at == len(matches) - 1
        body = text[match.end() : len(text) if last else matches[at + 1].start()]
        sections.append(Section(MARKER_KINDS[group - 1], plain_id(match[group]), body, last))

    above = not sections[-1].text.strip() and OPENS_WITH_VALUE.search(
        split_last_line(opening.text.rstrip())[1]
    )
    for previous, section in zip([opening, *sections], sections, strict=False):
        rest, line = split_last_line(previous.text.rstrip() if above else previous.text)
        has_own_line = rest or previous is opening
        ends_line = ENDS_LINE.search(section.text) and (section.last or "\n" in section.text)
        if section.marker != "query" and has_own_line and ends_line and MAY_HOLD_VALUE.search(line):
            previous.text, section.before = rest, line
    return sections
