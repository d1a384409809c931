// Scores from run to run. Nothing is pooled, and each run is tested against the one before it.
import { basename } from 'node:path';
import { groupBy } from '../core/groups.js';
import type { Suite } from '../core/suite.js';
import type { Estimate } from '../stats/estimate.js';
import { type Difference, holm, pAbove, paired, SIGNIFICANCE } from '../stats/paired.js';
import { type About, aboutOf } from './about.js';
import { cutOffFall, formatCutOffFall } from './cut-off-falls.js';
import { type Entry, entriesOf, rowPairs, suiteRows } from './entries.js';
import { missingFrom } from './missing-rows.js';
import { outlinesOf } from './outline.js';
import { scoresOf } from './profile.js';
import { publicEntries, publicNames } from './public.js';
import type { Result } from './read/result.js';
import { isAdaptive } from './read/row-facts.js';

export interface HistoryPoint extends Estimate {
  /** The index of its run in `runs`. */
  run: number;
  /** This score minus that of the latest earlier run that has one, on the rows that they share. */
  change: Difference | null;
  /** Set where the paired test finds the change significant. */
  mark: 'fell' | 'rose' | null;
  /** Set where the score is down because more replies were cut off, in a sentence that says so. */
  cutOff: string | null;
  /** Why the score may not compare with its neighbours. */
  caution: string | null;
}

export interface Series {
  label: string;
  simulated: boolean;
  suite: string;
  /** Null for the suite as a whole. */
  axis: string | null;
  points: HistoryPoint[];
}

export interface History {
  version: 1;
  protocol: string;
  about: About;
  runs: { name: string; date: string | null }[];
  history: Series[];
}

export interface RunFile {
  path: string;
  results: readonly Result[];
}

interface Step {
  entry: Entry;
  point: HistoryPoint;
  p: number;
}

const dateOf = ({ results }: RunFile): string | undefined => results[0]?.origin?.date;

function stepOf(
  entry: Entry,
  before: Entry | undefined,
  { suite, axis }: Pick<Series, 'suite' | 'axis'>,
  suites: readonly Suite[],
): Omit<HistoryPoint, keyof Estimate | 'run'> & { p: number } {
  const isIn = ({ row }: { row: Result['row'] }): boolean =>
    row.suite === suite && (axis ?? row.axis) === row.axis && !isAdaptive(row);
  const [rows, earlier] = [entry, before].map((each) => suiteRows(each?.rows.filter(isIn) ?? [], suite));
  const isAlike = before && rows?.[0]?.row.protocol === earlier?.[0]?.row.protocol;
  const pairs = isAlike ? suiteRows(rowPairs(entry, before).filter(isIn), suite) : [];
  const falls = pairs.map((pair) => ({ ...pair, first: pair.second, second: pair.first, value: -pair.value }));
  const cutOff = cutOffFall(falls);
  const cautions = [
    missingFrom(entry.run.results, suites).length > 0 && 'an unfinished run',
    entry.results.some((each) => isIn(each) && !each.grade) && 'some calls failed',
    before &&
      pairs.length < Math.max(rows?.length ?? 0, earlier?.length ?? 0) &&
      (pairs.length > 0 ? 'not all the same rows' : 'no shared rows'),
  ];
  return {
    change: pairs.length > 0 ? paired(pairs) : null,
    mark: null,
    cutOff: cutOff ? formatCutOffFall(cutOff) : null,
    caution: cautions.filter(Boolean).join('; ') || null,
    p: pairs.length > 0 ? Math.min(1, 2 * pAbove(pairs, 0), 2 * pAbove(falls, 0)) : 1,
  };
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

/** Runs are put in order of their dates if all have one, and are otherwise taken as given. */
export function buildHistory(files: readonly RunFile[], suites: readonly Suite[], isPublic = false): History {
  const ordered = files.every(dateOf)
    ? files.toSorted((a, b) => Date.parse(dateOf(a) as string) - Date.parse(dateOf(b) as string))
    : files;
  const names = publicNames();
  const series = new Map<string, Series & { last?: Entry }>();
  const steps: Step[] = [];
  for (const [run, { results }] of ordered.entries()) {
    const entries = isPublic ? publicEntries(results, names) : entriesOf(results);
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
          const key = JSON.stringify([entry.label.replace(entry.run.label, () => entry.run.key), suite, axis]);
          const soFar = series.get(key) ?? { label: entry.label, simulated: entry.simulated, suite, axis, points: [] };
          const { p, ...step } = stepOf(entry, soFar.last, soFar, suites);
          const point = { run, ...estimate, ...step };
          steps.push({ entry, point, p });
          series.set(key, { ...soFar, points: [...soFar.points, point], last: entry });
        }
      }
    }
  }
  mark(steps);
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
    history: [...groupBy(series.values(), ({ label }) => label).values()]
      .flat()
      .map(({ last: _last, ...each }) => each),
  };
}
