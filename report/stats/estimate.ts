import { groupBy, mean, sum } from '../../core/groups.js';
import { tQuantile } from './student.js';

/** One row's value. Rows of one cluster share a core, so they are not independent. */
export interface Observation {
  task: string;
  cluster: string;
  value: number;
}

/** A score with its 95% interval. The bounds are null when there are too few clusters. */
export interface Estimate {
  score: number;
  low: number | null;
  high: number | null;
  rows: number;
}

export interface ClusteredMean {
  mean: number;
  /** Undefined with too few clusters. */
  standardError: number | undefined;
  clusters: number;
  rows: number;
}

/** With two, t is 12.7 and the interval says nothing. */
export const FEWEST_CLUSTERS = 3;

/** The mean of the task means, with the cluster-robust standard error of Liang and Zeger (1986). */
export function clusteredMean(observations: readonly Observation[]): ClusteredMean {
  const tasks = groupBy(observations, ({ task }) => task);
  const raw = mean([...tasks.values()], (rows) => mean(rows, ({ value }) => value));
  // Rounded, so that a score of exactly 0.8 is never under a floor of 0.8.
  const center = Math.round(raw * 1e12) / 1e12;
  const residual = ({ task, value }: Observation): number =>
    (value - center) / (tasks.size * (tasks.get(task)?.length ?? 1));
  const clusters = [...groupBy(observations, ({ cluster }) => cluster).values()];
  const variance = (sum(clusters, (rows) => sum(rows, residual) ** 2) * clusters.length) / (clusters.length - 1);
  return {
    mean: center,
    standardError: clusters.length < FEWEST_CLUSTERS ? undefined : Math.sqrt(variance),
    clusters: clusters.length,
    rows: observations.length,
  };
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
  const { mean: score, standardError, clusters, rows } = clusteredMean(observations);
  if (standardError === undefined) return { score, low: null, high: null, rows };
  const half = tQuantile(0.975, clusters - 1) * standardError;
  const low = Math.min(score - half, score * (1 - unseenShare(rows)), 1 - unseenShare(clusters));
  const high = Math.max(score + half, score + (1 - score) * unseenShare(rows), unseenShare(clusters));
  return { score, low: Math.max(0, low), high: Math.min(1, high), rows };
}
