"""Finds each tracking query's answer: under its tag, else by its point's name, else by order."""

from .patterns import BARE_AFTER_TO, PROMPT_END, PROMPT_START
from .places import choose_place, mentions_in
from .reading import Reading
from .text import Section, plain_id, plain_text, sections_of, without_thinking


def without_echo(text: str) -> str:
    start = PROMPT_START.search(text)
    end = PROMPT_END.search(text, start.start()) if start else None
    return f"{text[: start.start()]}\n{text[end.end() :]}" if start and end else text


def under_marker(sections: list[Section], name: str, point: str, cut_off: bool) -> Reading | None:
    for marker in ["tag"] if cut_off else ["tag", "label", "query"]:
        for section in reversed(sections):
            if (section.id, section.marker) != (plain_id(name), marker):
                continue
            for part in [section.before, section.text]:
                if mention := choose_place(part, point, [point]):
                    is_open = section.last and "\n" not in section.text
                    return Reading(mention.place, cut_off and is_open)
    return None


def read_places(reply: str, points: dict[str, str], cut_off: bool) -> list[Reading | None]:
    """`points` has the asked point of each query id."""
    visible, still_thinking = without_thinking(reply)
    cut_off = cut_off or still_thinking
    text = BARE_AFTER_TO.sub(r"\1 (\2, \3)", plain_text(without_echo(visible)))
    sections = sections_of(text)
    bare = [] if cut_off or sections or len(points) == 1 else mentions_in(text)
    if len(bare) == len(points) and not any(each.names for each in bare):
        return [Reading(each.place, False) for each in bare]

    def read(name: str, point: str) -> Reading | None:
        if marked := under_marker(sections, name, point, cut_off):
            return marked
        mention = choose_place(text, point, list(points.values()))
        if mention is None or (cut_off and mention.standing != "firm"):
            return None
        return Reading(mention.place, cut_off)

    return [read(name, point) for name, point in points.items()]
