import { clusteredMean, type Observation, unseenShare } from './estimate.js';
import { tQuantile, tTail } from './student.js';

/** A mean of paired differences with its 95% interval. The bounds are null with too few clusters. */
export interface Difference {
  difference: number;
  low: number | null;
  high: number | null;
  rows: number;
  clusters: number;
  standardError: number | null;
}

export const SIGNIFICANCE = 0.05;
const POWER = 0.8;

/** Each observation's value is one row's difference. Equal differences do not give a zero width. */
export function paired(differences: readonly Observation[]): Difference {
  const { mean: difference, standardError, clusters, rows } = clusteredMean(differences);
  if (standardError === undefined) return { difference, low: null, high: null, rows, clusters, standardError: null };
  const t = tQuantile(0.975, clusters - 1);
  const half = Math.max(t * standardError, unseenShare(rows));
  const [low, high] = [Math.max(-1, difference - half), Math.min(1, difference + half)];
  return { difference, low, high, rows, clusters, standardError: half / t };
}

/** The one-sided p-value against the claim that the true difference is `bound` or less. */
export function pAbove({ difference, standardError, clusters }: Difference, bound: number): number {
  return standardError === null ? 1 : tTail((difference - bound) / standardError, clusters - 1);
}

/** Holm's (1979) step-down adjustment, which holds the chance of any false alarm to the level. */
export function holm(pValues: readonly number[]): number[] {
  const order = [...pValues.keys()].sort((a, b) => (pValues[a] as number) - (pValues[b] as number));
  const adjusted = [...pValues];
  let floor = 0;
  for (const [rank, index] of order.entries()) {
    floor = Math.max(floor, Math.min(1, (pValues.length - rank) * (pValues[index] as number)));
    adjusted[index] = floor;
  }
  return adjusted;
}

/** The smallest true drop that the test would catch four times in five. */
export function detectableDrop(standardError: number, clusters: number, rows: number, comparisons: number): number {
  const needed = tQuantile(1 - SIGNIFICANCE / comparisons, clusters - 1) + tQuantile(POWER, clusters - 1);
  // Even between identical runs, a drop made of whole rows failing brings a spread of its own.
  return Math.max(needed * standardError, needed ** 2 / (rows + needed ** 2));
}
