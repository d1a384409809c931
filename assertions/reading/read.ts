import type { Answer } from '../../generators/geometry/queries.js';
import { plainText } from './plain.js';
import { isCutOff, outputText, type Reply, splitThinking } from './reply.js';
import { type Marker, plainId, type Section, sectionsOf } from './sections.js';
import { readUntagged, type UntaggedWay, type Wanted } from './untagged.js';
import { type Form, lastValue, type Value } from './values.js';

export const CAUSES = ['truncated', 'declined', 'empty', 'unreadable'] as const;
export type Cause = (typeof CAUSES)[number];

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

const DECLINES =
  /\bI(?:'m| am) (?:sorry|unable|not able|afraid)|\bI (?:can't|cannot|can not|won't|will not|must decline|refuse)\b|\bas an AI\b/i;

function inSections(
  sections: readonly Section[],
  marker: Marker,
  form: Form,
  cutOff: boolean,
): Reading | null | undefined {
  for (let index = sections.length - 1; index >= 0; index--) {
    const { marker: own, text, last } = sections[index] as Section;
    if (own !== marker) continue;
    const lineEnd = text.indexOf('\n');
    const onLine: Value = marker === 'query' || lineEnd < 0 ? undefined : lastValue(text.slice(0, lineEnd), form);
    const answer = onLine === undefined ? lastValue(text, form) : onLine;
    if (answer === null) return null;
    if (answer === undefined) continue;
    const closed = onLine !== undefined || (lineEnd < 0 && /[)\]]\W{0,3}$/.test(text.slice(-4)));
    return { answer, found: marker, unfinished: cutOff && last && !closed };
  }
  return undefined;
}

/** Finds each query's answer: by its tag, else in its own section, else in a reply with no tags. */
export function readReply(reply: Reply, wanted: readonly Wanted[]): ReadReply {
  const { visible, unclosed } = splitThinking(outputText(reply.output));
  const cutOff = unclosed || isCutOff(reply.finishReason);
  const text = plainText(visible);
  const sections = sectionsOf(text);
  const markers: readonly Marker[] = cutOff ? ['tag'] : ['tag', 'label', 'query'];
  const untagged = sections.length === 0 && !cutOff ? readUntagged(text, wanted) : [];

  const readings = wanted.map(({ id, form }, index): Reading | undefined => {
    const ownId = plainId(id);
    const own = sections.filter((section) => section.id === ownId);
    for (const marker of markers) {
      const reading = inSections(own, marker, form, cutOff);
      if (reading !== undefined) return reading ?? undefined;
    }
    const [answer, found] = untagged[index] ?? [];
    return answer === null || answer === undefined || !found ? undefined : { answer, found, unfinished: false };
  });

  let cause: Cause = 'unreadable';
  if (cutOff) cause = 'truncated';
  else if (reply.isRefusal || reply.finishReason === 'content_filter') cause = 'declined';
  else if (visible.trim() === '') cause = 'empty';
  else if (DECLINES.test(text.slice(0, 500))) cause = 'declined';
  return { readings, cause };
}
