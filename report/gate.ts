import { groupBy } from '../core/groups.js';
import type { Suite } from '../core/suite.js';
import { plural } from '../core/text.js';
import { windowAdvice } from '../host/families.js';
import { compareRuns } from './compare-runs.js';
import { powerNotes } from './drop-tests.js';
import { byProvider, type Entry } from './entries.js';
import { floorFindings, unknownFloors } from './floors.js';
import { shownLabel } from './formats/labels.js';
import type { GateOptions } from './gate-options.js';
import { isSearchRow } from './input/row-facts.js';
import { isUnmarked, missingFrom } from './missing-rows.js';
import { outlinesOf } from './outline.js';
import { pickedReruns, pickedWarning } from './picked-reruns.js';
import { type Finding, note, unjudged, type Verdict } from './verdict.js';
import { replayWarnings } from './warnings.js';

const DEFAULT_MAX_ERRORS = 0.05;

/** Suite by suite, or a large one would hide the errors of a small one. */
function errorFindings(entry: Entry, limit: number, which: string): Finding[] {
  // An overflow is how a search finds its limit.
  const counted = entry.results.filter(({ row, outcome }) => !(isSearchRow(row) && outcome === 'overflow'));
  return [...groupBy(counted, ({ row }) => row.suite)].flatMap(([suite, own]) => {
    const failed = own.filter(({ grade }) => !grade).length;
    if (failed <= limit * own.length) return [];
    const calls = `${failed} of ${plural(own.length, 'call')} failed${which}`;
    const overflow = own.find(({ outcome }) => outcome === 'overflow');
    const advice = overflow
      ? `Some prompts did not fit the context window. ${windowAdvice(overflow.providerId)}.`
      : "Run the eval again: promptfoo's cache keeps the replies that came.";
    return unjudged(
      `${shownLabel(entry)}, ${suite}: ${calls}, and the limit is ${+(100 * limit).toFixed(2)}%. ${advice}`,
    );
  });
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
  const { min, minSpan, maxDrop, tolerance, maxErrors = DEFAULT_MAX_ERRORS } = options;
  const findings = [
    ...byProvider(entries).flatMap((own) => [
      ...missingFindings(own[0] as Entry, 'the run', options, suites),
      ...own.flatMap((entry) => errorFindings(entry, maxErrors, '')),
      ...(older ? replayWarnings(own[0] as Entry).map(note) : []),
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
    findings.push(note('With no floor and no earlier run, only errors and missing rows were checked.'));
  }
  const status = (['unjudged', 'fail'] as const).find((worst) => findings.some((finding) => finding.status === worst));
  return { status: status ?? 'pass', findings };
}
