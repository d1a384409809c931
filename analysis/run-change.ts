// How one score changed from one run to the next, and whether that was a change in attention at all.

import { mean } from '../core/groups.js';
import type { Suite } from '../core/suite.js';
import { type Difference, pAbove, paired } from '../stats/paired.js';
import { cutOffFall, formatCutOffFall } from './cut-off-falls.js';
import { type Entry, type RowPair, rowPairs, suiteRows } from './entries.js';
import { breaksWithin, loadLimits } from './load-limits.js';
import { missingFrom } from './missing-rows.js';
import { passed } from './own-tests.js';
import type { Result } from './read/result.js';
import { isAdaptive, isBaseline, isOwnTest, type RowFacts } from './read/row-facts.js';
import { stopOf } from './read/stop.js';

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
  const [asked = [], askedBefore = []] = [entry, before ?? entry].map(({ results }) =>
    suiteRows(results.filter(isIn), suite).map(({ row }) => row),
  );
  // A run that stops early chooses its own loads and draws, so only its tests can be said to have changed.
  const isChosen = [...asked, ...askedBefore].some((row) => isOwnTest(row) && row.stop);
  const identityOf = (row: RowFacts): string => (isChosen ? row.cluster : row.key);
  const onlyIn = (some: readonly RowFacts[], others: readonly RowFacts[]): number => {
    const known = new Set(others.map(identityOf));
    return new Set(some.filter((row) => !known.has(identityOf(row))).map(({ key }) => key)).size;
  };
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

/**
 * How the limit on one axis moved, if either run searched for it. Two searches share mostly light rows, which both pass,
 * so the paired test would miss even a large fall. It has moved if one run broke at a load that the other held.
 */
export function limitMove(
  earlier: readonly Result[],
  now: readonly Result[],
): { mark: 'fell' | 'rose'; cause: 'cut off' | null } | undefined {
  if (earlier.length === 0 || now.length === 0) return undefined;
  if (![earlier, now].some((calls) => stopOf(calls)?.goal === 'limit')) return undefined;
  const before = loadLimits(earlier).limits;
  const after = loadLimits(now).limits;
  const lower = breaksWithin(after, before) ? now : breaksWithin(before, after) ? earlier : undefined;
  if (!lower) return undefined;
  const failures = lower.filter((call) => call.grade && !isBaseline(call.row) && !passed(call));
  const isCutOff = 2 * failures.filter(({ outcome }) => outcome === 'cut off').length > failures.length;
  return { mark: lower === now ? 'fell' : 'rose', cause: isCutOff ? 'cut off' : null };
}
