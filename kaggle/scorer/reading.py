"""Finds each query's answer: by its tag, else in its own section, else in untagged text."""

from typing import NamedTuple

from .asserted import Assertion, asserted
from .figures import Answer
from .free_answer import free_answer
from .patterns import CORRECTION_LINE, ENDS_IN_BRACKET, TEMPLATE_TEXT
from .text import (
    PLACEHOLDER,
    Section,
    last_list,
    lines_of,
    plain_id,
    plain_text,
    sections_of,
    without_thinking,
)
from .untagged import Wanted, named_answers, positions_by_name, read_untagged, untagged_count


class Reading(NamedTuple):
    answer: Answer
    # The reply was cut off inside this value's text, so a miss may be unfinished work.
    unfinished: bool


def in_text(text: str, query: Wanted, tagged: bool) -> Assertion:
    if query.form.kind == "free":
        return free_answer(text, query.form.words)
    return asserted(text, query.form, tagged)


def in_section(section: Section, query: Wanted) -> tuple[Assertion, bool]:
    """What a section asserts, and whether that is still open at the reply's end."""
    if (ahead := in_text(section.before, query, True)) != "nothing":
        return ahead, False
    if section.corrects and in_text(section.text, query, False) == "nothing":
        return "nothing", False
    assertion = in_text(section.text, query, section.marker != "query")
    if isinstance(assertion, str):
        return assertion, False
    line_end = section.text.find("\n")
    closed = (
        ENDS_IN_BRACKET.search(section.text[-4:]) if line_end < 0 else assertion.end <= line_end
    )
    return assertion, section.last and not closed


def in_sections(sections: list[Section], query: Wanted, cut_off: bool) -> tuple[Assertion, bool]:
    own_id = plain_id(query.id)
    for marker in ["tag"] if cut_off else ["tag", "label", "query"]:
        for section in reversed(sections):
            if (section.id, section.marker) == (own_id, marker):
                if (finding := in_section(section, query))[0] != "nothing":
                    return finding
    return "nothing", False


def number_placeholders(sections: list[Section], ids: list[str]) -> None:
    copied = [
        each
        for each in sections
        if each.id == PLACEHOLDER and not TEMPLATE_TEXT.search(each.before + each.text)
    ]
    taken = any(each.marker == "tag" and each.id in ids for each in sections)
    if not taken and len(copied) == len(ids):
        for section, own_id in zip(copied, ids, strict=True):
            section.id = own_id


def passage_fallback(text: str, sections: list[Section], query: Wanted, size: int) -> Assertion:
    own_id = plain_id(query.id)
    if any(section.id == own_id for section in sections):
        return "nothing"
    if own_id == "count":
        return untagged_count(lines_of(text))
    only_count = all(section.id == "count" for section in sections)
    items = last_list(sections[-1].text if sections else text) if only_count else []
    if int(own_id) <= len(items) <= size:
        return in_text(items[int(own_id) - 1], query, True)
    return "nothing"


def read_scenario(
    text: str, sections: list[Section], wanted: list[Wanted], found: list[Assertion]
) -> list[Assertion]:
    if not sections:
        return read_untagged(text, wanted)
    last, pairs = sections[-1], list(zip(wanted, found, strict=True))
    has_tags = any(each.marker == "tag" and each.id != PLACEHOLDER for each in sections)
    silent = all(own == "nothing" or plain_id(each.id) == last.id for each, own in pairs)
    if not has_tags and len(sections) > 1 and not last.before and silent:
        found = [
            asserted(last.text, each.form, False) if other == "nothing" != own else other
            for other, (each, own) in zip(read_untagged(last.text, wanted), pairs, strict=True)
        ]
    if not has_tags and "nothing" in found:
        named, _ = named_answers(lines_of(text), wanted)
        found = [
            other if own == "nothing" else own for own, other in zip(found, named, strict=True)
        ]
    corrections = [line for line in lines_of(last.text) if CORRECTION_LINE.search(line)]
    return [
        positions_by_name(corrections, each.form.dim).get(each.form.point, own)
        if each.form.dim
        else own
        for each, own in zip(wanted, found, strict=True)
    ]


def read_reply(reply: str, wanted: list[Wanted], cut_off: bool = False) -> list[Reading | None]:
    visible, still_thinking = without_thinking(reply)
    cut_off = cut_off or still_thinking
    text = plain_text(visible)
    sections = sections_of(text)
    ids = list(dict.fromkeys(plain_id(query.id) for query in wanted if query.id != "count"))
    number_placeholders(sections, ids)
    findings = [in_sections(sections, query, cut_off) for query in wanted]
    found = [assertion for assertion, _ in findings]
    if not cut_off and wanted[0].id == "count":
        found = [
            passage_fallback(text, sections, query, len(ids)) if own == "nothing" else own
            for query, own in zip(wanted, found, strict=True)
        ]
    elif not cut_off:
        found = read_scenario(text, sections, wanted, found)
    return [
        None if isinstance(assertion, str) else Reading(assertion.answer, cut_off and is_open)
        for assertion, (_, is_open) in zip(found, findings, strict=True)
    ]
