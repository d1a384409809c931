"""Answers to a user's own questions, which can be any words."""

import re
import unicodedata
from collections.abc import Sequence

from .asserted import Assertion, Said
from .patterns import (
    ALTERNATIVES,
    BULLET,
    FILLER,
    FREE_SENTENCE_END,
    KEY_DENIED,
    LIST_OF_THREE,
    PUNCTUATION,
    REASON_CLAUSE,
    SMALL_WORD,
    TAKEN_BACK,
    THOUSANDS_COMMA,
)
from .text import plain_text

MOST_EXTRA_WORDS = 12
# On a text whose letters have all become "a": the standard library has no class for them.
TOKEN = re.compile(r"-?[0-9]+(?:\.[0-9]+)?|a+(?:\+\+|#)?|[,;:.!?/()\u2014]")


def tokens_of(text: str) -> list[str]:
    text = THOUSANDS_COMMA.sub("", unicodedata.normalize("NFC", text).lower())
    text = text.replace("^2", "\u00b2").replace("^3", "\u00b3")
    shape = "".join(
        "a" if unicodedata.category(each)[0] in "LM" or each in "\u00b2\u00b3" else each
        for each in text
    )
    return [text[match.start() : match.end()] for match in TOKEN.finditer(shape)]


def words_in(tokens: list[str]) -> list[str]:
    return [token for token in tokens if not PUNCTUATION.search(token)]


def joined(word: str) -> str:
    return f" {word} " if re.search("[0-9]", word) else word


def match_end(tokens: list[str], start: int, wanted: str) -> int:
    spelled = ""
    for at in range(start, len(tokens)):
        spelled += "".join(map(joined, words_in([tokens[at]])))
        if not spelled or not wanted.startswith(spelled):
            return 0
        if spelled == wanted:
            return at + 1
    return 0


def marked(tokens: list[str], accepted: Sequence[str]) -> tuple[str, str | None]:
    """The line with @ in place of each accepted answer, and the first such answer."""
    spellings = ["".join(map(joined, words_in(tokens_of(plain_text(each))))) for each in accepted]
    said, answer, at = " ", None, 0
    while at < len(tokens):
        ends = [match_end(tokens, at, wanted) for wanted in spellings]
        end = max(ends)
        if end and answer is None:
            answer = accepted[ends.index(end)]
        said += "@ " if end else f"{tokens[at]} "
        at = max(end, at + 1)
    return said, answer


def first_line(text: str) -> tuple[str, int]:
    lines = [*text[:2000].split("\n"), ""]
    for first, line in enumerate(lines):
        if words_in(tokens_of(line)) and not line.rstrip().endswith(":"):
            last = first
            while first > 0 and BULLET.search(lines[last]) and BULLET.search(lines[last + 1]):
                last += 1
            return " or ".join(lines[first : last + 1]), len("\n".join(lines[: last + 1]))
    return "", 0


def answering(said: str) -> str:
    kept = KEY_DENIED.sub(" x", REASON_CLAUSE.sub(" ", TAKEN_BACK.sub("", said, count=1)))
    for part in FREE_SENTENCE_END.split(kept):
        sentence = f" {part.strip()} "
        is_short = len(part.strip().split(" ")) <= 3 and not FILLER.search(sentence.rstrip())
        if "@" in sentence or is_short:
            return sentence
    return ""


def free_answer(text: str, accepted: Sequence[str]) -> Assertion:
    line, end = first_line(text)
    tokens = tokens_of(line)
    own = " ".join(words_in(tokens))
    if own in ("", "value"):
        return "nothing"
    said, answer = marked(tokens, accepted)
    sentence = answering(said)
    extra = len(words_in(sentence.strip().split(" "))) - 1
    if answer is None or "@" not in sentence or extra > MOST_EXTRA_WORDS:
        words = own[:60].strip()
        return Said(f"not {words}" if words in accepted else words, end)
    is_list = not SMALL_WORD.search(sentence) and extra >= 4
    others = sentence.replace(" @ or @", " @").replace(" @ / @", " @")
    if is_list or ALTERNATIVES.search(others) or LIST_OF_THREE.search(others):
        return "hedged"
    return Said(answer, end)
