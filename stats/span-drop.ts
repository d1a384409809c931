import { repeatedP } from './looks.js';
import type { Crossing, Span } from './span.js';
import { SEARCH_LOOKS, searchZ } from './span-looks.js';
import { normalTail } from './student.js';

/** Spans are fitted on this scale, where their errors are nearest to normal. */
const scaled = (load: number): number => Math.log1p(load);

const errorOf = (span: Span, side: Crossing): number => Math.abs(scaled(side.load) - scaled(span.load)) / searchZ();

/**
 * The one-sided p-value for the null hypothesis that the new span is at least `share` of the old one. Undefined if the
 * searches cannot tell: one has no interval, or the new one stopped below the old interval with no upper bound found.
 *
 * Each search chose when to stop, so the p-value allows for the same looks as their intervals do.
 */
export function pSpanFell(old: Span, now: Span, share: number): number | undefined {
  if (!old.low || !now.high) return undefined;
  if (old.where === 'below') return 1;
  if (now.high.where === 'above') return now.high.load >= share * old.low.load ? 1 : undefined;
  const gap = scaled(share * old.load) - scaled(now.load);
  if (gap <= 0) return 1;
  const error = Math.hypot(errorOf(old, old.low), errorOf(now, now.high));
  return error === 0 ? 0 : repeatedP(normalTail(gap / error), SEARCH_LOOKS);
}
