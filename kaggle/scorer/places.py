"""Notes each place in a tracking reply, with the point that it belongs to and its role."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from .claims import is_denied, is_replaced, is_tentative
from .figures import Answer, find_tuples
from .patterns import (
    ANNOUNCES_CORRECTION,
    ANSWERS_WITH_NUMBER,
    ASKS_FOR_LATEST,
    BEFORE_LAST_CLAUSE,
    BETWEEN_COMMAS,
    CANNOT_TELL,
    CONTRARY_TO_FACT,
    DENIES_OR_EXPLAINS,
    DESCRIBES_OBJECT,
    ENDS_ON_VERB,
    IS_HEADING,
    JOINS,
    JOINS_BY_OR,
    LEAVES,
    LIST_LINE,
    LIST_MARK,
    LIST_WORDS,
    MOVES_ON,
    NEWEST_FIRST,
    NO_WORDS,
    NOW_AFTER,
    OBJECT_LEAD,
    OF_ANOTHER_POINT,
    OWNER_AFTER,
    PAST_TENSE,
    POINT_CODE,
    QUESTION_LABEL,
    REFERS_BACK,
    RETRACTED,
    SAME_PLACE,
    SAYS_ANSWER,
    SAYS_CURRENT,
    SAYS_STEP,
    SENTENCE_BREAK,
    SETS_APART,
    STANDS_ALONE,
    TELLS_OF_SWAP,
    THE_ASKED_POINT,
    TIME_WORD,
    TIME_WORD_AFTER,
    UNSURE,
    WH_QUESTION,
)

PLACE_CONTEXT = 200


class Sentence(NamedTuple):
    """The text has an @ for each of the places."""

    text: str
    places: list[Answer]
    following: str


@dataclass
class Mention:
    """The role is answer, current, step, statement, listed, guess, past, left or denied."""

    place: Answer | None
    owner: str | None
    role: str
    quoted: bool = True
    corrects: bool = False


@dataclass
class Account:
    """All that a reply says about places."""

    mentions: list[Mention] = field(default_factory=list)
    links: dict[str, str] = field(default_factory=dict)
    sets_apart: bool = False


class Heading(NamedTuple):
    role: str
    owner: str | None
    is_question: bool
    newest_first: bool
    has_items: bool = False


@dataclass
class Context:
    """What earlier sentences have left for the next one."""

    topic: str | None = None
    heading: Heading | None = None
    correcting: bool = False
    swapped: bool = False
    placed: set[str] = field(default_factory=set)


def codes_in(text: str) -> list[str]:
    return [name.upper() for name in POINT_CODE.findall(text)]


def sentences_of(reply: str) -> list[Sentence]:
    text = reply.replace("@", " ")
    values: list[Answer] = []
    masked = []
    since = 0
    for value, start, end in find_tuples(text, 2):
        if value is None or start < since:
            continue
        names = codes_in(text[start:end])
        masked.append(text[since:start] + (f"{names[0]} is @" if names else "@"))
        values.append(value)
        since = end
    parts = [part.strip() for part in SENTENCE_BREAK.split("".join(masked) + text[since:])]
    sentences = []
    taken = 0
    for at, part in enumerate(parts):
        own = values[taken : taken + part.count("@")]
        taken += len(own)
        following = " ".join(parts[at + 1 : at + 4]) if own else ""
        sentences.append(Sentence(part, own, following[:PLACE_CONTEXT]))
    return sentences


def clause_of(lead: str) -> str:
    return BETWEEN_COMMAS.sub(",", BEFORE_LAST_CLAUSE.sub("", lead, count=1), count=1)


def role_of(lead: str, rest: str, after: str) -> str:
    """The role that a place's own sentence gives it."""
    if is_denied(lead, after) or OF_ANOTHER_POINT.search(rest):
        return "denied"
    if is_replaced(lead, after) or LEAVES.search(lead):
        return "left"
    word_after = TIME_WORD_AFTER.search(rest)
    if (word_after and word_after[1]) or CONTRARY_TO_FACT.search(lead):
        return "past"
    if is_tentative(lead, after) or rest.endswith("?"):
        return "guess"
    clause = clause_of(lead)
    word = word_after or next(reversed(list(TIME_WORD.finditer(clause))), None)
    if (word and word[1]) or NEWEST_FIRST.search(lead):
        return "past"
    if word:
        return "current" if word[2] else "answer"
    if SAYS_CURRENT.search(clause) or NOW_AFTER.search(rest):
        return "current"
    if SAYS_STEP.search(clause):
        return "step"
    return "past" if PAST_TENSE.search(clause) else "statement"


def subject_of(text: str) -> str | None:
    for name in reversed(list(POINT_CODE.finditer(text))):
        if not OBJECT_LEAD.search(text[max(0, name.start() - 20) : name.start()]):
            return name[0].upper()
    return None


def named_owner(lead: str, rest: str) -> str | None:
    names = list(POINT_CODE.finditer(lead))
    if names and DESCRIBES_OBJECT.search(lead[names[-1].end() :]):
        return names[-1][0].upper()
    after = OWNER_AFTER.search(rest)
    return subject_of(lead) or (after[1].upper() if after else None)


def links_in(sentence: str) -> list[tuple[str, str]]:
    names = codes_in(sentence)
    return [
        (names[at], names[at + 1])
        for at, words in enumerate(POINT_CODE.split(sentence)[1:-1])
        if SAME_PLACE.search(words) and "@" not in words
    ]


def heading_of(text: str) -> Heading:
    role = role_of(text.replace("?", "") + " ", "", "")
    if role == "statement" and not ENDS_ON_VERB.search(text):
        role = "listed"
    return Heading(role, subject_of(text), text.endswith("?"), bool(NEWEST_FIRST.search(text)))


def role_in_context(own: str, lead: str, rest: str, heading: Heading | None) -> str:
    if own == "statement" and NO_WORDS.search(lead):
        is_item = LIST_MARK.search(lead)
        if heading and (is_item or heading.role != "listed" or heading.has_items):
            return heading.role
        if is_item:
            return "listed"
        return "answer" if STANDS_ALONE.search(rest) else own
    if not heading or own in ("denied", "guess"):
        return own
    if heading.is_question and heading.role == "past":
        return "past"
    if heading.newest_first and own in ("statement", "step"):
        return "past"
    return heading.role if own == "statement" and heading.role not in ("answer", "listed") else own


def implied_owner(lead: str, context: Context) -> str | None:
    if THE_ASKED_POINT.search(lead):
        return None
    heading = context.heading
    if heading and heading.owner and (heading.is_question or not SAYS_ANSWER.search(lead)):
        return context.topic
    corrects_answer = context.correcting and " its " not in lead
    return context.topic if REFERS_BACK.search(clause_of(lead)) and not corrects_answer else None


def shared_role(first: str, second: str, lead: str) -> str | None:
    if first == "denied":
        return first if JOINS_BY_OR.search(lead) else None
    if second != "statement" or not JOINS.search(lead):
        return None
    return {"statement": "listed", "answer": "guess", "current": "guess"}.get(first, first)


def paired_with_names(mentions: list[Mention], gaps: list[str]) -> list[Mention]:
    names = codes_in(gaps[0])
    if 1 < len(names) == len(mentions) and all(map(JOINS.search, gaps[1:-1])):
        pairs = zip(mentions, names, strict=True)
        return [replace(mention, owner=name, role="current") for mention, name in pairs]
    return mentions


def mentions_of(sentence: Sentence, context: Context) -> list[Mention]:
    gaps = sentence.text.split("@")
    mentions: list[Mention] = []
    end = 0
    for at, place in enumerate(sentence.places):
        end += len(gaps[at]) + 1
        lead, rest = gaps[at][-PLACE_CONTEXT:], sentence.text[end : end + PLACE_CONTEXT]
        after = f"{rest} {sentence.following}"
        context.topic = subject_of(lead) or context.topic
        context.correcting |= bool(ANNOUNCES_CORRECTION.search(gaps[at]))

        role = role_of(lead, rest, after)
        owner = named_owner(lead, rest) or implied_owner(lead, context)
        if not mentions:
            role = role_in_context(role, lead, rest, context.heading)
        elif shared := shared_role(mentions[-1].role, role, lead):
            role = mentions[-1].role = shared
            owner = owner or mentions[-1].owner
        if role == "statement" and context.swapped:
            role = "step"

        line = LIST_LINE.search(lead)
        is_result = (
            context.heading
            and context.heading.role in ("answer", "current")
            and not LIST_WORDS.search(lead)
        )
        is_restated = context.swapped or is_result or (line and line[1] and owner in context.placed)
        fills_sentence = at + 1 < len(sentence.places) or NO_WORDS.search(rest)
        quoted = bool(line and not is_restated and fills_sentence)
        mention = Mention(place, owner, role, quoted, context.correcting)
        undoes_step = RETRACTED.search(after) and role_of(lead, "", "") == "step"
        mentions.append(replace(mention, place=None, role="step") if undoes_step else mention)
        context.correcting = False
        if owner:
            context.placed.add(owner)
    return paired_with_names(mentions, gaps)


def placeless_mentions(ending: str, context: Context) -> list[Mention]:
    if ANSWERS_WITH_NUMBER.search(ending) and not (context.heading and context.heading.is_question):
        return [Mention(None, None, "answer")]
    if context.correcting and (UNSURE.search(ending) or CANNOT_TELL.search(ending)):
        return [Mention(None, None, "answer")]
    if CANNOT_TELL.search(ending):
        return [Mention(None, context.topic, "step")]
    if not MOVES_ON.search(ending) or DENIES_OR_EXPLAINS.search(ending) or ending.endswith("?"):
        return []
    owners = dict.fromkeys([context.topic, *codes_in(ending)])
    return [Mention(None, owner, "step") for owner in owners]


def next_heading(sentence: Sentence, ending: str, heading: Heading | None) -> Heading | None:
    if sentence.places:
        return heading._replace(has_items=True) if heading and not heading.is_question else None
    if not sentence.text:
        return None if heading and heading.has_items else heading
    if WH_QUESTION.search(ending):
        return heading_of(ending)
    if heading and heading.is_question:
        return heading
    return heading_of(ending) if IS_HEADING.search(ending) else None


def sets_own_question(text: str, asked: list[str]) -> bool:
    if not QUESTION_LABEL.search(text):
        return False
    return not (ASKS_FOR_LATEST.search(text) and any(name in asked for name in codes_in(text)))


def account_of(text: str, asked: list[str]) -> Account:
    account, context = Account(), Context()
    for sentence in sentences_of(text):
        if account.mentions and sets_own_question(sentence.text, asked):
            break
        ending = sentence.text.rpartition("@")[2][-PLACE_CONTEXT:]
        if not WH_QUESTION.search(sentence.text[-PLACE_CONTEXT:]):
            account.mentions += mentions_of(sentence, context)

        sets_apart = bool(SETS_APART.search(sentence.text))
        names = codes_in(ending) if sets_apart else []
        context.topic = subject_of(ending) or (names[-1] if names else context.topic)
        context.correcting |= bool(ANNOUNCES_CORRECTION.search(ending))
        context.swapped |= bool(TELLS_OF_SWAP.search(sentence.text))
        account.sets_apart |= sets_apart
        account.mentions += placeless_mentions(ending, context)
        context.heading = next_heading(sentence, ending, context.heading)
        for source, target in links_in(sentence.text):
            account.links[source] = target
            context.placed.add(source)
    return account
