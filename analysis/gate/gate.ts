// The gate judges a run against floors, limits and an earlier run. Missing evidence never counts as a pass.
import { groupBy } from '../../core/groups.js';
import type { Suite } from '../../core/suite.js';
import { byProvider, type Entry } from '../entries.js';
import { isUnmarked, missingFrom } from '../missing-rows.js';
import { outlinesOf } from '../outline.js';
import { pickedReruns } from '../picked-reruns.js';
import { isAdaptive } from '../read/row-facts.js';
import { replaysIn } from '../replays.js';
import { compareRuns } from './compare-runs.js';
import { powerNotes } from './drop-tests.js';
import { floorFindings, unknownNames } from './floors.js';
import type { GateOptions } from './gate-options.js';
import type { Finding, Verdict } from './verdict.js';

/** Checks the error rate of each suite separately, or a large suite would hide the errors of a small one. */
function failedCalls(entry: Entry, isEarlier: boolean, limit: number): Finding[] {
  // A search finds its limit by overflowing the context window, so its overflows are not errors.
  const counted = entry.results.filter(({ row, outcome }) => !(isAdaptive(row) && outcome === 'overflow'));
  return [...groupBy(counted, ({ row }) => row.suite)].flatMap(([suite, calls]): Finding[] => {
    const failed = calls.filter(({ grade }) => !grade);
    if (failed.length <= limit * calls.length) return [];
    return [{ status: 'unjudged', kind: 'failed calls', entry, isEarlier, suite, failed, calls: calls.length, limit }];
  });
}

/** A baseline that the output cap has spoiled is so low that a broken run would pass against it. */
function cutOffBaseline(entry: Entry): Finding[] {
  const replied = entry.results.filter(({ row, grade }) => grade && !isAdaptive(row));
  return [...groupBy(replied, ({ row }) => row.suite)].flatMap(([suite, replies]): Finding[] => {
    const cutOff = replies.filter(({ outcome, grade }) => outcome === 'cut off' && grade?.score === 0).length;
    if (2 * cutOff <= replies.length) return [];
    return [{ status: 'unjudged', kind: 'cut-off baseline', entry, suite, cutOff, replies: replies.length }];
  });
}

/** The model behind a name can change unnoticed, so a cached reply is no evidence about this run. */
function oldReplies(entry: Entry, { allowCached }: GateOptions): Finding[] {
  const status = allowCached ? 'note' : 'unjudged';
  const replays = replaysIn(entry.run.results);
  const findings: Finding[] = replays ? [{ status, kind: 'replays', entry, replays }] : [];
  if (entry.run.results.some(({ mayBeCached }) => mayBeCached))
    findings.push({ status, kind: 'hidden replays', entry });
  return findings;
}

function missingRows(
  entry: Entry,
  isEarlier: boolean,
  { allowPartial }: GateOptions,
  suites: readonly Suite[],
): Finding[] {
  const status = allowPartial ? 'note' : 'unjudged';
  const gaps = missingFrom(entry.run.results, suites);
  if (gaps.length === 0 && entry.run.results.some(isUnmarked))
    return [{ status: 'note', kind: 'uncounted rows', entry, isEarlier }];
  return gaps.map((gap) => ({ status, kind: 'missing rows', entry, isEarlier, gap }));
}

/** A run that cannot be judged never passes, and never fails either. */
export function gate(
  entries: readonly Entry[],
  older: readonly Entry[] | undefined,
  options: GateOptions,
  suites: readonly Suite[],
): Verdict {
  const results = [...entries, ...(older ?? [])].flatMap((entry) => entry.results);
  const outlines = outlinesOf(suites, results);
  const unknown = unknownNames(options, outlines);
  if (unknown.length > 0) return { status: 'unjudged', findings: unknown };

  const { min, minSpan, maxDrop, tolerance, maxErrors } = options;
  const completeness = (ofProvider: readonly Entry[], isEarlier: boolean): Finding[] => [
    ...missingRows(ofProvider[0] as Entry, isEarlier, options, suites),
    ...ofProvider.flatMap((entry) => failedCalls(entry, isEarlier, maxErrors)),
  ];
  const findings = byProvider(entries).flatMap((ofProvider) => [
    ...completeness(ofProvider, false),
    ...oldReplies(ofProvider[0] as Entry, options),
    ...floorFindings(ofProvider, options, outlines),
  ]);
  if (older) {
    findings.push(...byProvider(older).flatMap((ofProvider) => completeness(ofProvider, true)));
    findings.push(...older.flatMap(cutOffBaseline));
    for (const [rerun, first] of pickedReruns(results))
      findings.push({ status: 'note', kind: 'picked rerun', rerun, first });
    findings.push(...compareRuns(entries, older, outlines, tolerance));
  } else {
    // That figure is for a later run against this one. Beside a limit on a drop, it would seem to be about that limit.
    if (Object.keys(maxDrop).length === 0) findings.push(...powerNotes(entries, outlines, tolerance));
    if (Object.keys({ ...min, ...minSpan, ...maxDrop }).length === 0)
      findings.push({ status: 'note', kind: 'nothing to judge by' });
  }
  const status = (['unjudged', 'fail'] as const).find((worst) => findings.some((finding) => finding.status === worst));
  return { status: status ?? 'pass', findings };
}
