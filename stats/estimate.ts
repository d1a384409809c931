import { type Observation, stratifiedMean } from './stratified.js';
import { tQuantile } from './student.js';

/** A score with its 95% confidence interval. The bounds are null when there are too few clusters. */
export interface Estimate {
  score: number;
  low: number | null;
  high: number | null;
  rows: number;
}

/** The Clopper–Pearson upper 95% bound on the rate of an event that was never seen in `draws` draws. */
export function unseenShare(draws: number): number {
  return 1 - 0.025 ** (1 / draws);
}

/**
 * The mean score with a Student's t interval. Where scores barely vary, that interval is too narrow, so it is widened
 * in two ways. It allows for a share of rows, too rare to have been drawn, that score 0 or 1. And its bounds are never
 * tighter than the exact binomial bounds for all clusters passing, or all failing.
 */
export function estimate(observations: readonly Observation[]): Estimate {
  const { mean: score, standardError, freedom, clusters, rows } = stratifiedMean(observations);
  if (standardError === undefined) return { score, low: null, high: null, rows };
  const half = tQuantile(0.975, freedom) * standardError;
  const low = Math.min(score - half, score * (1 - unseenShare(rows)), 1 - unseenShare(clusters));
  const high = Math.max(score + half, score + (1 - score) * unseenShare(rows), unseenShare(clusters));
  return { score, low: Math.max(0, low), high: Math.min(1, high), rows };
}
