// Finds the answer to each geometry or distraction query in a reply. This is the entry point of the folder.
import type { Answer, Cause, Reply } from '../../core/grade.js';
import { type Assertion, asserted } from './asserted.js';
import { missingCause } from './cause.js';
import type { Form } from './claims.js';
import { freeAnswer } from './free-answer.js';
import { lastList, plainText } from './plain.js';
import { type MarkedText, type Marker, PLACEHOLDER, plainId, sectionsOf } from './sections.js';
import {
  linesOf,
  namedAnswers,
  positionsByName,
  readUntagged,
  type UntaggedWay,
  untaggedCount,
  type Wanted,
} from './untagged.js';

export type Way = Marker | UntaggedWay;

export interface Reading {
  answer: Answer;
  found: Way;
  /** The reply was cut off inside this value's text, so a miss may be unfinished work. */
  unfinished: boolean;
}

export interface ReadReply {
  /** One for each wanted query; undefined where the reply has no answer. */
  readings: (Reading | undefined)[];
  /** Why an answer would be missing from this reply. */
  cause: Cause;
}

/** What was asserted, how it was found, and whether the reply ends before the value's text is complete. */
type Finding = [assertion: Assertion, way: Way, open?: boolean];

const NOTHING: Finding = ['nothing', 'tag'];

export const ENDS_IN_BRACKET = /[)\]]\W{0,3}$/;
/** What follows a tag in the prompt's own example. */
export const TEMPLATE_TEXT = /^\W*(?:value\b|number\b|x, y\b|$)/;
export const CORRECTION_LINE = /^\W{0,6}(?:correction|actually|oops|wait|sorry)\b/i;

function inText(text: string, { form }: Wanted, tagged: boolean): Assertion {
  return form.kind === 'free' ? freeAnswer(text, form.words) : asserted(text, form, tagged);
}

function inSection({ marker, before, text, corrects, last }: MarkedText, query: Wanted): Finding {
  const ahead = inText(before, query, true);
  if (ahead !== 'nothing') return [ahead, marker];
  // After a tag, another point's position is accepted if there is no other. In a correction it is only working.
  if (corrects && inText(text, query, false) === 'nothing') return NOTHING;
  const assertion = inText(text, query, marker !== 'query');
  if (typeof assertion === 'string') return [assertion, marker];
  const lineEnd = text.indexOf('\n');
  const closed = lineEnd < 0 ? ENDS_IN_BRACKET.test(text.slice(-4)) : assertion.end <= lineEnd;
  return [assertion, marker, last && !closed];
}

/** The last section for this query that asserts anything. Tags are tried first, then labels, then query headings. */
function inSections(sections: readonly MarkedText[], query: Wanted, markers: readonly Marker[]): Finding {
  const id = plainId(query.id);
  const querySections = sections.filter((section) => section.id === id).reverse();
  for (const marker of markers) {
    for (const section of querySections) {
      const finding = section.marker === marker ? inSection(section, query) : NOTHING;
      if (finding[0] !== 'nothing') return finding;
    }
  }
  return NOTHING;
}

/** Tags that copy the prompt's placeholder `q_ID` are matched to the queries in order, if there is one for each. */
function numbered(sections: readonly MarkedText[], ids: readonly string[]): MarkedText[] {
  const copied = sections.filter(({ id, before, text }) => id === PLACEHOLDER && !TEMPLATE_TEXT.test(before + text));
  const taken = sections.some(({ id, marker }) => marker === 'tag' && ids.includes(id));
  if (taken || copied.length !== ids.length) return [...sections];
  return sections.map((section) => ({ ...section, id: ids[copied.indexOf(section)] ?? section.id }));
}

/** What the rest of a passage's reply gives, for a count or a question that has no marker. */
function passageFallback(text: string, sections: readonly MarkedText[], query: Wanted, questions: number): Finding {
  const id = plainId(query.id);
  if (sections.some((section) => section.id === id)) return NOTHING;
  if (id === 'count') return untaggedCount(linesOf(text));
  const list = sections.every((section) => section.id === 'count') ? lastList(sections.at(-1)?.text ?? text) : [];
  const item = list.length <= questions ? list[Number(id) - 1] : undefined;
  return item === undefined ? NOTHING : [inText(item, query, true), 'order'];
}

/** Reads a reply that restates every query and then answers them all, so that only its last section has any values. */
function afterRestating(tail: string, wanted: readonly Wanted<Form>[], found: readonly Finding[]): Finding[] {
  return readUntagged(tail, wanted).map((finding, at) => {
    const [sectionAssertion, way] = found[at] as Finding;
    const { form } = wanted[at] as Wanted<Form>;
    return finding[0] === 'nothing' && sectionAssertion !== 'nothing' ? [asserted(tail, form, false), way] : finding;
  });
}

function readScenario(
  text: string,
  sections: readonly MarkedText[],
  wanted: readonly Wanted<Form>[],
  found: Finding[],
): Finding[] {
  const last = sections.at(-1);
  if (!last) return readUntagged(text, wanted);
  const hasTags = sections.some(({ marker, id }) => marker === 'tag' && id !== PLACEHOLDER);
  const isSilent = (query: Wanted, at: number): boolean =>
    found[at]?.[0] === 'nothing' || plainId(query.id) === last.id;
  const restated = !hasTags && sections.length > 1 && last.before === '' && wanted.every(isSilent);
  const marked = restated ? afterRestating(last.text, wanted, found) : found;

  const isMissing = ([assertion]: Finding): boolean => assertion === 'nothing';
  const byName = !hasTags && marked.some(isMissing) ? namedAnswers(linesOf(text), wanted).named : [];
  const corrections = linesOf(last.text).filter((line) => CORRECTION_LINE.test(line));
  return wanted.map(({ form }, at) => {
    const corrected = form.kind === 'tuple' ? positionsByName(corrections, form.dim).get(form.point) : undefined;
    const named = corrected ?? (isMissing(marked[at] as Finding) ? byName[at] : undefined);
    return named ? [named, 'named line'] : (marked[at] as Finding);
  });
}

function findAll(text: string, wanted: readonly Wanted[], cutOff: boolean): Finding[] {
  const ids = [...new Set(wanted.map(({ id }) => plainId(id)))].filter((id) => id !== 'count');
  const sections = numbered(sectionsOf(text), ids);
  const found = wanted.map((query) => inSections(sections, query, cutOff ? ['tag'] : ['tag', 'label', 'query']));
  if (cutOff) return found;
  if (wanted[0]?.id !== 'count') return readScenario(text, sections, wanted as Wanted<Form>[], found);
  return wanted.map((query, at) =>
    found[at]?.[0] === 'nothing' ? passageFallback(text, sections, query, ids.length) : (found[at] as Finding),
  );
}

/** Finds each query's answer: by its tag, else in its own section, else in a reply with no tags. */
export function readReply(reply: Reply, wanted: readonly Wanted[]): ReadReply {
  const readings = findAll(plainText(reply.text), wanted, reply.cutOff).map(([assertion, found, open = false]) =>
    typeof assertion === 'string' ? undefined : { answer: assertion.answer, found, unfinished: reply.cutOff && open },
  );
  return { readings, cause: missingCause(reply) };
}
