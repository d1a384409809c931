import type { Crossing, Span } from './span.js';
import { normalTail } from './student.js';

/** A search's interval covers the true span about 94% of the time, so each side is this many standard errors. */
const ERRORS_A_SIDE = 1.9;

/** Spans are fitted on this scale, where their errors are nearest to normal. */
const scaled = (load: number): number => Math.log1p(load);

const errorOf = (span: Span, side: Crossing): number => Math.abs(scaled(side.load) - scaled(span.load)) / ERRORS_A_SIDE;

/**
 * The one-sided p-value for the null hypothesis that the new span is at least `share` of the old one. Undefined if the
 * searches cannot tell: one has no interval, or the new one stopped below the old interval with no upper bound found.
 */
export function pSpanFell(old: Span, now: Span, share: number): number | undefined {
  if (!old.low || !now.high) return undefined;
  if (old.where === 'below') return 1;
  if (now.high.where === 'above') return now.high.load >= share * old.low.load ? 1 : undefined;
  const gap = scaled(share * old.load) - scaled(now.load);
  if (gap <= 0) return 1;
  const error = Math.hypot(errorOf(old, old.low), errorOf(now, now.high));
  return error === 0 ? 0 : normalTail(gap / error);
}
