// The paired tests of one entry on one suite: the suite as a whole, and each of its axes.

import { cutOffAccount } from '../../analysis/cut-off-falls.js';
import { type Entry, type RowPair, rowPairs, type ScoredRow, suiteRows } from '../../analysis/entries.js';
import { type Finding, note, unjudged } from '../../analysis/gate/verdict.js';
import type { SuiteOutline } from '../../analysis/outline.js';
import { groupBy, mean } from '../../core/groups.js';
import { fixed, listed, plural } from '../../core/text.js';
import { detectableDrop, pAbove } from '../../stats/paired.js';
import { FEWEST_CLUSTERS, stratifiedMean } from '../../stats/stratified.js';
import { shownLabel } from '../wording/labels.js';

/** One test of whether something fell. Its verdict waits until all are known. */
export interface DropTest {
  name: string;
  change: string;
  p: number;
  detail(fell: boolean, tests: number): string;
}

const NAMED = 3;

function formatDetectable(rows: number, drop: number): string {
  return drop > 1
    ? `${rows} rows are too few to detect any drop reliably.`
    : `The smallest drop that ${rows} rows could detect is ${fixed(drop, 3)}.`;
}

function tasksThatFell(pairs: readonly RowPair[]): string {
  const drops = [...groupBy(pairs, ({ task }) => task)]
    .map(([task, own]) => ({ task, drop: mean(own, ({ value }) => value) }))
    .filter(({ drop }) => drop > 0)
    .sort((a, b) => b.drop - a.drop);
  const named = drops.slice(0, NAMED).map(({ task, drop }) => `${task} (${fixed(drop, 2)})`);
  return `It fell most on ${listed(named)}.`;
}

/** How many answers had each slip, or each cause of no answer. A row's repeats count as one. */
function faultCounts(rows: readonly ScoredRow[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { repeats } of rows) {
    for (const { cause, slip = cause } of repeats.flatMap(({ grade }) => grade?.queries ?? []))
      if (slip) counts.set(slip, (counts.get(slip) ?? 0) + 1 / repeats.length);
  }
  return counts;
}

function slipsThatRose(pairs: readonly RowPair[]): string {
  const before = faultCounts(pairs.map(({ first }) => first));
  const risen = [...faultCounts(pairs.map(({ second }) => second))]
    .map(([slip, count]) => ({ slip, from: Math.round(before.get(slip) ?? 0), to: Math.round(count) }))
    .filter(({ from, to }) => to > from)
    .sort((a, b) => b.to - b.from - (a.to - a.from));
  const named = risen.slice(0, NAMED).map(({ slip, from, to }) => `${slip} (${from} to ${to})`);
  return named.length > 0 ? ` More answers were ${listed(named)}.` : '';
}

/** Nothing with too few clusters. */
function dropTest(name: string, pairs: readonly RowPair[], tolerance: number): DropTest | undefined {
  const spread = stratifiedMean(pairs);
  const { mean: drop, standardError, rows } = spread;
  if (standardError === undefined) return undefined;
  return {
    name,
    change: drop === 0 ? 'no change' : `${drop > 0 ? 'down' : 'up'} ${fixed(Math.abs(drop), 3)}`,
    p: pAbove(pairs, tolerance),
    detail: (fell, tests) =>
      fell
        ? (cutOffAccount(pairs) ?? tasksThatFell(pairs) + slipsThatRose(pairs))
        : formatDetectable(rows, tolerance + detectableDrop(spread, tests)),
  };
}

function tooFew(name: string, pairs: readonly RowPair[]): string {
  const clusters = plural(stratifiedMean(pairs).clusters, 'cluster');
  return `${name}: the shared rows form ${clusters}, and the test needs ${FEWEST_CLUSTERS}. Raise samples.`;
}

export function dropTests(old: Entry, entry: Entry, outline: SuiteOutline, tolerance: number): (DropTest | Finding)[] {
  const nameOf = (part: string): string => `${shownLabel(entry)}, ${part}`;
  const all = rowPairs(old, entry).filter(({ row }) => row.suite === outline.name);
  const [name, pairs] = [nameOf(outline.name), suiteRows(all, outline.name)];
  if (pairs.length === 0)
    return [unjudged(`${name}: the two runs share no rows. Use the same seed and options in both.`)];
  const whole = dropTest(name, pairs, tolerance);
  if (!whole) return [unjudged(tooFew(name, pairs))];

  const byAxis = groupBy(all, ({ row }) => row.axis);
  const axes = outline.axes.flatMap(({ name: axis }) => {
    const own = suiteRows(byAxis.get(axis) ?? [], outline.name);
    if (own.length === 0) return [];
    return dropTest(nameOf(axis), own, tolerance) ?? note(`${tooFew(nameOf(axis), own)} It was not tested by itself.`);
  });
  // One axis alone is the suite.
  return byAxis.size > 1 ? [whole, ...axes] : [whole];
}

/** With no earlier run, what a comparison with an independent one of the same spread could detect. */
export function powerNotes(entries: readonly Entry[], outlines: readonly SuiteOutline[], tolerance: number): Finding[] {
  const run = entries
    .flatMap((entry) => outlines.map(({ name: suite }) => ({ entry, suite, rows: suiteRows(entry.rows, suite) })))
    .filter(({ rows }) => rows.length > 0);
  const axes = run.map(({ rows }) => new Set(rows.map(({ row }) => row.axis)).size);
  const tests = axes.reduce((total, count) => total + (count > 1 ? 1 + count : 1), 0);
  return run.map(({ entry, suite, rows }) => {
    const { standardError, ...spread } = stratifiedMean(rows);
    const drop = detectableDrop({ ...spread, standardError: standardError && Math.SQRT2 * standardError }, tests);
    return note(`${shownLabel(entry)}, ${suite}: ${formatDetectable(rows.length, tolerance + drop)}`);
  });
}
