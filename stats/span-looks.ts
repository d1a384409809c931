// The intervals of a span search, which hold however many times it has looked at them.
//
// A search stops when its interval is narrow, and an interval is often narrow by luck. So a search looks only at planned
// numbers of rows, and gives a repeated confidence interval (Jennison and Turnbull, 1989): in 95% of searches, the
// intervals of all the looks cover the span. It then does not matter at which look the search stops.
import { criticalZ, type Looks } from './looks.js';
import type { LoadedScore, Span } from './span.js';
import { type CurveShape, profileSpan } from './span-profile.js';

/**
 * The rows at each look. More looks widen every interval, and fewer make a search run on long after it could have
 * stopped. So they are close together where most searches end.
 */
export const SEARCH_LOOKS: Looks = [18, 24, 32, 42, 54, 72, 96, 128, 170, 230, 310, 420, 600, 1000, 2000];

/**
 * A bound on the ratio of the slopes lets rows on one side of a crossing say something of the other side, which saves
 * rows. The bound is looser at 0.8, where a curve leaves its plateau and bends most.
 */
const SHAPES: readonly CurveShape[] = [
  { level: 0.8, slopeRatio: 8 },
  { level: 0.5, slopeRatio: 2 },
];

/** How many standard errors a search's 95% interval reaches each way. */
export const searchZ = (): number => criticalZ(0.025, SEARCH_LOOKS);

/** The spans at 0.8 and 0.5. None with fewer than two loads. */
export function searchSpans(scores: readonly LoadedScore[]): Span[] {
  return SHAPES.flatMap((shape) => profileSpan(scores, shape, searchZ()) ?? []);
}
