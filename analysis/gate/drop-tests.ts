// The paired tests of one entry against its earlier run on one suite: the suite as a whole, and each of its axes.

import { groupBy, mean, sum } from '../../core/groups.js';
import { levelAtEachLook, repeatedP } from '../../stats/looks.js';
import { detectableDrop, pAbove, pBelow, SIGNIFICANCE } from '../../stats/paired.js';
import { FEWEST_CLUSTERS, stratifiedMean } from '../../stats/stratified.js';
import { cutOffFall } from '../cut-off-falls.js';
import { type Entry, type RowPair, rowPairs, type ScoredRow, suiteRows } from '../entries.js';
import type { SuiteOutline } from '../outline.js';
import { stopOf } from '../read/stop.js';
import type { Fall, Finding, PendingTest, Status } from './verdict.js';

/** How many answers had each slip, or each cause of no answer. A row's repeats count as one. */
function faultCounts(rows: readonly ScoredRow[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { repeats } of rows) {
    for (const { cause, slip = cause } of repeats.flatMap(({ grade }) => grade?.queries ?? []))
      if (slip) counts.set(slip, (counts.get(slip) ?? 0) + 1 / repeats.length);
  }
  return counts;
}

function fallOf(pairs: readonly RowPair[]): Fall {
  const tasks = [...groupBy(pairs, ({ task }) => task)]
    .map(([task, ofTask]) => ({ task, drop: mean(ofTask, ({ value }) => value) }))
    .filter(({ drop }) => drop > 0)
    .sort((a, b) => b.drop - a.drop);
  const before = faultCounts(pairs.map(({ first }) => first));
  const slips = [...faultCounts(pairs.map(({ second }) => second))]
    .map(([slip, count]) => ({ slip, from: Math.round(before.get(slip) ?? 0), to: Math.round(count) }))
    .filter(({ from, to }) => to > from)
    .sort((a, b) => b.to - b.from - (a.to - a.from));
  return { cutOff: cutOffFall(pairs), tasks, slips };
}

/** `ifTooFew` is the status of a part whose rows form too few clusters to test. */
function dropTest(
  entry: Entry,
  part: string,
  pairs: readonly RowPair[],
  tolerance: number,
  ifTooFew: Status,
): PendingTest | Finding {
  const spread = stratifiedMean(pairs);
  const { mean: drop, standardError, rows, clusters } = spread;
  if (standardError === undefined)
    return { status: ifTooFew, kind: 'few clusters', entry, part, clusters, needed: FEWEST_CLUSTERS };
  const asked = pairs.map(({ second }) => second);
  const { looks = [], detect } = stopOf(asked) ?? {};
  return {
    p: repeatedP(pAbove(pairs, tolerance), looks),
    finding: ({ p, fell, tests, anyFell }) => {
      const change = { kind: 'score change', entry, part, drop, p } as const;
      if (fell) return { ...change, status: 'fail', fall: fallOf(pairs) };
      const power = { rows, detectable: tolerance + detectableDrop(spread, tests) };
      if (detect === undefined) return { ...change, status: 'pass', power };

      // A run that stopped early has passed only what it has ruled out. One that asked every row is judged as a whole
      // run is, unless its rows point to the very drop that it was to rule out.
      const facts = { entry, part, drop, bound: tolerance + detect };
      if (pBelow(spread, facts.bound) < levelAtEachLook(SIGNIFICANCE, looks))
        return { ...facts, status: 'pass', kind: 'drop ruled out', rows };
      const hasAllRows = asked.every(({ row }) => row.stop?.why === 'rows');
      const pointsToDrop = drop >= facts.bound && pAbove(pairs, tolerance) < SIGNIFICANCE;
      if (hasAllRows && !pointsToDrop) return { ...change, status: 'pass', power };
      return { ...facts, status: anyFell ? 'note' : 'unjudged', kind: 'unsettled change', hasAllRows };
    },
  };
}

export function dropTests(
  old: Entry,
  entry: Entry,
  { name: suite, axes }: SuiteOutline,
  tolerance: number,
): (PendingTest | Finding)[] {
  const all = rowPairs(old, entry).filter(({ row }) => row.suite === suite);
  const pairs = suiteRows(all, suite);
  if (pairs.length === 0) return [{ status: 'unjudged', kind: 'no shared rows', entry, suite }];
  const whole = dropTest(entry, suite, pairs, tolerance, 'unjudged');
  const byAxis = groupBy(all, ({ row }) => row.axis);
  const lost = axes
    .filter(({ name }) => !byAxis.has(name) && old.rows.some(({ row }) => row.suite === suite && row.axis === name))
    .map(({ name }): Finding => ({ status: 'note', kind: 'in one run', entry, part: name }));
  // With only one axis, its test would repeat the suite's.
  if ('status' in whole || byAxis.size === 1) return [whole, ...lost];
  const ofAxes = axes.flatMap(({ name }) => {
    const onAxis = suiteRows(byAxis.get(name) ?? [], suite);
    return onAxis.length > 0 ? dropTest(entry, name, onAxis, tolerance, 'note') : [];
  });
  return [whole, ...ofAxes, ...lost];
}

/**
 * With no earlier run, notes the smallest drop that a comparison with an independent run of equal variance could
 * detect.
 */
export function powerNotes(entries: readonly Entry[], outlines: readonly SuiteOutline[], tolerance: number): Finding[] {
  const scored = entries
    .flatMap((entry) => outlines.map(({ name: suite }) => ({ entry, suite, rows: suiteRows(entry.rows, suite) })))
    .filter(({ rows }) => rows.length > 0);
  const tests = sum(scored, ({ rows }) => {
    const axes = new Set(rows.map(({ row }) => row.axis)).size;
    return axes > 1 ? 1 + axes : 1;
  });
  return scored.map(({ entry, suite, rows }) => {
    const { standardError, ...spread } = stratifiedMean(rows);
    const drop = detectableDrop({ ...spread, standardError: standardError && Math.SQRT2 * standardError }, tests);
    return { status: 'note', kind: 'power', entry, suite, power: { rows: rows.length, detectable: tolerance + drop } };
  });
}
