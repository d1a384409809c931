// The gate against a baseline, as a policy. It asks a growing share of the baseline's rows, and stops at the first drop
// that it finds. An axis is asked no further once its rows rule out a drop that would matter.
import { type Entry, entriesOf } from '../../analysis/entries.js';
import { gate } from '../../analysis/gate/gate.js';
import type { GateOptions } from '../../analysis/gate/gate-options.js';
import type { Finding } from '../../analysis/gate/verdict.js';
import type { Result } from '../../analysis/read/result.js';
import type { RowFacts } from '../../analysis/read/row-facts.js';
import type { StopReason } from '../../analysis/read/stop.js';
import { groupBy, maxOf, sum } from '../../core/groups.js';
import { shuffled, stream } from '../../core/random.js';
import type { Suite } from '../../core/suite.js';
import { type Next, withStop } from './questions.js';

export interface Comparison {
  /** The rows that the config and the baseline share, from `inSeededOrder`. */
  rows: readonly RowFacts[];
  baseline: readonly Entry[];
  options: GateOptions;
  /** The drop to rule out, on top of the tolerance. */
  detect: number;
  suites: readonly Suite[];
}

export const DEFAULT_DETECT = 0.15;

const FIRST_SHARE = 0.25;
/** The shares of an axis's rows at which the gate looks. */
const SHARES = [FIRST_SHARE, 0.5, 1];
/** An axis that then seems to have dropped has each row asked this many times in all. */
const REPEATS = 3;
/**
 * The looks are those shares, and two more. When one axis goes on to half ahead of the others, its suite is seen at
 * about 0.35. The last look is after the repeats. They take chance out of this run and not out of the baseline, so they
 * add only about half as much evidence again.
 */
export const COMPARISON_LOOKS = [0.25, 0.35, 0.5, 1, 1.5];

/** Any first part of this order has about the same share of each task and load. */
export function inSeededOrder(rows: readonly RowFacts[]): RowFacts[] {
  const sorted = rows.toSorted((a, b) => (a.key < b.key ? -1 : 1));
  const placed = [...groupBy(sorted, ({ task, load }) => `${task} ${load}`)].flatMap(([level, ofLevel]) => {
    const random = stream('running gate', level);
    return shuffled(random, ofLevel).map((row, rank) => ({ row, place: (rank + random()) / ofLevel.length }));
  });
  return placed.sort((a, b) => a.place - b.place).map(({ row }) => row);
}

const axisOf = ({ suite, axis }: RowFacts): string => `${suite} ${axis}`;

/** The reason that each row stores, for a run that stopped for `why`. An axis that was asked in full says so. */
export function reasonsByRow(
  { rows }: Comparison,
  results: readonly Result[],
  why: StopReason,
): (row: RowFacts) => StopReason {
  const asked = new Set(results.map(({ row }) => row.key));
  const unfinished = new Set(rows.filter(({ key }) => !asked.has(key)).map(axisOf));
  return (row) => (why === 'verdict' && !unfinished.has(axisOf(row)) ? 'rows' : why);
}

/** One axis's next rows. `findings` are those on it and on its suite. */
function nextRows(
  rows: readonly RowFacts[],
  results: readonly Result[],
  findings: readonly Finding[],
  detect: number,
): RowFacts[] {
  if (findings.length > 0 && findings.every(({ kind }) => kind === 'drop ruled out')) return [];
  const calls = groupBy(results, ({ row }) => row.key);
  for (const share of SHARES) {
    const unasked = rows.slice(0, Math.ceil(share * rows.length)).filter(({ key }) => !calls.has(key));
    if (unasked.length > 0) return unasked;
  }
  const seemsDown = findings.some(
    (finding) => finding.kind === 'unsettled change' && finding.drop > finding.bound - detect / 3,
  );
  const isRepeated = [
    ...groupBy(results, ({ row, provider, prompt, column }) => `${row.key} ${provider} ${prompt} ${column}`).values(),
  ].some(({ length }) => length > 1);
  return seemsDown && !isRepeated ? Array.from({ length: REPEATS - 1 }, () => rows).flat() : [];
}

/** These mean only that more rows are needed. Any other doubt, such as a failed call, would outlast them. */
const WANTS_ROWS: readonly Finding['kind'][] = ['unsettled change', 'few clusters'];

/** For all providers together, since a false alarm on any of them is one for the whole gate. */
export function runningGate(comparison: Comparison, results: readonly Result[]): Next<RowFacts> {
  const { rows, baseline, options, detect, suites } = comparison;
  // One row shows whether the providers answer, and are those of the baseline.
  if (results.length === 0) return rows.slice(0, 1);
  const entries = entriesOf(withStop(results, { goal: 'comparison', why: 'verdict', looks: COMPARISON_LOOKS, detect }));
  const { findings } = gate(entries, baseline, { ...options, allowCached: true, allowPartial: true }, suites);
  if (findings.some(({ status, kind }) => status === 'unjudged' && !WANTS_ROWS.includes(kind))) return 'errors';
  if (findings.some(({ status }) => status === 'fail')) return 'verdict';

  const byAxis = groupBy(results, ({ row }) => axisOf(row));
  const axes = [...groupBy(rows, axisOf)].map(([name, ofAxis]) => {
    const { suite, axis } = ofAxis[0] as RowFacts;
    const parts = [suite, axis, `${suite}_${axis}`];
    const own = findings.filter(
      (finding) => 'part' in finding && parts.includes(finding.part) && finding.kind !== 'in one run',
    );
    const excess = maxOf(own, (finding) =>
      finding.kind === 'unsettled change' && finding.part !== suite ? finding.drop - finding.bound : 0,
    );
    const firstRows = Math.ceil(FIRST_SHARE * ofAxis.length);
    return { next: nextRows(ofAxis, byAxis.get(name) ?? [], own, detect), excess, firstRows };
  });
  // After the first look, the axis that seems to have dropped most goes on alone, since its drop would end the run.
  const isFirstLook = new Set(results.map(({ row }) => row.key)).size === sum(axes, ({ firstRows }) => firstRows);
  const [worst] = axes.filter(({ excess }) => excess > 0).sort((a, b) => b.excess - a.excess);
  const next = worst && isFirstLook ? worst.next : axes.flatMap((axis) => axis.next);
  return next.length > 0 ? next : 'verdict';
}
