// Each `metric` of a user's assertions has figures of its own. They are those of the same run, graded by that metric alone.
import { groupBy } from '../core/groups.js';
import { type Estimate, estimate } from '../stats/estimate.js';
import { type Entry, scoredRow } from './entries.js';
import { type LoadCurve, loadCurve } from './load-curve.js';
import { type LoadLimits, loadLimits } from './load-limits.js';
import type { SuiteOutline } from './outline.js';
import type { Result } from './read/result.js';
import { isOwnTest } from './read/row-facts.js';

/** Its score is the share of rows that pass it. Its curves and limits are by axis. */
export interface MetricFigures extends Estimate {
  curves: Record<string, LoadCurve>;
  limits: Record<string, LoadLimits>;
}

export const metricsOf = (outlines: readonly SuiteOutline[]): string[] =>
  outlines.flatMap(({ ownTests, parts }) => (ownTests ? parts.map(({ name }) => name) : []));

function gradedBy(metric: string, result: Result): Result {
  const query = result.grade?.queries[0];
  if (!query) return result;
  // A reply that was cut off, or that could not be read, fails every metric.
  const isLost = query.cause === 'truncated' || query.cause === 'unreadable';
  const score = isLost ? 0 : (result.grade?.parts?.[metric] ?? 0);
  const tier = score === 1 ? 'EXACT' : query.cause ? query.tier : 'WRONG';
  return {
    ...result,
    grade: { score, spanValue: score, queries: [{ ...query, tier, cause: score === 1 ? undefined : query.cause }] },
  };
}

/** An entry with only the tests that have the metric, and their failed calls too. */
export function entryByMetric(entry: Entry, metric: string): Entry {
  const having = entry.results.filter(({ row, grade }) => isOwnTest(row) && grade?.parts?.[metric] !== undefined);
  const tests = new Set(having.map(({ row }) => row.cluster));
  const results = entry.results.filter(({ row }) => tests.has(row.cluster)).map((result) => gradedBy(metric, result));
  const graded = results.filter(({ grade }) => grade);
  return { ...entry, results, rows: [...groupBy(graded, ({ row }) => row.key).values()].map(scoredRow) };
}

export function metricFigures(entry: Entry, outlines: readonly SuiteOutline[]): Record<string, MetricFigures> {
  const figures = metricsOf(outlines).flatMap((metric) => {
    const { results, rows } = entryByMetric(entry, metric);
    if (rows.length === 0) return [];
    const byAxis = <T>(figure: (calls: Result[]) => T): Record<string, T> =>
      Object.fromEntries([...groupBy(results, ({ row }) => row.axis)].map(([axis, calls]) => [axis, figure(calls)]));
    const curves = byAxis((calls) =>
      loadCurve(
        calls.filter(({ outcome }) => outcome !== 'error'),
        0,
      ),
    );
    return [[metric, { ...estimate(rows), curves, limits: byAxis((calls) => loadLimits(calls).limits) }] as const];
  });
  return Object.fromEntries(figures);
}
