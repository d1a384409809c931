import { SUITES, type Suite } from '../generators/task.js';
import { differences, type Entry, suiteRows } from './entries.js';
import { fixed, plural, shownLabel } from './formats/figures.js';
import { clusteredMean, FEWEST_CLUSTERS } from './stats/estimate.js';
import { type Difference, detectableDrop, holm, pAbove, paired, SIGNIFICANCE } from './stats/paired.js';
import { type Finding, note, unjudged } from './verdict.js';

interface Comparison {
  name: string;
  drop: Difference;
}

/** By label, so a changed model or prompt that keeps its label is compared with its old self. */
function successor(old: Entry, entries: readonly Entry[]): Entry | undefined {
  const samePrompt = entries.filter(({ provider, prompt }) => provider === old.provider && prompt === old.prompt);
  return entries.find(({ label }) => label === old.label) ?? (samePrompt.length === 1 ? samePrompt[0] : undefined);
}

const ran = (entry: Entry, suite: Suite): boolean => entry.results.some(({ row }) => row.suite === suite);

/** The drop on one suite that both runs have, or why it cannot be tested. */
function compareSuite(old: Entry, entry: Entry, suite: Suite): Comparison | Finding {
  const name = `${shownLabel(entry)}, ${suite}`;
  if (!ran(old, suite) || !ran(entry, suite)) return note(`${name}: in only one of the runs, so not compared.`);
  const shared = differences(old, entry, suite);
  if (shared.length === 0)
    return unjudged(`${name}: the two runs share no rows. Use the same seed and options in both.`);
  const drop = paired(shared);
  if (drop.standardError !== null) return { name, drop };
  const clusters = plural(drop.clusters, 'cluster');
  return unjudged(`${name}: the shared rows form ${clusters}, and the test needs ${FEWEST_CLUSTERS}. Raise samples.`);
}

function compareEntry(old: Entry, entries: readonly Entry[]): (Comparison | Finding)[] {
  const [name, entry] = [shownLabel(old), successor(old, entries)];
  if (!entry) {
    const labels = entries.map(({ label }) => label).join(', ');
    return [
      unjudged(`${name} is in the earlier run, but this one has only ${labels}. Give it the same label in both.`),
    ];
  }
  if (!SUITES.some((suite) => ran(old, suite) && ran(entry, suite))) {
    return [unjudged(`${name}: the two runs share no rows. Use the same tasks in both.`)];
  }
  return SUITES.filter((suite) => ran(old, suite) || ran(entry, suite)).map((suite) => compareSuite(old, entry, suite));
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

/** Tests each entry of an earlier run against its successor, suite by suite. */
export function compareRuns(entries: readonly Entry[], older: readonly Entry[], tolerance: number): Finding[] {
  const [protocol, oldProtocol] = [entries, older].map((run) => run[0]?.results[0]?.row.protocol);
  if (protocol !== oldProtocol) {
    return [
      unjudged(`This run is protocol ${protocol} and the earlier one is protocol ${oldProtocol}. Run that again.`),
    ];
  }
  const outcomes = older.flatMap((old) => compareEntry(old, entries));
  const newcomers = entries.filter((entry) => !older.some((old) => successor(old, entries) === entry));
  const comparisons = outcomes.filter((outcome) => 'drop' in outcome);
  return [
    ...outcomes.filter((outcome) => 'status' in outcome),
    ...newcomers.map((entry) => note(`${shownLabel(entry)} is not in the earlier run, so it is not compared.`)),
    ...dropFindings(comparisons, tolerance),
  ];
}

/** With no earlier run, what a comparison with an independent one of the same spread could detect. */
export function powerNotes(entries: readonly Entry[], tolerance: number): Finding[] {
  const suites = entries.flatMap((entry) =>
    SUITES.map((suite) => ({ entry, suite, rows: suiteRows(entry.rows, suite) })),
  );
  const run = suites.filter(({ rows }) => rows.length > 0);
  return run.map(({ entry, suite, rows }) => {
    const { standardError, clusters } = clusteredMean(rows);
    const drop =
      standardError === undefined
        ? Number.POSITIVE_INFINITY
        : tolerance + detectableDrop(Math.SQRT2 * standardError, clusters, rows.length, run.length);
    return note(`${shownLabel(entry)}, ${suite}: ${sayDetectable(rows.length, drop)}`);
  });
}
