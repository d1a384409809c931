import type { Answer } from '../../generators/geometry/queries.js';
import { type Found, findNumbers } from './numbers.js';
import { findTuples } from './tuples.js';
import { findChoices, findNames, freeAnswer } from './words.js';

/** The kind of value that answers a query. */
export type Form =
  { kind: 'tuple'; dim: number } | { kind: 'number' } | { kind: 'name' | 'choice' | 'free'; words: readonly string[] };

/** A value; null when the text hedges between two; undefined when it has none. */
export type Value = Answer | null | undefined;

const HEDGE = /^(?: [a-z]{1,12})?[ ,]*\(?or(?: (?:maybe|possibly|perhaps|about))? ?$|^ ?(?:and|to|\/|-) ?$/i;
const TUPLE_HEDGE = /^[ ,]*\(?or(?: (?:maybe|possibly|perhaps))? ?$/i;
const DENIED = /(?:\bnot|n't|\bthan|instead of) (?:to |at )?$/i;
const REASON = /\b(?:because|since|while|whereas)\b|, as\b/i;
const QUALIFIER = /\b(?:in|of|across|per|from|over|among|vs|versus|with|excluding|ignoring|after|before)\b|±/i;
const CONCLUSION = /[=:≈→]|\b(?:is|are|was|be|makes?|gives?|equals?|get|comes)\b/i;
const FRESH_START = /[.!] |\b(?:so|therefore|thus|total|actually|correction)\b/i;

/** Whether the value after `gap` only explains the one before it, as in "22 (11 in each block)". */
function isAside(gap: string): boolean {
  if (gap.length > 200) return false;
  if (gap.lastIndexOf('(') > gap.lastIndexOf(')')) return true;
  if (FRESH_START.test(gap)) return false;
  const qualifier = gap.search(QUALIFIER);
  return REASON.test(gap) || (qualifier >= 0 && !CONCLUSION.test(gap.slice(qualifier)));
}

/** Every value of a form in a text. Free answers have no such list. */
export function findValues(text: string, form: Form): Found<Answer>[] {
  if (form.kind === 'tuple') return findTuples(text, form.dim);
  if (form.kind === 'number') return findNumbers(text);
  if (form.kind === 'choice') return findChoices(text, form.words);
  return findNames(text).filter(({ value }) => form.words.includes(value as string));
}

function lastOf(text: string, form: Form): Value {
  const found = findValues(text, form)
    .slice(-12)
    .filter(({ start }) => !DENIED.test(text.slice(Math.max(0, start - 16), start)));
  const gap = (from: number, to: number): string => text.slice(found[from]?.end, found[to]?.start);
  let best = 0;
  for (let next = 1; next < found.length; next++) {
    if (form.kind === 'tuple' || !isAside(gap(best, next))) best = next;
  }
  const value = found[best]?.value;
  if (value === null || value === undefined) return undefined;
  const hedged = [best - 1, best].some((left) => {
    const [a, b] = [found[left], found[left + 1]];
    if (!a || !b || String(a.value) === String(b.value) || b.start - a.end > 40) return false;
    return (form.kind === 'tuple' ? TUPLE_HEDGE : HEDGE).test(gap(left, left + 1));
  });
  return hedged ? null : value;
}

/** The last value in a text, not counting one that is denied or is an aside. */
export function lastValue(text: string, form: Form): Value {
  if (form.kind === 'tuple') return lastOf(text, form);
  const lines = text.split('\n');
  // Any line passes for a free answer, so the first is taken, and not a closing remark.
  for (const line of form.kind === 'free' ? lines : lines.reverse()) {
    if (line.trim() === '') continue;
    const value = form.kind === 'free' ? freeAnswer(line, form.words) : lastOf(line, form);
    if (value !== undefined) return value;
  }
  return undefined;
}
