import { sum } from '../../core/groups.js';
import { type Curve, fitCurve, loadAt, scoreAt } from '../../stats/curve.js';
import { type LoadedScore, totalsByLoad } from '../../stats/span.js';

/** The lightest load, where a climb starts, and the heaviest load that a search will pay for. */
export interface LoadRange {
  least: number;
  start: number;
  top: number;
}

const CLIMB_ROWS = 2;
/** Rows go to both sides of the crossing, to pin the slope, and more to the cheap side. Far ones say little. */
const SPREAD: readonly number[] = [0.9, 0.45, 1.5, 0.7, 1.15, 0.35];
/** Until the data says otherwise, scores are taken to fall about as they do with independent slips. */
const TYPICAL_SLOPE = -1.8;
const TRUSTED_ROWS = 24;

/** Where the score seems to fall to a half. It only steers the search, so it may extrapolate. */
function likelyCrossing(scores: readonly LoadedScore[], fitted: Curve): number {
  const slope = scores.length >= TRUSTED_ROWS ? Math.max(-6, Math.min(-1, fitted.slope)) : TYPICAL_SLOPE;
  const total = sum(scores, ({ value }) => value);
  let [low, high] = [-10, 60];
  while (high - low > 1e-3) {
    const intercept = (low + high) / 2;
    if (sum(scores, ({ load }) => scoreAt({ intercept, slope }, load)) < total) low = intercept;
    else high = intercept;
  }
  return loadAt({ intercept: low, slope }, 0.5);
}

/**
 * The loads for the next round. It doubles the load while the model keeps up, and then spends
 * rows around the crossing. `tried` has every load asked for so far, with a usable reply or not.
 */
export function nextLoads(
  { least, start, top }: LoadRange,
  scores: readonly LoadedScore[],
  tried: readonly number[],
): number[] {
  const within = (load: number): number => Math.max(least, Math.min(top, Math.round(load)));
  const highest = Math.max(0, ...tried);
  const fitted = scores.length === 0 ? undefined : fitCurve(totalsByLoad(scores));
  const crossing = fitted ? likelyCrossing(scores, fitted) : Number.POSITIVE_INFINITY;
  if (highest < top && crossing > 1.25 * highest) return Array(CLIMB_ROWS).fill(within(Math.max(start, 2 * highest)));

  // Rounds grow with the rows so far, so that a long search does not take many.
  const size = SPREAD.length * Math.max(1, Math.floor(scores.length / 50));
  const center = Math.max(least + 1, Math.min(crossing, top));
  const beyondTop = crossing > 1.5 * top;
  // A score that hovers near a half would hold the search at light loads for good.
  const stillUp = fitted && scores.length >= TRUSTED_ROWS && scoreAt(fitted, highest) >= 0.5;
  if (stillUp && highest < top) return Array(SPREAD.length).fill(within(2 * highest));
  return Array.from({ length: size }, (_, at) =>
    within(beyondTop ? top : center * (SPREAD[at % SPREAD.length] as number)),
  );
}
