import { nearest } from '../core/nearest.js';
import type { Suite } from '../core/suite.js';
import { fixed, plural } from '../core/text.js';
import { windowAdvice } from '../host/families.js';
import { compareRuns, powerNotes } from './compare-runs.js';
import type { Entry } from './entries.js';
import { shownLabel } from './formats/labels.js';
import type { GateOptions } from './gate-options.js';
import { outlinesOf, type SuiteOutline } from './outline.js';
import { scoresOf } from './profile.js';
import type { Estimate } from './stats/estimate.js';
import { type Finding, note, unjudged, type Verdict } from './verdict.js';

const DEFAULT_MAX_ERRORS = 0.05;

function errorFindings(entry: Entry, limit: number, run: string): Finding[] {
  const failed = entry.results.filter(({ grade }) => !grade).length;
  if (failed <= limit * entry.results.length) return [];
  const calls = `${failed} of ${plural(entry.results.length, 'call')} failed${run}`;
  const overflow = entry.results.find(({ outcome }) => outcome === 'overflow');
  const advice = overflow
    ? `Some prompts did not fit the context window. ${windowAdvice(overflow.providerId)}.`
    : "Run the eval again: promptfoo's cache keeps the replies that came.";
  return [unjudged(`${shownLabel(entry)}: ${calls}, and the limit is ${+(100 * limit).toFixed(2)}%. ${advice}`)];
}

function unknownFloors({ min }: GateOptions, outlines: readonly SuiteOutline[]): Finding[] {
  const names = outlines.flatMap(({ name, axes, tasks }) => [name, ...axes.map((axis) => axis.name), ...tasks]);
  return Object.keys(min)
    .filter((name) => !names.includes(name))
    .map((name) =>
      unjudged(`min names "${name}", which is no suite, axis or task. Did you mean "${nearest(name, names)}"?`),
    );
}

function floorFindings(entry: Entry, min: GateOptions['min'], outlines: readonly SuiteOutline[]): Finding[] {
  if (Object.keys(min).length === 0) return [];
  const { suites, axes, tasks } = scoresOf(entry, outlines);
  const scores: Record<string, Estimate | undefined> = { ...tasks, ...axes, ...suites };
  return Object.entries(min).map(([name, floor]) => {
    const score = scores[name]?.score;
    if (score === undefined)
      return unjudged(`${shownLabel(entry)} has no score for ${name}. Run those rows, or drop that floor.`);
    const text = `${shownLabel(entry)}, ${name}: ${fixed(score, 3)} is ${score < floor ? 'under' : 'not under'} the floor of ${floor}.`;
    return { status: score < floor ? 'fail' : 'pass', text };
  });
}

/** Judges a run against floors and an earlier run. A run that cannot be judged never passes. */
export function gate(
  entries: readonly Entry[],
  older: readonly Entry[] | undefined,
  options: GateOptions,
  suites: readonly Suite[],
): Verdict {
  const outlines = outlinesOf(
    suites,
    [...entries, ...(older ?? [])].flatMap(({ results }) => results),
  );
  const names = outlines.map(({ name }) => name);
  const unknown = unknownFloors(options, outlines);
  if (unknown.length > 0) return { status: 'unjudged', findings: unknown };
  const { min, tolerance, maxErrors = DEFAULT_MAX_ERRORS } = options;
  const findings = [
    ...entries.flatMap((entry) => [...errorFindings(entry, maxErrors, ''), ...floorFindings(entry, min, outlines)]),
    ...(older ?? []).flatMap((old) => errorFindings(old, maxErrors, ' in the earlier run')),
    ...(older ? compareRuns(entries, older, names, tolerance) : powerNotes(entries, names, tolerance)),
  ];
  if (!older && Object.keys(min).length === 0) {
    findings.push(note('With no floor and no earlier run, only the errors were checked.'));
  }
  const status = (['unjudged', 'fail'] as const).find((worst) => findings.some((finding) => finding.status === worst));
  return { status: status ?? 'pass', findings };
}
