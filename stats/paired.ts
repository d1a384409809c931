import { maxOf } from '../core/groups.js';
import { unseenShare } from './estimate.js';
import { type Observation, type StratifiedMean, stratifiedMean } from './stratified.js';
import { tQuantile, tTail } from './student.js';

/** A mean of paired differences with its 95% confidence interval. The bounds are null with too few clusters. */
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

/** A paired t interval, from each row's difference. It has a minimum width, even if all the differences are equal. */
export function paired(differences: readonly Observation[]): Difference {
  const { mean: difference, standardError, freedom, clusters, rows } = stratifiedMean(differences);
  if (standardError === undefined) return { difference, low: null, high: null, rows, clusters, standardError: null };
  const t = tQuantile(0.975, freedom);
  const half = Math.max(t * standardError, unseenShare(rows));
  const low = Math.max(-1, difference - half);
  const high = Math.min(1, difference + half);
  return { difference, low, high, rows, clusters, standardError: half / t };
}

/** The one-sided p-value for the null hypothesis that the true mean of the differences is `bound` or less. */
export function pAbove(differences: readonly Observation[], bound: number): number {
  const { mean, standardError, freedom, rows } = stratifiedMean(differences);
  if (standardError === undefined || mean <= bound) return 1;
  // The t test is overconfident when differences barely vary. So the p-value is at least the chance of having drawn
  // none of the rows that would cancel the effect, by differing as far in the other direction.
  const unseen = (1 - Math.min(1, (mean - bound) / maxOf(differences, ({ value }) => Math.abs(value)))) ** rows;
  return Math.max(unseen, standardError === 0 ? 0 : tTail((mean - bound) / standardError, freedom));
}

/** The one-sided p-value for the null hypothesis that the true mean of the differences is `bound` or more. */
export function pBelow({ mean, standardError, freedom, rows }: StratifiedMean, bound: number): number {
  if (standardError === undefined || mean >= bound) return 1;
  // It is at least the chance of having drawn none of the rows that would make up the gap, by failing outright.
  const unseen = (1 - Math.min(1, bound - mean)) ** rows;
  return Math.max(unseen, standardError === 0 ? 0 : tTail((bound - mean) / standardError, freedom));
}

/** Holm's (1979) step-down adjustment of p-values, which controls the family-wise error rate. */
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

/** The minimum detectable effect: the smallest true drop that the test would catch with 80% power. */
export function detectableDrop({ standardError, freedom, rows }: StratifiedMean, comparisons: number): number {
  if (standardError === undefined) return Number.POSITIVE_INFINITY;
  const needed = tQuantile(1 - SIGNIFICANCE / comparisons, freedom) + tQuantile(POWER, freedom);
  // A drop made of whole rows failing adds binomial variance, even between otherwise identical runs. That sets a floor.
  return Math.max(needed * standardError, needed ** 2 / (rows + needed ** 2));
}
