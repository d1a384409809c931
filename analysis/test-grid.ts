// A user's own tests by load: how many calls of each test passed at each load of one axis.

import { ascending, groupBy } from '../core/groups.js';
import { withoutSeed } from '../core/identity.js';
import { inOrder, type Position } from '../core/positions.js';
import { byName } from '../core/text.js';
import { lightestFailure } from './broken-tests.js';
import type { Entry } from './entries.js';
import { passed, positionOf, type TestCalls, unloaded } from './own-tests.js';
import { lightestFirst } from './read/evidence.js';
import type { Explained, ExplainedBreak } from './read/explained.js';
import type { Result } from './read/result.js';
import { isOwnTest } from './read/row-facts.js';

export interface GridCell {
  load: number;
  passed: number;
  /** The calls that have a grade. */
  graded: number;
  /** The calls that failed or overflowed, and so neither pass nor fail. */
  errors: number;
  /** The positions at which a call did not pass. */
  failedAt: Position[];
  /** The call that stands for the cell: one that did not pass, if there is one. */
  call: Result;
}

export interface GridRow {
  test: string;
  /** `no baseline` is a test with no reply at load 0, so that there is nothing to compare it with. */
  state: 'broke' | 'fails as written' | 'no baseline' | 'errors' | 'held';
  /** The lightest load at which it failed, if it broke. */
  brokeAt: number | undefined;
  /** A search does not ask every test at every load. */
  cells: GridCell[];
}

/** One entry on one axis. */
export interface EntryGrid {
  label: string;
  axis: string;
  loads: number[];
  /** Those that broke come first, from the lightest load. */
  rows: GridRow[];
}

const STATES: readonly GridRow['state'][] = ['broke', 'fails as written', 'no baseline', 'errors', 'held'];

function cellOf(atLoad: readonly Result[], firstBreak: Result | undefined): GridCell {
  const calls = atLoad.toSorted(lightestFirst);
  const graded = calls.filter(({ grade }) => grade);
  const failed = graded.filter((call) => !passed(call));
  const call = (failed.find((each) => each === firstBreak) ?? failed[0] ?? graded[0] ?? calls[0]) as Result;
  return {
    load: call.row.load,
    passed: graded.length - failed.length,
    graded: graded.length,
    errors: calls.length - graded.length,
    failedAt: inOrder(failed.map(positionOf)),
    call,
  };
}

function stateOf(calls: TestCalls, firstBreak: Result | undefined): GridRow['state'] {
  const baseline = unloaded(calls);
  if (baseline.length === 0) return 'no baseline';
  if (!baseline.some(passed)) return 'fails as written';
  if (firstBreak) return 'broke';
  return calls.every(({ grade }) => grade) ? 'held' : 'errors';
}

function rowOf(calls: TestCalls): GridRow {
  const firstBreak = lightestFailure(calls);
  return {
    test: calls[0]?.row.sourceTest ?? '',
    state: stateOf(calls, firstBreak),
    brokeAt: firstBreak?.row.load,
    cells: [...groupBy(calls, ({ row }) => row.load).values()].map((atLoad) => cellOf(atLoad, firstBreak)),
  };
}

const inGridOrder = (a: GridRow, b: GridRow): number =>
  STATES.indexOf(a.state) - STATES.indexOf(b.state) || (a.brokeAt ?? 0) - (b.brokeAt ?? 0) || byName(a.test, b.test);

export function testGrids(entries: readonly Entry[]): EntryGrid[] {
  return entries.flatMap(({ label, results }) => {
    const byAxis = groupBy(
      results.filter(({ row }) => isOwnTest(row)),
      ({ row }) => row.axis,
    );
    return [...byAxis]
      .sort(([a], [b]) => byName(a, b))
      .map(([axis, calls]) => ({
        label,
        axis,
        loads: ascending(calls.map(({ row }) => row.load)),
        rows: [...groupBy(calls, ({ row }) => row.cluster).values()].map(rowOf).sort(inGridOrder),
      }));
  });
}

/** What `explain` found of this very row. A culprit is shown for one request only, so it is marked in no other. */
export const explainedBreakOf = (
  explained: Explained | undefined,
  label: string,
  { row }: Result,
): ExplainedBreak | undefined =>
  explained?.breaks.find((each) => each.provider === label && withoutSeed(each.row) === row.key);
