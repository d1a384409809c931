import { maxOf } from '../core/groups.js';
import { unseenShare } from './estimate.js';
import { type Observation, type StratifiedMean, stratifiedMean } from './stratified.js';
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
  const { mean: difference, standardError, freedom, clusters, rows } = stratifiedMean(differences);
  if (standardError === undefined) return { difference, low: null, high: null, rows, clusters, standardError: null };
  const t = tQuantile(0.975, freedom);
  const half = Math.max(t * standardError, unseenShare(rows));
  const [low, high] = [Math.max(-1, difference - half), Math.min(1, difference + half)];
  return { difference, low, high, rows, clusters, standardError: half / t };
}

/** The one-sided p-value against the claim that the true mean of the differences is `bound` or less. */
export function pAbove(differences: readonly Observation[], bound: number): number {
  const { mean, standardError, freedom, rows } = stratifiedMean(differences);
  if (standardError === undefined || mean <= bound) return 1;
  // Equal differences prove less than their spread suggests: rows that went as far the other way may not have been drawn.
  const unseen = (1 - Math.min(1, (mean - bound) / maxOf(differences, ({ value }) => Math.abs(value)))) ** rows;
  return Math.max(unseen, standardError === 0 ? 0 : tTail((mean - bound) / standardError, freedom));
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
export function detectableDrop({ standardError, freedom, rows }: StratifiedMean, comparisons: number): number {
  if (standardError === undefined) return Number.POSITIVE_INFINITY;
  const needed = tQuantile(1 - SIGNIFICANCE / comparisons, freedom) + tQuantile(POWER, freedom);
  // Even between identical runs, a drop made of whole rows failing brings a spread of its own.
  return Math.max(needed * standardError, needed ** 2 / (rows + needed ** 2));
}
