import { type Observation, stratifiedMean } from './stratified.js';
import { tQuantile } from './student.js';

/** A score with its 95% interval. The bounds are null when there are too few clusters. */
export interface Estimate {
  score: number;
  low: number | null;
  high: number | null;
  rows: number;
}

/** The largest share of outcomes that `draws` draws could all miss: Clopper and Pearson's bound for none seen. */
export function unseenShare(draws: number): number {
  return 1 - 0.025 ** (1 / draws);
}

/**
 * Student's t interval, widened where the observed spread would flatter the score: it allows for
 * a kind of row not yet seen, and never claims more than a perfect or a zero score could.
 */
export function estimate(observations: readonly Observation[]): Estimate {
  const { mean: score, standardError, freedom, clusters, rows } = stratifiedMean(observations);
  if (standardError === undefined) return { score, low: null, high: null, rows };
  const half = tQuantile(0.975, freedom) * standardError;
  const low = Math.min(score - half, score * (1 - unseenShare(rows)), 1 - unseenShare(clusters));
  const high = Math.max(score + half, score + (1 - score) * unseenShare(rows), unseenShare(clusters));
  return { score, low: Math.max(0, low), high: Math.min(1, high), rows };
}
