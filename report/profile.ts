import { NAMED_TASKS } from '../generators/standard.js';
import { AXES, type Axis, SUITES, type Suite } from '../generators/task.js';
import { type Entry, type ScoredRow, suiteRows } from './entries.js';
import { MISSES_SHOWN, worstFirst } from './input/evidence.js';
import type { Evidence } from './input/evidence-text.js';
import { isSearchRow, type Result } from './input/result.js';
import { countIsRight, type LoadCurve, loadCurve } from './load-curve.js';
import { type SearchOutcome, searchOutcome } from './search-outcome.js';
import { type Estimate, estimate } from './stats/estimate.js';
import { groupBy, mean } from './stats/groups.js';
import { type Tally, tally } from './tally.js';

export interface Miss extends Evidence {
  id: string;
  score: number;
}

/** An entry's scores. What it has no rows for is absent. */
export interface Scores {
  suites: Partial<Record<Suite, Estimate>>;
  axes: Partial<Record<Axis, Estimate>>;
  tasks: Record<string, Estimate>;
}

/** Everything that a report knows of one provider under one prompt. */
export interface Profile extends Scores, Tally {
  label: string;
  provider: string;
  prompt: string;
  /** A baseline, not a model. */
  simulated: boolean;
  /** The two halves of the distraction score, each from 0 to 1. */
  parts: Partial<Record<'count' | 'questions', Estimate>>;
  curves: Partial<Record<Axis, LoadCurve>>;
  searches: Partial<Record<Axis, SearchOutcome>>;
  misses: Miss[];
}

const TASK_ORDER = new Map(NAMED_TASKS.map(({ name }, index) => [name, index]));

export function inTaskOrder(tasks: Iterable<string>): string[] {
  const rank = (task: string): number => TASK_ORDER.get(task) ?? TASK_ORDER.size;
  return [...new Set(tasks)].sort((a, b) => rank(a) - rank(b) || a.localeCompare(b, 'en', { numeric: true }));
}

/** A figure for each name that has any items. */
function tabulate<K extends string, T, V>(
  names: readonly K[],
  itemsOf: (name: K) => T[],
  figure: (items: T[]) => V,
): Record<K, V> {
  const filled = names.map((name) => [name, itemsOf(name)] as const).filter(([, items]) => items.length > 0);
  return Object.fromEntries(filled.map(([name, items]) => [name, figure(items)])) as Record<K, V>;
}

export function scoresOf({ rows }: Entry): Scores {
  const byTask = groupBy(rows, ({ task }) => task);
  const onAxis = (axis: Axis): ScoredRow[] => {
    const own = rows.filter(({ row }) => row.axis === axis);
    return own[0] ? suiteRows(own, own[0].row.suite) : [];
  };
  return {
    suites: tabulate(SUITES, (suite) => suiteRows(rows, suite), estimate),
    axes: tabulate(AXES, onAxis, estimate),
    tasks: tabulate(inTaskOrder(byTask.keys()), (task) => byTask.get(task) ?? [], estimate),
  };
}

function worstMisses(results: readonly Result[]): Miss[] {
  return SUITES.flatMap((suite) => {
    const misses = results
      .filter(({ row, grade, evidence }) => evidence && grade?.score !== 1 && row.suite === suite && !isSearchRow(row))
      .sort(worstFirst);
    return misses
      .slice(0, MISSES_SHOWN)
      .flatMap(({ row, grade, evidence }) =>
        grade && evidence ? [{ id: row.id, score: grade.score, ...evidence() }] : [],
      );
  });
}

export function profileOf(entry: Entry): Profile {
  const { label, provider, prompt, simulated, rows, results } = entry;
  const half = (part: 'count' | 'questions'): ScoredRow[] =>
    suiteRows(rows, 'distraction').map((row) => {
      const count = mean(row.repeats, countIsRight);
      return { ...row, value: part === 'count' ? count : 2 * row.value - count };
    });
  const searched = results.filter(({ row }) => isSearchRow(row));
  const fixed = results.filter(({ row }) => !isSearchRow(row));
  return {
    label,
    provider,
    prompt,
    simulated,
    ...scoresOf(entry),
    parts: tabulate(['count', 'questions'], half, estimate),
    curves: tabulate(
      AXES,
      (axis) => fixed.filter(({ row, outcome }) => row.axis === axis && outcome !== 'error'),
      loadCurve,
    ),
    searches: tabulate(AXES, (axis) => searched.filter(({ row }) => row.axis === axis), searchOutcome),
    // A search seeks out the loads that fail, so its calls would distort the mix of a standard run.
    ...tally(fixed.length > 0 ? fixed : results),
    misses: worstMisses(results),
  };
}
