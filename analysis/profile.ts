import { groupBy, mean } from '../core/groups.js';
import { type Estimate, estimate } from '../stats/estimate.js';
import { type BrokenTest, brokenTests } from './broken-tests.js';
import { byPosition, type PositionScore } from './by-position.js';
import { isLostToCap } from './cut-off-falls.js';
import { type Entry, type ScoredRow, suiteRows } from './entries.js';
import { type LoadCurve, loadCurve } from './load-curve.js';
import { type LimitBasis, type LoadLimits, loadLimits } from './load-limits.js';
import { type MetricFigures, metricFigures } from './metrics.js';
import { type Miss, slipExamples, worstMisses } from './misses.js';
import { axesOf, type SuiteOutline, slipsOf } from './outline.js';
import type { Result } from './read/result.js';
import { isAdaptive, isOwnTest } from './read/row-facts.js';
import { type SearchOutcome, searchOutcome } from './search-outcome.js';
import { type Tally, tally } from './tally.js';

/** An entry's scores by name. What it has no rows for is absent. */
export interface Scores {
  suites: Record<string, Estimate>;
  axes: Record<string, Estimate>;
  tasks: Record<string, Estimate>;
}

/** A profile is everything that a report says of one entry: its scores, curves, limits, call counts and misses. */
export interface Profile extends Scores, Tally {
  label: string;
  provider: string;
  prompt: string;
  /** Whether it is a scripted baseline, and not a model. */
  simulated: boolean;
  /** The parts of a suite's score, each from 0 to 1. */
  parts: Record<string, Estimate>;
  curves: Record<string, LoadCurve>;
  /** For each axis of a user's own tests. */
  limits: Record<string, LoadLimits>;
  limitBasis: Record<string, LimitBasis>;
  /** For each `metric` of their assertions. */
  metrics: Record<string, MetricFigures>;
  searches: Record<string, SearchOutcome>;
  /** Scores by the answer's position: for each axis, and for each suite that has positions on several axes. */
  positions: Record<string, PositionScore[]>;
  misses: Miss[];
  /** By slip. */
  examples: Record<string, Miss[]>;
  /** The user's own tests that pass with no load, and fail with one. */
  broken: BrokenTest[];
}

/** A figure for each name that has any items. */
function tabulate<T, V>(
  names: readonly string[],
  itemsOf: (name: string) => T[],
  figure: (items: T[], name: string) => V,
): Record<string, V> {
  const filled = names.map((name) => [name, itemsOf(name)] as const).filter(([, items]) => items.length > 0);
  return Object.fromEntries(filled.map(([name, items]) => [name, figure(items, name)]));
}

const axisNamesOf = (outlines: readonly SuiteOutline[]): string[] => axesOf(outlines).map(({ name }) => name);

export function scoresOf({ rows }: Entry, outlines: readonly SuiteOutline[]): Scores {
  const byTask = groupBy(rows, ({ task }) => task);
  const onAxis = (axis: string): ScoredRow[] => {
    const rowsOnAxis = rows.filter(({ row }) => row.axis === axis);
    return rowsOnAxis[0] ? suiteRows(rowsOnAxis, rowsOnAxis[0].row.suite) : [];
  };
  return {
    suites: tabulate(
      outlines.map(({ name }) => name),
      (suite) => suiteRows(rows, suite),
      estimate,
    ),
    axes: tabulate(axisNamesOf(outlines), onAxis, estimate),
    tasks: tabulate(
      outlines.flatMap(({ tasks }) => tasks),
      (task) => byTask.get(task) ?? [],
      estimate,
    ),
  };
}

function partScores({ rows }: Entry, outlines: readonly SuiteOutline[]): Record<string, Estimate> {
  const byKey = new Map(
    outlines
      .filter(({ ownTests }) => !ownTests)
      .flatMap(({ name: suite, parts }) =>
        parts.map(({ name, key }) => {
          const graded = suiteRows(rows, suite).filter(({ repeats }) => repeats[0]?.grade?.parts?.[name] !== undefined);
          return [
            key,
            graded.map((row) => ({ ...row, value: mean(row.repeats, ({ grade }) => grade?.parts?.[name] ?? 0) })),
          ];
        }),
      ),
  );
  return tabulate([...byKey.keys()], (key) => byKey.get(key) ?? [], estimate);
}

function positionScores(results: readonly Result[], outlines: readonly SuiteOutline[]): Profile['positions'] {
  const placed = groupBy(
    results.filter(({ grade }) => grade?.queries[0]?.position),
    ({ row }) => row.axis,
  );
  const sets = outlines.flatMap(({ name: suite, axes }) => {
    const byAxis = axes.flatMap(({ name }) =>
      placed.has(name) ? [[name, placed.get(name)] as [string, Result[]]] : [],
    );
    return byAxis.length > 1 ? [[suite, byAxis.flatMap(([, each]) => each)] as const, ...byAxis] : byAxis;
  });
  return Object.fromEntries(
    sets.map(([name, calls]) => [name, byPosition(calls)] as const).filter(([, { length }]) => length > 0),
  );
}

/** Leaves out the rows of a suite on which the cap ended every reply. A score of 0 there would say nothing of the model. */
function withoutUnfinishedSuites(entry: Entry): Entry {
  const bySuite = [...groupBy(entry.rows, ({ row }) => row.suite).values()];
  const lost = bySuite.filter((rows) => rows.every(({ repeats }) => repeats.every(isLostToCap)));
  const suites = new Set(lost.map(([first]) => first?.row.suite));
  return suites.size > 0 ? { ...entry, rows: entry.rows.filter(({ row }) => !suites.has(row.suite)) } : entry;
}

export function profileOf(entry: Entry, outlines: readonly SuiteOutline[]): Profile {
  const { label, provider, prompt, simulated, results } = entry;
  const axes = axisNamesOf(outlines);
  const leastOf = (axis: string): number => axesOf(outlines).find(({ name }) => name === axis)?.least ?? 0;
  const searched = results.filter(({ row }) => isAdaptive(row));
  const fixed = results.filter(({ row }) => !isAdaptive(row));
  const stressed = axes
    .map((axis) => ({ axis, calls: fixed.filter(({ row }) => row.axis === axis && isOwnTest(row)) }))
    .filter(({ calls }) => calls.length > 0)
    .map(({ axis, calls }) => ({ axis, ...loadLimits(calls) }));
  const tests = stressed.flatMap((each) => each.tests);
  const counted = [...fixed.filter(({ row }) => !isOwnTest(row)), ...tests.flat()];
  const scored = withoutUnfinishedSuites(entry);
  return {
    label,
    provider,
    prompt,
    simulated,
    ...scoresOf(scored, outlines),
    parts: partScores(scored, outlines),
    curves: tabulate(
      axes,
      (axis) => fixed.filter(({ row, outcome }) => row.axis === axis && outcome !== 'error'),
      (calls, axis) => loadCurve(calls, leastOf(axis)),
    ),
    limits: Object.fromEntries(stressed.map(({ axis, limits }) => [axis, limits])),
    limitBasis: Object.fromEntries(stressed.map(({ axis, basis }) => [axis, basis])),
    metrics: metricFigures(entry, outlines),
    searches: tabulate(
      axes,
      (axis) => searched.filter(({ row }) => row.axis === axis),
      (calls, axis) => searchOutcome(calls, leastOf(axis)),
    ),
    positions: positionScores(counted, outlines),
    // A search seeks out the loads that fail, so its calls would distort the mix of a standard run.
    ...tally(fixed.length > 0 ? fixed : results, slipsOf(outlines)),
    misses: outlines.flatMap(({ name }) => worstMisses(counted, name)),
    examples: slipExamples(fixed.length > 0 ? fixed : results),
    broken: brokenTests(tests),
  };
}
