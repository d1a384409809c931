import { groupBy, mean, sum } from '../core/groups.js';

/** One row's value. Its task, load and stratum are fixed by design, and its cluster is a random draw. */
export interface Observation {
  task: string;
  load: number;
  stratum: string;
  /** Rows of one cluster come from one draw, so they are not independent. */
  cluster: string;
  value: number;
}

export interface StratifiedMean {
  mean: number;
  /** Undefined with too few clusters. */
  standardError: number | undefined;
  /** The degrees of freedom of the standard error, by Welch and Satterthwaite. */
  freedom: number;
  clusters: number;
  rows: number;
}

interface Weighted extends Observation {
  weight: number;
}

/** With two clusters, the critical value of t is 12.7, and the interval is too wide to be of use. */
export const FEWEST_CLUSTERS = 3;

const clustersIn = (rows: readonly Observation[]): number => new Set(rows.map(({ cluster }) => cluster)).size;

const centerOf = (rows: readonly Weighted[]): number =>
  sum(rows, ({ weight, value }) => weight * value) / sum(rows, ({ weight }) => weight);

/**
 * Groups rows by stratum. A stratum with one cluster has no variance to estimate, so such strata are pooled with each
 * other. If there is only one, it is pooled with the first of the other strata.
 */
function strataOf(rows: readonly Weighted[]): Weighted[][] {
  const strata = [...groupBy(rows, ({ stratum }) => stratum)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, members]) => members);
  const lone = strata.filter((members) => members.every(({ cluster }) => cluster === members[0]?.cluster));
  const [first = [], ...rest] = strata.filter((members) => !lone.includes(members));
  const pooled = lone.length === 1 ? [[...lone.flat(), ...first]] : [lone.flat(), first];
  return [...pooled, ...rest].filter(({ length }) => length > 0);
}

/**
 * One stratum's contribution to the variance. Residuals are taken from the mean of each level (one task at one load). A
 * level with a single cluster would have no residual, so it uses the stratum's mean.
 */
function spreadIn(stratum: readonly Weighted[]): { variance: number; freedom: number } {
  const totals = new Map<string, number>();
  const whole = { center: centerOf(stratum), clusters: clustersIn(stratum) };
  let freedom = 0;
  const levels = [...groupBy(stratum, ({ task }) => task).values()].flatMap((rowsOfTask) => [
    ...groupBy(rowsOfTask, ({ load }) => load).values(),
  ]);
  for (const level of levels) {
    const levelClusters = clustersIn(level);
    const { center, clusters } = levelClusters > 1 ? { center: centerOf(level), clusters: levelClusters } : whole;
    freedom += levelClusters > 1 ? levelClusters - 1 : 1;
    // Bessel's correction: values lie nearer to their sample mean than to the true mean.
    const correction = Math.sqrt(clusters / (clusters - 1));
    for (const { cluster, weight, value } of level)
      totals.set(cluster, (totals.get(cluster) ?? 0) + correction * weight * (value - center));
  }
  return { variance: sum([...totals.values()], (total) => total ** 2), freedom: Math.min(freedom, whole.clusters - 1) };
}

/** The mean of the task means. Its standard error is cluster-robust (Liang and Zeger, 1986), within strata. */
export function stratifiedMean(observations: readonly Observation[]): StratifiedMean {
  const tasks = [...groupBy(observations, ({ task }) => task).values()];
  // Rounded, so that a score of exactly 0.8 is never under a floor of 0.8.
  const center = Math.round(1e12 * mean(tasks, (rows) => mean(rows, ({ value }) => value))) / 1e12;
  const counts = { mean: center, clusters: clustersIn(observations), rows: observations.length };
  if (counts.clusters < FEWEST_CLUSTERS) return { ...counts, standardError: undefined, freedom: 0 };

  const weighted = tasks.flatMap((rows) =>
    rows.map(({ task, load, stratum, cluster, value }) => {
      return { task, load, stratum, cluster, value, weight: 1 / (tasks.length * rows.length) };
    }),
  );
  const spreads = strataOf(weighted).map(spreadIn);
  const variance = sum(spreads, (each) => each.variance);
  // A variance this small is only floating-point error among equal values.
  if (variance < 1e-24) return { ...counts, standardError: 0, freedom: sum(spreads, (each) => each.freedom) };
  const freedom = variance ** 2 / sum(spreads, (each) => each.variance ** 2 / each.freedom);
  return { ...counts, standardError: Math.sqrt(variance), freedom };
}
