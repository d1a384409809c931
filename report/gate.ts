import { SUITES, type Suite } from '../generators/task.js';
import { differences, type Entry, suiteRows } from './entries.js';
import { fixed, plural, shownLabel } from './formats/figures.js';
import type { GateOptions } from './gate-options.js';
import { scoresOf } from './profile.js';
import { clusteredMean, type Estimate, FEWEST_CLUSTERS } from './stats/estimate.js';
import { type Difference, detectableDrop, holm, pAbove, paired, SIGNIFICANCE } from './stats/paired.js';

export const EXIT = { pass: 0, fail: 1, unjudged: 2 } as const;

export interface Finding {
  status: keyof typeof EXIT | 'note';
  text: string;
}

export interface Verdict {
  status: keyof typeof EXIT;
  findings: Finding[];
}

interface Comparison {
  name: string;
  drop: Difference;
}

const DEFAULT_MAX_ERRORS = 0.05;

const unjudged = (text: string): Finding => ({ status: 'unjudged', text });

function errorFindings(entry: Entry, limit: number, run: string): Finding[] {
  const failed = entry.results.filter(({ grade }) => !grade).length;
  if (failed <= limit * entry.results.length) return [];
  const calls = `${failed} of ${plural(entry.results.length, 'call')} failed${run}`;
  return [
    unjudged(
      `${shownLabel(entry)}: ${calls}, and the limit is ${+(100 * limit).toFixed(2)}%. Run the eval again: promptfoo's cache keeps the replies that came.`,
    ),
  ];
}

function floorFindings(entry: Entry, min: GateOptions['min']): Finding[] {
  if (Object.keys(min).length === 0) return [];
  const { suites, axes, tasks } = scoresOf(entry);
  const scores: Record<string, Estimate | undefined> = { ...tasks, ...axes, ...suites };
  return Object.entries(min).map(([name, floor]) => {
    const score = scores[name]?.score;
    if (score === undefined)
      return unjudged(`${shownLabel(entry)} has no score for ${name}. Run those rows, or drop that floor.`);
    const text = `${shownLabel(entry)}, ${name}: ${fixed(score, 3)} is ${score < floor ? 'under' : 'not under'} the floor of ${floor}.`;
    return { status: score < floor ? 'fail' : 'pass', text };
  });
}

/** By label, so a changed model or prompt that keeps its label is compared with its old self. */
function successor(old: Entry, entries: readonly Entry[]): Entry | undefined {
  const samePrompt = entries.filter(({ provider, prompt }) => provider === old.provider && prompt === old.prompt);
  return entries.find(({ label }) => label === old.label) ?? (samePrompt.length === 1 ? samePrompt[0] : undefined);
}

function pairUp(
  entries: readonly Entry[],
  older: readonly Entry[],
): { comparisons: Comparison[]; findings: Finding[] } {
  const comparisons: Comparison[] = [];
  const findings: Finding[] = [];
  const has = (entry: Entry, suite: Suite): boolean => entry.results.some(({ row }) => row.suite === suite);
  for (const old of older) {
    const entry = successor(old, entries);
    if (!entry) {
      const labels = entries.map(({ label }) => label).join(', ');
      findings.push(
        unjudged(
          `${shownLabel(old)} is in the earlier run, but this one has only ${labels}. Give it the same label in both.`,
        ),
      );
      continue;
    }
    const suites = SUITES.filter((suite) => has(old, suite) && has(entry, suite));
    if (suites.length === 0)
      findings.push(unjudged(`${shownLabel(entry)}: the two runs share no rows. Use the same tasks in both.`));
    for (const suite of SUITES) {
      const name = `${shownLabel(entry)}, ${suite}`;
      const shared = differences(old, entry, suite);
      const drop = shared.length > 0 ? paired(shared) : undefined;
      if (!suites.includes(suite)) {
        if (has(old, suite) || has(entry, suite))
          findings.push({ status: 'note', text: `${name}: in only one of the runs, so not compared.` });
      } else if (!drop)
        findings.push(unjudged(`${name}: the two runs share no rows. Use the same seed and options in both.`));
      else if (drop.standardError !== null) comparisons.push({ name, drop });
      else
        findings.push(
          unjudged(
            `${name}: the shared rows form ${plural(drop.clusters, 'cluster')}, and the test needs ${FEWEST_CLUSTERS}. Raise samples.`,
          ),
        );
    }
  }
  for (const entry of entries.filter((each) => !older.some((old) => successor(old, entries) === each))) {
    findings.push({ status: 'note', text: `${shownLabel(entry)} is not in the earlier run, so it is not compared.` });
  }
  return { comparisons, findings };
}

function sayDetectable(rows: number, drop: number): string {
  return drop > 1
    ? `${rows} rows are too few to detect any drop reliably.`
    : `The smallest drop that ${rows} rows could detect is ${fixed(drop, 3)}.`;
}

function dropFindings(comparisons: readonly Comparison[], tolerance: number): Finding[] {
  const pValues = holm(comparisons.map(({ drop }) => pAbove(drop, tolerance)));
  return comparisons.map(({ name, drop: { difference, standardError, clusters, rows } }, at) => {
    const p = pValues[at] as number;
    const change =
      difference === 0 ? 'no change' : `${difference > 0 ? 'down' : 'up'} ${fixed(Math.abs(difference), 3)}`;
    const chance = difference > tolerance ? ` (${p < 0.001 ? 'p < 0.001' : `p = ${fixed(p, 3)}`})` : '';
    const detectable = tolerance + detectableDrop(standardError ?? 0, clusters, rows, comparisons.length);
    return {
      status: p < SIGNIFICANCE ? 'fail' : 'pass',
      text: `${name}: ${change}${chance}. ${sayDetectable(rows, detectable)}`,
    };
  });
}

/** With no earlier run, what a comparison with an independent one of the same spread could detect. */
function powerNotes(entries: readonly Entry[], tolerance: number): Finding[] {
  const suites = entries.flatMap((entry) =>
    SUITES.map((suite) => ({ entry, suite, rows: suiteRows(entry.rows, suite) })),
  );
  const run = suites.filter(({ rows }) => rows.length > 0);
  return run.map(({ entry, suite, rows }) => {
    const { standardError, clusters } = clusteredMean(rows);
    const drop =
      standardError === undefined
        ? 2
        : tolerance + detectableDrop(Math.SQRT2 * standardError, clusters, rows.length, run.length);
    return { status: 'note', text: `${shownLabel(entry)}, ${suite}: ${sayDetectable(rows.length, drop)}` };
  });
}

/** Judges a run against floors and an earlier run. A run that cannot be judged never passes. */
export function gate(entries: readonly Entry[], older: readonly Entry[] | undefined, options: GateOptions): Verdict {
  const { min, tolerance, maxErrors = DEFAULT_MAX_ERRORS } = options;
  const findings = entries.flatMap((entry) => [...errorFindings(entry, maxErrors, ''), ...floorFindings(entry, min)]);
  const [protocol, oldProtocol] = [entries, older].map((run) => run?.[0]?.results[0]?.row.protocol);
  if (!older && Object.keys(min).length === 0) {
    findings.push({ status: 'note', text: 'With no floor and no earlier run, only the errors were checked.' });
  }
  if (!older) findings.push(...powerNotes(entries, tolerance));
  else if (protocol !== oldProtocol) {
    findings.push(
      unjudged(
        `This run is protocol ${protocol} and the earlier one is protocol ${oldProtocol}. Make the earlier run again.`,
      ),
    );
  } else {
    const pairing = pairUp(entries, older);
    findings.push(...older.flatMap((old) => errorFindings(old, maxErrors, ' in the earlier run')));
    findings.push(...pairing.findings, ...dropFindings(pairing.comparisons, tolerance));
  }
  const status = (['unjudged', 'fail'] as const).find((worst) => findings.some((finding) => finding.status === worst));
  return { status: status ?? 'pass', findings };
}
