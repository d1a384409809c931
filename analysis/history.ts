// Scores from run to run. Nothing is pooled, and each run is tested against the one before it.
import { basename } from 'node:path';
import { groupBy } from '../core/groups.js';
import type { Suite } from '../core/suite.js';
import type { Estimate } from '../stats/estimate.js';
import { type Difference, holm, SIGNIFICANCE } from '../stats/paired.js';
import { type About, aboutOf } from './about.js';
import { type Entry, entriesOf } from './entries.js';
import { errorLines } from './error-lines.js';
import { type LoadLimits, loadLimits } from './load-limits.js';
import { outlinesOf } from './outline.js';
import { scoresOf } from './profile.js';
import { publicEntries, publicNames } from './public.js';
import type { Result } from './read/result.js';
import { isOwnTest } from './read/row-facts.js';
import { limitMove, type RunChange, runChange } from './run-change.js';
import { dateOf, inRunOrder, type RunFile, type RunOrder } from './run-order.js';

export interface HistoryPoint extends Estimate, RunChange {
  /** The index of its run in `runs`. */
  run: number;
  /** Set where the paired test finds the change significant, or where a search finds that the limit has moved. */
  mark: 'fell' | 'rose' | null;
  /** For a user's own tests on one axis. */
  limits: LoadLimits | null;
  /**
   * A run that recovers from a fall with a `cause` can hide a real fall. This is set where it is still significantly
   * below the last `run` before that fall.
   */
  stillDown: { run: number; change: Difference } | null;
}

export interface Series {
  label: string;
  simulated: boolean;
  suite: string;
  /** Null for the suite as a whole. */
  axis: string | null;
  points: HistoryPoint[];
}

/** One entry's failed calls in one run. A score leaves them out, so a series alone would hide them. */
export interface Outage {
  label: string;
  simulated: boolean;
  run: number;
  /** With no `calls`, the entry is in an earlier run and not in this one. */
  calls: number;
  failed: number;
  /** The commonest error. */
  message: string;
}

export interface History {
  version: 1;
  protocol: string;
  about: About;
  runs: { name: string; date: string | null }[];
  order: RunOrder;
  history: Series[];
  outages: Outage[];
}

interface Step {
  entry: Entry;
  point: HistoryPoint;
  p: number;
}

/** Marks the significant changes. As in the gate, the p-values of one entry in one run are Holm-adjusted together. */
function mark(steps: readonly Step[]): void {
  for (const stepsOfEntry of groupBy(
    steps.filter(({ point }) => point.change),
    ({ entry }) => entry,
  ).values()) {
    const pValues = holm(stepsOfEntry.map(({ p }) => p));
    for (const [at, { point }] of stepsOfEntry.entries())
      if ((pValues[at] as number) < SIGNIFICANCE)
        point.mark ??= (point.change as Difference).difference < 0 ? 'fell' : 'rose';
  }
}

/** Follows an entry from run to run, even if its prompt is numbered differently in each. */
const identityOf = ({ label, run }: Entry): string => label.replace(run.label, () => run.key);

/** An entry's calls on a user's own tests, if the series is of one axis. */
function ownCallsOf({ results }: Entry, { suite, axis }: Series): Result[] {
  const calls = results.filter(({ row }) => isOwnTest(row) && row.suite === suite && (axis ?? row.axis) === row.axis);
  return new Set(calls.map(({ row }) => row.axis)).size === 1 ? calls : [];
}

function outagesIn(runs: readonly Entry[][]): Outage[] {
  return runs.flatMap((entries, run) => {
    const present = new Set(entries.map(identityOf));
    const gone = (runs[run - 1] ?? []).filter((entry) => !present.has(identityOf(entry)));
    const failing = entries.flatMap(({ label, simulated, results }) => {
      const errors = results.flatMap(({ grade, error = '' }) => (grade ? [] : error));
      const message = errorLines(errors)[0]?.message ?? '';
      return errors.length > 0 ? { label, simulated, run, calls: results.length, failed: errors.length, message } : [];
    });
    return [
      ...failing,
      ...gone.map(({ label, simulated }) => ({ label, simulated, run, calls: 0, failed: 0, message: '' })),
    ];
  });
}

/** A series so far, with the steps that its next run is compared with. */
interface Followed extends Series {
  last?: Step;
  /** The last step before a fall that has a cause, for as long as that fall lasts. */
  beforeDip?: Step | undefined;
}

function stepTo(entry: Entry, series: Followed, point: Estimate & { run: number }, suites: readonly Suite[]): Step {
  const { last, beforeDip } = series;
  const { p, ...change } = runChange(entry, last?.entry, series, suites);
  const calls = ownCallsOf(entry, series);
  const hasSameTests = change.newRows + change.lostRows === 0;
  const moved = last && hasSameTests ? limitMove(ownCallsOf(last.entry, series), calls) : undefined;
  const isRecovery = change.cause !== null && (change.change?.difference ?? 0) > 0;
  const since = beforeDip && isRecovery ? runChange(entry, beforeDip.entry, series, suites) : undefined;
  const isStillDown = since?.change && since.change.difference < 0 && since.p < SIGNIFICANCE && !since.cause;
  return {
    entry,
    p,
    point: {
      ...point,
      ...change,
      cause: change.cause ?? moved?.cause ?? null,
      mark: moved?.mark ?? null,
      limits: calls.length > 0 ? loadLimits(calls).limits : null,
      stillDown: isStillDown && beforeDip ? { run: beforeDip.point.run, change: since.change as Difference } : null,
    },
  };
}

function extended(series: Followed, step: Step): Followed {
  const { cause, change } = step.point;
  const difference = cause ? (change?.difference ?? 0) : 0;
  const beforeDip = difference < 0 ? (series.beforeDip ?? series.last) : difference > 0 ? undefined : series.beforeDip;
  return { ...series, points: [...series.points, step.point], last: step, beforeDip };
}

function seriesIn(runs: readonly Entry[][], suites: readonly Suite[]): Series[] {
  const series = new Map<string, Followed>();
  const steps: Step[] = [];
  for (const [run, entries] of runs.entries()) {
    const outlines = outlinesOf(
      suites,
      entries.flatMap((entry) => entry.results),
    );
    for (const entry of entries) {
      const scores = scoresOf(entry, outlines);
      for (const { name: suite, axes } of outlines) {
        const scored = axes.map(({ name }) => name).filter((axis) => scores.axes[axis]);
        for (const axis of [null, ...(scored.length > 1 ? scored : [])]) {
          const estimate = axis === null ? scores.suites[suite] : scores.axes[axis];
          if (!estimate) continue;
          const key = JSON.stringify([identityOf(entry), suite, axis]);
          const soFar = series.get(key) ?? { label: entry.label, simulated: entry.simulated, suite, axis, points: [] };
          const step = stepTo(entry, soFar, { run, ...estimate }, suites);
          steps.push(step);
          series.set(key, extended(soFar, step));
        }
      }
    }
  }
  mark(steps);
  return [...groupBy(series.values(), ({ label }) => label).values()]
    .flat()
    .map(({ label, simulated, suite, axis, points }) => ({ label, simulated, suite, axis, points }));
}

export function buildHistory(files: readonly RunFile[], suites: readonly Suite[], isPublic = false): History {
  const { ordered, order } = inRunOrder(files);
  const names = publicNames();
  const runs = ordered.map(({ results }) => (isPublic ? publicEntries(results, names) : entriesOf(results)));
  const about = aboutOf(
    files.flatMap(({ results }) => results),
    isPublic,
  );
  const isTaken = (name: string): boolean => ordered.filter(({ path }) => basename(path) === name).length > 1;
  const nameOf = ({ path }: RunFile, at: number): string =>
    isPublic ? `run ${at + 1}` : isTaken(basename(path)) ? path : basename(path);
  return {
    version: 1,
    protocol: about.options[0]?.protocol ?? '',
    about,
    runs: ordered.map((file, at) => ({ name: nameOf(file, at), date: dateOf(file) ?? null })),
    order,
    history: seriesIn(runs, suites),
    outages: outagesIn(runs),
  };
}
