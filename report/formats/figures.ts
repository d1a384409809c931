import { type Axis, LOADS } from '../../generators/task.js';
import type { Limit } from '../limit.js';
import type { LoadCurve } from '../load-curve.js';
import type { SearchOutcome } from '../search-outcome.js';
import type { Estimate } from '../stats/estimate.js';
import type { Difference } from '../stats/paired.js';
import type { Crossing, Span } from '../stats/span.js';

export const ABSENT = '-';

/** Control characters and direction overrides, which a terminal or a browser would act on. */
export const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

export const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Outside text with its control characters spelled out. */
export function printable(text: string, keepLines = false): string {
  return text.replaceAll('\r\n', '\n').replace(UNPRINTABLE, (character) => {
    if (character !== '\n' && character !== '\t') return escaped(character);
    return keepLines ? character : ' ';
  });
}

export function fixed(value: number, decimals = 2): string {
  return value.toFixed(decimals).replace(/^-(?=[0.]+$)/, '');
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** A baseline is never shown without saying so. */
export function shownLabel({ label, simulated }: { label: string; simulated: boolean }): string {
  return simulated && !/\bsimulated\b/i.test(label) ? `${label} (simulated)` : label;
}

export function sayInterval({ low, high }: Pick<Estimate, 'low' | 'high'>): string {
  return low === null || high === null ? ABSENT : `${fixed(low)} to ${fixed(high)}`;
}

export function sayEstimate(estimate: Estimate | undefined): string {
  if (!estimate) return ABSENT;
  return estimate.low === null ? fixed(estimate.score) : `${fixed(estimate.score)} (${sayInterval(estimate)})`;
}

export function sayDifference(difference: Difference | null): string {
  return difference ? sayEstimate({ ...difference, score: difference.difference }) : ABSENT;
}

function sayCrossing({ where, load }: Crossing, unit = ''): string {
  const number = String(+load.toFixed(load < 10 ? 1 : 0));
  const amount = unit === 'depth' ? `depth ${number}` : `${number} ${unit}`.trim();
  // No load is below 0: the score is under the level even with no load at all.
  return where === 'at' || (where === 'below' && load === 0) ? amount : `${where} ${amount}`;
}

/** "61 (48 to 77)", or "above 18". */
export function saySpan(span: Span | undefined, unit = ''): string {
  if (!span) return ABSENT;
  const { low, high } = span;
  const open = low && high && (low.where === 'at' || low.where !== high.where);
  return `${sayCrossing(span, unit)}${open ? ` (${sayCrossing(low)} to ${sayCrossing(high)})` : ''}`;
}

/** "sustained: 50% at depth 61 (48 to 77)", and the limit that stopped the search, if any. */
export function saySearch(axis: Axis, { spans, limit }: SearchOutcome): string {
  const { unit } = LOADS[axis];
  const half = spans.find(({ level }) => level === 0.5);
  let found = 'too few rows for a span';
  if (half?.where === 'below') found = `under 50% even at ${sayCrossing({ ...half, where: 'at' }, unit)}`;
  else if (half) found = `50% ${half.where === 'at' ? 'at ' : ''}${saySpan(half, unit)}`;
  return `${axis}: ${found}${limit ? `; ${sayLimit(axis, limit)}, not by attention. ${limit.advice}.` : ''}`;
}

function sayLimit(axis: Axis, { cause, load }: Limit): string {
  return `limited by ${cause} from ${sayCrossing({ where: 'at', load }, LOADS[axis].unit)}`;
}

/** What a curve leaves out, if anything. */
export function sayLeftOut(axis: Axis, { limit, leftOut }: LoadCurve): string | undefined {
  if (limit) return sayLimit(axis, limit).replace(/^l/, 'L');
  return leftOut > 0 ? `Without ${plural(leftOut, 'call')} cut off` : undefined;
}
