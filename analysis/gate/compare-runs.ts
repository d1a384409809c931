// Pairs each provider of an earlier run with its successor in this one, and tests every drop together.

import { holm, SIGNIFICANCE } from '../../stats/paired.js';
import { byProvider, type Entry, type ProviderRun } from '../entries.js';
import type { SuiteOutline } from '../outline.js';
import { isAdaptive, type RowFacts } from '../read/row-facts.js';
import { stopOf } from '../read/stop.js';
import { dropTests } from './drop-tests.js';
import { limitChanges } from './limit-gate.js';
import { spanTests } from './span-gate.js';
import type { Finding, PendingTest } from './verdict.js';

/**
 * The entries of this run that match an earlier one. The same provider and prompt is tried first, and then the same
 * label, so that a changed model or prompt is still compared with its earlier version.
 */
function successors({ run: old }: Entry, entries: readonly Entry[]): Entry[] {
  const matches: ((run: ProviderRun) => boolean)[] = [
    (run) => run.results[0]?.provider === old.results[0]?.provider && run.promptId === old.promptId,
    (run) => run.key === old.key,
    (run) => run.provider === old.provider && run.promptId === old.promptId,
  ];
  return matches.map((match) => entries.filter(({ run }) => match(run))).find(({ length }) => length > 0) ?? [];
}

/** Compares one provider on one suite. It has several entries when its rows were made with different options. */
function compareSuite(
  olds: readonly Entry[],
  news: readonly Entry[],
  outline: SuiteOutline,
  tolerance: number,
): (PendingTest | Finding)[] {
  const { name: suite } = outline;
  const rowOf = ({ results }: Entry): RowFacts | undefined => results.find(({ row }) => row.suite === suite)?.row;
  const hasFixedRows = ({ results }: Entry): boolean =>
    results.some(({ row }) => row.suite === suite && !isAdaptive(row));
  const inOneRun = (entry: Entry): Finding => ({ status: 'note', kind: 'in one run', entry, part: suite });
  const before = olds.filter(rowOf);
  const after = news.filter(rowOf);
  const [old] = before;
  const [entry] = after;
  if (!old || !entry) return old || entry ? [inOneRun(entry ?? (news[0] as Entry))] : [];

  const protocols = { now: rowOf(entry)?.protocol ?? '', earlier: rowOf(old)?.protocol ?? '' };
  if (protocols.now !== protocols.earlier)
    return [{ status: 'unjudged', kind: 'two protocols', entry, suite, ...protocols }];
  const pairs = after.flatMap((now) =>
    before.filter((each) => rowOf(each)?.variant === rowOf(now)?.variant).map((earlier) => ({ earlier, now })),
  );
  if (pairs.length === 0) return [{ status: 'unjudged', kind: 'no shared rows', entry, suite }];
  const unpaired = [...before, ...after].filter(
    (each) => !pairs.some(({ earlier, now }) => each === earlier || each === now),
  );
  return [
    ...unpaired.map(inOneRun),
    ...pairs.flatMap(({ earlier, now }) => [
      ...(hasFixedRows(earlier) && hasFixedRows(now) ? dropTests(earlier, now, outline, tolerance) : []),
      ...limitChanges(earlier, now, outline),
      ...spanTests(earlier, now, outline, tolerance),
    ]),
  ];
}

function compareProvider(
  olds: readonly Entry[],
  entries: readonly Entry[],
  outlines: readonly SuiteOutline[],
  tolerance: number,
): (PendingTest | Finding)[] {
  const entry = olds[0] as Entry;
  const news = successors(entry, entries);
  if (news.length === 0) return [{ status: 'unjudged', kind: 'provider gone', entry, present: entries }];
  const outcomes = outlines.flatMap((outline) => compareSuite(olds, news, outline, tolerance));
  const onlyNotes = outcomes.every((outcome) => 'status' in outcome && outcome.status === 'note');
  return onlyNotes ? [{ status: 'unjudged', kind: 'no shared rows', entry }] : outcomes;
}

/** Holm's method holds the chance of any false alarm, over all providers, suites and axes, to 5%. */
export function compareRuns(
  entries: readonly Entry[],
  older: readonly Entry[],
  outlines: readonly SuiteOutline[],
  tolerance: number,
): Finding[] {
  const outcomes = byProvider(older).flatMap((olds) => compareProvider(olds, entries, outlines, tolerance));
  const newcomers = entries.filter((entry) => !older.some((old) => successors(old, entries).includes(entry)));
  const tests = outcomes.filter((outcome) => 'finding' in outcome);
  const adjusted = holm(tests.map(({ p }) => p));
  const anyFell = adjusted.some((p) => p < SIGNIFICANCE);
  // A run that stopped at its first drop had no need to gather enough rows on its other parts.
  const isExcused = (finding: Finding): boolean =>
    anyFell && finding.kind === 'few clusters' && stopOf(finding.entry.results)?.goal === 'comparison';
  return [
    ...outcomes.filter((outcome) => 'status' in outcome).filter((finding) => !isExcused(finding)),
    ...newcomers.map((entry): Finding => ({ status: 'note', kind: 'provider new', entry })),
    ...adjusted.map((p, at) =>
      (tests[at] as PendingTest).finding({ p, fell: p < SIGNIFICANCE, tests: tests.length, anyFell }),
    ),
  ];
}
