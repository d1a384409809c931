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
import { isOwnTest } from './read/row-facts.js';
import { type RunChange, runChange } from './run-change.js';
import { dateOf, inRunOrder, type RunFile, type RunOrder } from './run-order.js';

export interface HistoryPoint extends Estimate, RunChange {
  /** The index of its run in `runs`. */
  run: number;
  /** Set where the paired test finds the change significant. */
  mark: 'fell' | 'rose' | null;
  /** For a user's own tests on one axis. */
  limits: LoadLimits | null;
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
        point.mark = (point.change as Difference).difference < 0 ? 'fell' : 'rose';
  }
}

/** Follows an entry from run to run, even if its prompt is numbered differently in each. */
const identityOf = ({ label, run }: Entry): string => label.replace(run.label, () => run.key);

function limitsOf({ results }: Entry, { suite, axis }: Series): LoadLimits | null {
  const calls = results.filter(({ row }) => isOwnTest(row) && row.suite === suite && (axis ?? row.axis) === row.axis);
  return new Set(calls.map(({ row }) => row.axis)).size === 1 ? loadLimits(calls).limits : null;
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

function seriesIn(runs: readonly Entry[][], suites: readonly Suite[]): Series[] {
  const series = new Map<string, Series & { last?: Entry }>();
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
          const { p, ...change } = runChange(entry, soFar.last, soFar, suites);
          const point = { run, ...estimate, ...change, mark: null, limits: limitsOf(entry, soFar) };
          steps.push({ entry, point, p });
          series.set(key, { ...soFar, points: [...soFar.points, point], last: entry });
        }
      }
    }
  }
  mark(steps);
  return [...groupBy(series.values(), ({ label }) => label).values()].flat().map(({ last: _last, ...each }) => each);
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
