import { byProvider, type Entry } from '../../analysis/entries.js';
import type { GateOptions } from '../../analysis/gate/gate-options.js';
import { type Finding, note, unjudged, type Verdict } from '../../analysis/gate/verdict.js';
import { overflowCause } from '../../analysis/limit.js';
import { isUnmarked, missingFrom } from '../../analysis/missing-rows.js';
import { outlinesOf } from '../../analysis/outline.js';
import { pickedReruns, pickedWarning } from '../../analysis/picked-reruns.js';
import type { Result } from '../../analysis/read/result.js';
import { isAdaptive, isOwnTest } from '../../analysis/read/row-facts.js';
import { groupBy } from '../../core/groups.js';
import type { Suite } from '../../core/suite.js';
import { plural } from '../../core/text.js';
import { hiddenReplayWarnings, replayWarnings } from '../findings/replays.js';
import { shownLabel } from '../wording/labels.js';
import { compareRuns } from './compare-runs.js';
import { powerNotes } from './drop-tests.js';
import { floorFindings, unknownFloors } from './floors.js';

function errorAdvice(failed: readonly Result[]): string {
  const overflow = failed.find(({ outcome }) => outcome === 'overflow');
  if (overflow) {
    const { cause, advice } = overflowCause(overflow);
    return cause === 'context overflow' ? `Some prompts did not fit the context window. ${advice}.` : `${advice}.`;
  }
  const [{ row, origin, source }] = failed as [Result];
  // An earlier release stored a transform that threw as an error, and a snapshot has no text to tell the two apart.
  if (origin?.isSettled && isOwnTest(row))
    return `${source} is a snapshot, and those calls cannot be rescored by pass or fail. Write it again from a whole run.`;
  return 'Mend what the notes name, and run it again.';
}

/** Suite by suite, or a large one would hide the errors of a small one. */
function errorFindings(entry: Entry, limit: number, which: string): Finding[] {
  // An overflow is how a search finds its limit.
  const counted = entry.results.filter(({ row, outcome }) => !(isAdaptive(row) && outcome === 'overflow'));
  return [...groupBy(counted, ({ row }) => row.suite)].flatMap(([suite, own]) => {
    const failed = own.filter(({ grade }) => !grade);
    if (failed.length <= limit * own.length) return [];
    const calls = `${failed.length} of ${plural(own.length, 'call')} failed${which}`;
    const allowed = `the limit is ${+(100 * limit).toFixed(2)}% (--max-errors)`;
    return unjudged(`${shownLabel(entry)}, ${suite}: ${calls}, and ${allowed}. ${errorAdvice(failed)}`);
  });
}

/** Nobody can see that the model behind a name has changed, so an old reply is no evidence about this run. */
function cacheFindings(entry: Entry, { allowCached }: GateOptions): Finding[] {
  return [...replayWarnings(entry), ...hiddenReplayWarnings(entry)].map((text) =>
    allowCached
      ? note(text)
      : unjudged(`${text} Run it again with --no-cache, or add --allow-cached if nothing has changed since.`),
  );
}

/** A gate passes only what it has seen. */
function missingFindings(
  { run, simulated }: Entry,
  which: string,
  { allowPartial }: GateOptions,
  suites: readonly Suite[],
): Finding[] {
  const lead = `${shownLabel({ label: run.label, simulated })}: ${which}`;
  const missing = missingFrom(run.results, suites).map((gap) =>
    allowPartial
      ? note(`${lead} lacks ${gap}. The rest is judged.`)
      : unjudged(
          `${lead} lacks ${gap}. Finish the run and name all its files, or judge what is there with --allow-partial.`,
        ),
  );
  if (missing.length > 0 || !run.results.some(isUnmarked)) return missing;
  return [
    note(`${lead} is from a release whose rows do not say how many there should be, so it may lack whole tasks.`),
  ];
}

/** Judges a run against floors and an earlier run. A run that cannot be judged never passes. */
export function gate(
  entries: readonly Entry[],
  older: readonly Entry[] | undefined,
  options: GateOptions,
  suites: readonly Suite[],
): Verdict {
  const results = [...entries, ...(older ?? [])].flatMap((entry) => entry.results);
  const outlines = outlinesOf(suites, results);
  const unknown = unknownFloors(options, outlines);
  if (unknown.length > 0) return { status: 'unjudged', findings: unknown };
  const { min, minSpan, maxDrop, tolerance, maxErrors } = options;
  const findings = [
    ...byProvider(entries).flatMap((own) => [
      ...missingFindings(own[0] as Entry, 'the run', options, suites),
      ...own.flatMap((entry) => errorFindings(entry, maxErrors, '')),
      ...cacheFindings(own[0] as Entry, options),
      ...floorFindings(own, options, outlines),
    ]),
    ...byProvider(older ?? []).flatMap((own) => [
      ...missingFindings(own[0] as Entry, 'the earlier run', options, suites),
      ...own.flatMap((old) => errorFindings(old, maxErrors, ' in the earlier run')),
    ]),
    ...(older ? [...pickedReruns(results)].map((files) => note(pickedWarning(...files))) : []),
    ...(older ? compareRuns(entries, older, outlines, tolerance) : powerNotes(entries, outlines, tolerance)),
  ];
  if (!older && Object.keys({ ...min, ...minSpan, ...maxDrop }).length === 0) {
    findings.push(note('With no floor and no earlier run, only errors, missing rows and cached replies were checked.'));
  }
  const status = (['unjudged', 'fail'] as const).find((worst) => findings.some((finding) => finding.status === worst));
  return { status: status ?? 'pass', findings };
}
