// Pairs an earlier run with this one, and tests every drop together.

import { byProvider, type Entry, type ProviderRun } from '../../analysis/entries.js';
import { type Finding, note, unjudged } from '../../analysis/gate/verdict.js';
import type { SuiteOutline } from '../../analysis/outline.js';
import { isAdaptive } from '../../analysis/read/row-facts.js';
import { fixed, listed } from '../../core/text.js';
import { holm, SIGNIFICANCE } from '../../stats/paired.js';
import { shownLabel } from '../wording/labels.js';
import { type DropTest, dropTests } from './drop-tests.js';
import { spanTests } from './span-gate.js';

/** The very same provider and prompt, or else the same label, so that a changed model or prompt meets its old self. */
function successors({ run: old }: Entry, entries: readonly Entry[]): Entry[] {
  const matches: ((run: ProviderRun) => boolean)[] = [
    (run) => run.results[0]?.provider === old.results[0]?.provider && run.promptId === old.promptId,
    (run) => run.key === old.key,
    (run) => run.provider === old.provider && run.promptId === old.promptId,
  ];
  return matches.map((match) => entries.filter(({ run }) => match(run))).find(({ length }) => length > 0) ?? [];
}

/** The protocol of an entry's rows of a suite, if it ran any. */
const ran = (entry: Entry, suite: string): string | undefined =>
  entry.results.find(({ row }) => row.suite === suite)?.row.protocol;

const hasFixedRows = (entry: Entry, suite: string): boolean =>
  entry.results.some(({ row }) => row.suite === suite && !isAdaptive(row));

/** One provider's entries on one suite. It has several when rows were made with different options. */
function compareSuite(
  olds: readonly Entry[],
  news: readonly Entry[],
  outline: SuiteOutline,
  tolerance: number,
): (DropTest | Finding)[] {
  const { name: suite } = outline;
  const [before = [], after = []] = [olds, news].map((entries) => entries.filter((entry) => ran(entry, suite)));
  const [old, entry] = [before[0], after[0]];
  const name = `${shownLabel((entry ?? news[0]) as Entry)}, ${suite}`;
  if (!old || !entry) return old || entry ? [note(`${name}: in only one of the runs, so not compared.`)] : [];
  if (ran(old, suite) !== ran(entry, suite))
    return [
      unjudged(
        `${name}: this run is protocol ${ran(entry, suite)} and the earlier one is protocol ${ran(old, suite)}. Run that again.`,
      ),
    ];
  const variantOf = ({ results }: Entry): string | undefined =>
    results.find(({ row }) => row.suite === suite)?.row.variant;
  const pairs = after.flatMap((now) =>
    before.filter((then) => variantOf(then) === variantOf(now)).map((then) => ({ then, now })),
  );
  if (pairs.length === 0)
    return [unjudged(`${name}: the two runs share no rows. Use the same seed and options in both.`)];
  const alone = [...before, ...after].filter((each) => !pairs.some(({ then, now }) => each === then || each === now));
  return [
    ...alone.map((each) => note(`${shownLabel(each)}, ${suite}: in only one of the runs, so not compared.`)),
    ...pairs.flatMap(({ then, now }) => [
      ...(hasFixedRows(then, suite) && hasFixedRows(now, suite) ? dropTests(then, now, outline, tolerance) : []),
      ...spanTests(then, now, outline, tolerance),
    ]),
  ];
}

function compareProvider(
  olds: readonly Entry[],
  entries: readonly Entry[],
  outlines: readonly SuiteOutline[],
  tolerance: number,
): (DropTest | Finding)[] {
  const [name, news] = [shownLabel(olds[0] as Entry), successors(olds[0] as Entry, entries)];
  if (news.length === 0) {
    const labels = listed(entries.map(({ label }) => label));
    return [
      unjudged(`${name} is in the earlier run, but this one has only ${labels}. Give it the same label in both.`),
    ];
  }
  const outcomes = outlines.flatMap((outline) => compareSuite(olds, news, outline, tolerance));
  if (outcomes.some((outcome) => !('status' in outcome) || outcome.status !== 'note')) return outcomes;
  return [unjudged(`${name}: the two runs share no rows. Use the same tasks in both.`)];
}

function testFindings(tests: readonly DropTest[]): Finding[] {
  const pValues = holm(tests.map(({ p }) => p));
  return tests.map(({ name, change, detail }, at) => {
    const p = pValues[at] as number;
    const chance = p < 1 ? ` (${p < 0.001 ? 'p < 0.001' : `p = ${fixed(p, 3)}`})` : '';
    const fell = p < SIGNIFICANCE;
    return {
      status: fell ? 'fail' : 'pass',
      text: `${name}: ${change}${chance}. ${detail(fell, tests.length)}`.trim(),
    };
  });
}

/** Tests each provider of an earlier run against its successor. The chance of any false alarm is held to 5%. */
export function compareRuns(
  entries: readonly Entry[],
  older: readonly Entry[],
  outlines: readonly SuiteOutline[],
  tolerance: number,
): Finding[] {
  const outcomes = byProvider(older).flatMap((olds) => compareProvider(olds, entries, outlines, tolerance));
  const newcomers = entries.filter((entry) => !older.some((old) => successors(old, entries).includes(entry)));
  return [
    ...outcomes.filter((outcome) => 'status' in outcome),
    ...newcomers.map((entry) => note(`${shownLabel(entry)} is not in the earlier run, so it is not compared.`)),
    ...testFindings(outcomes.filter((outcome) => 'p' in outcome)),
  ];
}
