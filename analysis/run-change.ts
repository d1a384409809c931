// How one score changed from one run to the next, and whether that was a change in attention at all.
import { mean } from '../core/groups.js';
import type { Suite } from '../core/suite.js';
import { type Difference, pAbove, paired } from '../stats/paired.js';
import { cutOffFall, formatCutOffFall } from './cut-off-falls.js';
import { type Entry, type RowPair, rowPairs, suiteRows } from './entries.js';
import { missingFrom } from './missing-rows.js';
import { isAdaptive, isBaseline, isOwnTest, type RowFacts } from './read/row-facts.js';

export interface RunChange {
  /** This score minus that of the latest earlier run that has one, on the rows that they share. */
  change: Difference | null;
  /**
   * What accounts for most of that change, if not attention: replies that were `cut off` in the lower run, or a user's
   * tests that changed as much with `no load`.
   */
  cause: 'cut off' | 'no load' | null;
  /** Set where the score is down because more replies were cut off, in a sentence that says so. */
  cutOff: string | null;
  /** The rows that only this run asked, and those that only the earlier one did. A changed test counts as both. */
  newRows: number;
  lostRows: number;
  /** Why the score may not compare with its neighbours. */
  caution: string | null;
}

/** Load can be blamed only for the part of a change that is not there without it. */
function isThereUnloaded(pairs: readonly RowPair[]): boolean {
  const changeOn = (some: readonly RowPair[]): number => mean(some, ({ value }) => value);
  const unloaded = pairs.filter(({ row }) => isOwnTest(row) && isBaseline(row));
  const loaded = pairs.filter(({ row }) => !isBaseline(row));
  return unloaded.length > 0 && changeOn(unloaded) / changeOn(loaded.length > 0 ? loaded : pairs) > 0.5;
}

/** `p` is the two-sided p-value of the change. */
export function runChange(
  entry: Entry,
  before: Entry | undefined,
  { suite, axis }: { suite: string; axis: string | null },
  suites: readonly Suite[],
): RunChange & { p: number } {
  const isIn = ({ row }: { row: RowFacts }): boolean =>
    row.suite === suite && (axis ?? row.axis) === row.axis && !isAdaptive(row);
  const [rows = [], earlier = []] = [entry, before].map((each) => suiteRows(each?.rows.filter(isIn) ?? [], suite));
  const isAlike = before && rows[0]?.row.protocol === earlier[0]?.row.protocol;
  const rises = isAlike ? suiteRows(rowPairs(entry, before).filter(isIn), suite) : [];
  const falls = rises.map((pair) => ({ ...pair, first: pair.second, second: pair.first, value: -pair.value }));
  const cutOff = cutOffFall(falls);
  const cautions = [
    missingFrom(entry.run.results, suites).length > 0 && 'an unfinished run',
    entry.results.some((each) => isIn(each) && !each.grade) && 'some calls failed',
    before &&
      rises.length < Math.max(rows.length, earlier.length) &&
      (rises.length > 0 ? 'not all the same rows' : 'no shared rows'),
  ];
  const [asked, askedBefore] = [entry, before ?? entry].map(
    ({ results }) => new Set(suiteRows(results.filter(isIn), suite).map(({ row }) => row.key)),
  ) as [Set<string>, Set<string>];
  const onlyIn = (keys: Set<string>, other: Set<string>): number => [...keys].filter((key) => !other.has(key)).length;
  return {
    change: rises.length > 0 ? paired(rises) : null,
    cause: cutOff || cutOffFall(rises) ? 'cut off' : isThereUnloaded(rises) ? 'no load' : null,
    cutOff: cutOff ? formatCutOffFall(cutOff) : null,
    newRows: onlyIn(asked, askedBefore),
    lostRows: onlyIn(askedBefore, asked),
    caution: cautions.filter(Boolean).join('; ') || null,
    p: rises.length > 0 ? Math.min(1, 2 * pAbove(rises, 0), 2 * pAbove(falls, 0)) : 1,
  };
}
