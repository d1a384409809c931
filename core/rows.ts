import { checkOptions } from './check-options.js';
import { groupBy } from './groups.js';
import { type CommonOptions, optionsSchema } from './options.js';
import { plan, type Slot } from './plan.js';
import { progress } from './progress.js';
import { stream } from './random.js';
import { type Row, toRow } from './row.js';
import { type Run, runOf, settingsIn } from './run.js';
import type { LoadedSuite } from './suite.js';

const axisOf = ({ suite, task }: Slot): string => `${suite.name} ${task.axis}`;

/** Builds the rows of slots that share a sample. */
function rowBuilder({ suite, task: { axis, standard }, sample }: Slot, run: Run): (slot: Slot) => Row {
  const { seed } = run;
  const random = stream.bind(undefined, seed, suite.name, axis, sample);
  const itemAt = suite.sample({ seed, axis, sample, standard, random }, settingsIn(run, suite).settings);
  return (slot) => toRow(slot, run, itemAt({ load: slot.load, factors: slot.factors }));
}

/** The rows of a plan, in its order. Samples are built one at a time, so only the rows stay in memory. */
export function buildRows(slots: readonly Slot[], run: Run): Row[] {
  for (const axisSlots of groupBy(slots, axisOf).values()) {
    const { suite, task } = axisSlots[0] as Slot;
    suite.refuse?.(task.axis, axisSlots, settingsIn(run, suite).settings);
  }
  const rows = new Array<Row>(slots.length);
  const advance = progress('rows built', slots.length);
  const sampleOf = ([, slot]: [number, Slot]): string => `${axisOf(slot)} ${slot.task.standard} ${slot.sample}`;
  for (const sampleSlots of groupBy(slots.entries(), sampleOf).values()) {
    const build = rowBuilder(sampleSlots[0]?.[1] as Slot, run);
    for (const [index, slot] of sampleSlots) rows[index] = build(slot);
    advance(sampleSlots.length);
  }
  return rows;
}

/** The rows for options that have been checked. */
export function rowsFor(suites: readonly LoadedSuite[], options: CommonOptions): Row[] {
  const run = runOf(suites, options);
  const kindOf = (suite: LoadedSuite): unknown => {
    const { variant, settings } = settingsIn(run, suite);
    return [variant, suite.metadata?.(settings)];
  };
  return buildRows(plan(suites, options, kindOf), run);
}

/** What a promptfoo test generator does. `owner` is its name, for messages. */
export function generate(owner: string, suites: readonly LoadedSuite[], options: unknown): Row[] {
  return rowsFor(suites, checkOptions(owner, optionsSchema(suites), options));
}
