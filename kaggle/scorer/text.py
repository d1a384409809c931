"""From a raw reply to plain text, cut into sections at its answer tags."""

import re
from dataclasses import dataclass


def pattern(source: str, ignore_case: bool = False) -> re.Pattern[str]:
    """Compiles with JavaScript's meaning of word, digit and boundary."""
    return re.compile(source, re.ASCII | (re.IGNORECASE if ignore_case else re.NOFLAG))


THINKING_TAG = pattern(r"<(/?)(?:think|thinking|thought|reasoning)>|\[(/?)THINK\]", True)


def without_thinking(whole: str) -> tuple[str, bool]:
    """The text outside thinking blocks, and whether the last block was left open."""
    kept: list[str] = []
    thinking, start = False, 0
    for tag in THINKING_TAG.finditer(whole):
        closes = "/" in (tag[1], tag[2])
        # Some chat templates open the block themselves, so the reply holds only its end.
        if not thinking and not (closes and start == 0):
            kept.append(whole[start : tag.start()])
        thinking, start = not closes, tag.end()
    if not thinking:
        kept.append(whole[start:])
    return "\n".join(kept), thinking


NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}

REWRITES = [
    (pattern(source), replacement)
    for source, replacement in [
        (r"\r\n?|[\u2028\u2029]", "\n"),
        (r"[\u200b-\u200f\u2060\ufeff]", ""),
        (r"[\t\v\f\u00a0\u2000-\u200a\u202f\u3000\ud800-\udfff\U00010000-\U0010ffff]", " "),
        (r"<message [^<]*</message>", " "),
        (r"<br ?/?>", "\n"),
        (r"~~[^~\n]{1,200}~~", " "),
        (r"&minus;", "-"),
        (r"\u00bd", ".5"),
        (r"(?<=\d)\\,(?=\d{3}(?!\d))", ""),
        (r"(?<=\d)(?=\\[dt]?frac)", " + "),
        (r"</?(?:b|i|u|p|em|strong|code|answer|li|td|tr)>", " "),
        (r"([(\[,;=] ?)\u2014", r"\1-"),
        (r"[\u2212\u2010-\u2013\ufe63]", "-"),
        (r"\u2014", " "),
        (r"[\u3001\u060c]", ","),
        (r"[\u27e8\u3008]|\\langle", "("),
        (r"[\u27e9\u3009]|\\rangle", ")"),
        (r"\u3010", "["),
        (r"\u3011", "]"),
        (r"[\u201c\u201d]", '"'),
        (r"\u2019", "'"),
        (r"\\begin\{[pb]matrix\}", "("),
        (r"\\end\{[pb]matrix\}", ")"),
        (r"\\\\(?![A-Za-z])|(?<=\d) ?& ?(?=-?\d)", ","),
        (r"\\?sqrt ?[{(] ?([\d.]{1,40}) ?[})]|\u221a\(([\d.]{1,40})\)", "\u221a\\1\\2"),
        (r"\\[dt]?frac ?\{([^{}]{1,40})\} ?\{([^{}]{1,40})\}|\\[dt]?frac(\d)(\d)", r"\1\3/\2\4"),
        (r"\\(?:approx|simeq|sim)\b", "\u2248"),
        (r"\\(?:times|cdot)\b|(?<=\d) ?\* ?(?=[\d\u221a])", "\u00d7"),
        (r"\\pm\b", "\u00b1"),
        (r"\\(?=[\[\]_*])|\\!", ""),
        (r"\\[A-Za-z]{1,20}|\\[^A-Za-z\n]", " "),
        (r"[*_`${}&]", ""),
        (r" {2,}", " "),
        (r"(?<=\d) ?\u00d7 ?10\^([+-]?\d{1,3})", r"e\1"),
        (
            r"(?<![\d.])(-?[\d.]{1,20}) ?i ?([+-] ?[\d.]{1,20}) ?j ?([+-] ?[\d.]{1,20}) ?k\b",
            r"(\1, \2, \3)",
        ),
        (r"(^|\n) ?\d{1,2}[.)] (?=[^\n])", r"\1"),
        (r"\b(?:What|Which|How|Is)\b[^?\n\[]{0,160}\?", " "),
    ]
]


def plain_text(text: str) -> str:
    """Takes typography, Markdown and LaTeX down to one plain form."""
    text = text.translate(NARROW)
    for rewrite, replacement in REWRITES:
        text = rewrite.sub(replacement, text)
    return text


@dataclass
class Section:
    """The text from one marker (a tag, a bare label or a query heading) to the next."""

    marker: str
    id: str
    text: str
    last: bool


QUERY = r"q(?:uestion|uery)? ?[#-]?(?:q ?)?\d{1,4}"
ID = f"(?:{QUERY}|count)"
LINE_START = r"(?:^|\n)[-#>|\u2022 ]{0,8}"
MARKER_FORMS = [
    (
        "tag",
        rf"[\[(<] ?(?:final )?answer[ :]{{0,2}}(?:for |to )?({ID}|q ?id|q ?n|\d{{1,4}})\b ?[\])>]?",
    ),
    ("tag", rf"{LINE_START}(?:final )?answer ({ID})\b"),
    ("tag", rf"\banswer (?:for |to )?({ID})(?: ?[:=]| is\b)"),
    ("query", rf"(?:\[ ?|{LINE_START})query ?(q? ?\d{{1,4}})\b ?\]?"),
    ("label", rf"[\x22\x27\[]({ID})[\x22\x27\]]"),
    (
        "label",
        rf"{LINE_START}({QUERY}|(?:total |final )?count|(?:number of )?language changes)"
        r"(?: ?[:|]|(?<=0\d) ?[=)]|(?<=0\d) (?=[(\[]))",
    ),
]
MARKER = pattern("|".join(source for _, source in MARKER_FORMS), True)


def plain_id(name: str) -> str:
    """q_001, Q1 and question 1 are one id. The prompt's placeholders match no query."""
    if digits := re.search("[0-9]+", name):
        return str(int(digits[0]))
    return "count" if re.search("count|changes", name.lower()) else "placeholder"


def sections_of(text: str) -> list[Section]:
    matches = list(MARKER.finditer(text))
    sections = []
    for index, match in enumerate(matches):
        form = match.lastindex or 1
        last = index == len(matches) - 1
        body = text[match.end() : len(text) if last else matches[index + 1].start()]
        sections.append(Section(MARKER_FORMS[form - 1][0], plain_id(match[form]), body, last))
    return sections
