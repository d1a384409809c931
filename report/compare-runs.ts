import { fixed, plural } from '../core/text.js';
import { differences, type Entry, suiteRows } from './entries.js';
import { shownLabel } from './formats/labels.js';
import { clusteredMean, FEWEST_CLUSTERS } from './stats/estimate.js';
import { type Difference, detectableDrop, holm, pAbove, paired, SIGNIFICANCE } from './stats/paired.js';
import { type Finding, note, unjudged } from './verdict.js';

interface SuiteDrop {
  name: string;
  drop: Difference;
}

/** By label, so a changed model or prompt that keeps its label is compared with its old self. */
function successor(old: Entry, entries: readonly Entry[]): Entry | undefined {
  const samePrompt = entries.filter(({ provider, prompt }) => provider === old.provider && prompt === old.prompt);
  return entries.find(({ label }) => label === old.label) ?? (samePrompt.length === 1 ? samePrompt[0] : undefined);
}

/** The protocol of an entry's rows of a suite, if it ran any. */
const ran = (entry: Entry, suite: string): string | undefined =>
  entry.results.find(({ row }) => row.suite === suite)?.row.protocol;

/** The drop on one suite that both runs have, or why it cannot be tested. */
function compareSuite(old: Entry, entry: Entry, suite: string): SuiteDrop | Finding {
  const name = `${shownLabel(entry)}, ${suite}`;
  if (!ran(old, suite) || !ran(entry, suite)) return note(`${name}: in only one of the runs, so not compared.`);
  if (ran(old, suite) !== ran(entry, suite))
    return unjudged(
      `${name}: this run is protocol ${ran(entry, suite)} and the earlier one is protocol ${ran(old, suite)}. Run that again.`,
    );
  const shared = differences(old, entry, suite);
  if (shared.length === 0)
    return unjudged(`${name}: the two runs share no rows. Use the same seed and options in both.`);
  const drop = paired(shared);
  if (drop.standardError !== null) return { name, drop };
  const clusters = plural(drop.clusters, 'cluster');
  return unjudged(`${name}: the shared rows form ${clusters}, and the test needs ${FEWEST_CLUSTERS}. Raise samples.`);
}

function compareEntry(old: Entry, entries: readonly Entry[], suites: readonly string[]): (SuiteDrop | Finding)[] {
  const [name, entry] = [shownLabel(old), successor(old, entries)];
  if (!entry) {
    const labels = entries.map(({ label }) => label).join(', ');
    return [
      unjudged(`${name} is in the earlier run, but this one has only ${labels}. Give it the same label in both.`),
    ];
  }
  if (!suites.some((suite) => ran(old, suite) && ran(entry, suite))) {
    return [unjudged(`${name}: the two runs share no rows. Use the same tasks in both.`)];
  }
  return suites.filter((suite) => ran(old, suite) || ran(entry, suite)).map((suite) => compareSuite(old, entry, suite));
}

function formatDetectable(rows: number, drop: number): string {
  return drop > 1
    ? `${rows} rows are too few to detect any drop reliably.`
    : `The smallest drop that ${rows} rows could detect is ${fixed(drop, 3)}.`;
}

function dropFindings(comparisons: readonly SuiteDrop[], tolerance: number): Finding[] {
  const pValues = holm(comparisons.map(({ drop }) => pAbove(drop, tolerance)));
  return comparisons.map(({ name, drop: { difference, standardError, clusters, rows } }, at) => {
    const p = pValues[at] as number;
    const change =
      difference === 0 ? 'no change' : `${difference > 0 ? 'down' : 'up'} ${fixed(Math.abs(difference), 3)}`;
    const chance = difference > tolerance ? ` (${p < 0.001 ? 'p < 0.001' : `p = ${fixed(p, 3)}`})` : '';
    const detectable = tolerance + detectableDrop(standardError ?? 0, clusters, rows, comparisons.length);
    return {
      status: p < SIGNIFICANCE ? 'fail' : 'pass',
      text: `${name}: ${change}${chance}. ${formatDetectable(rows, detectable)}`,
    };
  });
}

/** Tests each entry of an earlier run against its successor, suite by suite. */
export function compareRuns(
  entries: readonly Entry[],
  older: readonly Entry[],
  suites: readonly string[],
  tolerance: number,
): Finding[] {
  const outcomes = older.flatMap((old) => compareEntry(old, entries, suites));
  const newcomers = entries.filter((entry) => !older.some((old) => successor(old, entries) === entry));
  const comparisons = outcomes.filter((outcome) => 'drop' in outcome);
  return [
    ...outcomes.filter((outcome) => 'status' in outcome),
    ...newcomers.map((entry) => note(`${shownLabel(entry)} is not in the earlier run, so it is not compared.`)),
    ...dropFindings(comparisons, tolerance),
  ];
}

/** With no earlier run, what a comparison with an independent one of the same spread could detect. */
export function powerNotes(entries: readonly Entry[], names: readonly string[], tolerance: number): Finding[] {
  const suites = entries.flatMap((entry) =>
    names.map((suite) => ({ entry, suite, rows: suiteRows(entry.rows, suite) })),
  );
  const run = suites.filter(({ rows }) => rows.length > 0);
  return run.map(({ entry, suite, rows }) => {
    const { standardError, clusters } = clusteredMean(rows);
    const drop =
      standardError === undefined
        ? Number.POSITIVE_INFINITY
        : tolerance + detectableDrop(Math.SQRT2 * standardError, clusters, rows.length, run.length);
    return note(`${shownLabel(entry)}, ${suite}: ${formatDetectable(rows.length, drop)}`);
  });
}
