// Builds a row: one promptfoo test case, with its prompt, its answer key and the metadata that reports read.
import { rowId } from './identity.js';
import { promptVar } from './input-text.js';
import type { Slot } from './plan.js';
import { formatPlanMark } from './plan-mark.js';
import { type Run, settingsIn } from './run.js';
import type { Axis, Item } from './suite.js';

/**
 * Values are strings, because the filters in promptfoo's viewer do not match numbers. A level's factors are included
 * too, each under its name.
 */
export type RowMetadata = {
  suite: string;
  task: string;
  axis: string;
  load: string;
  sample: string;
  id: string;
  protocol: string;
  seed: string;
  variant: string;
  [more: string]: string | undefined;
};

/**
 * A row is one promptfoo test case: a prompt, and an assertion whose config holds the answer key. A row made from a
 * suite's `TestCase` has that test's vars and assertions instead.
 */
export interface Row<K extends object = object> {
  description: string;
  vars: { prompt: string };
  metadata: RowMetadata;
  assert: [{ type: 'javascript'; value: string; config: K & { passScore: number } }];
  prompts?: string[];
  threshold?: number;
  options?: { disableDefaultAsserts: boolean; prefix: string; suffix: string; transform: string };
}

/** A template that renders as nothing. For an empty string, promptfoo would fall back on the host's default. */
const NOTHING = '{# #}';

/** A row's prompt. For a row with no `prompt` var, its vars as JSON. */
export const textOfRow = ({ vars }: Pick<Row, 'vars'>): string =>
  typeof vars?.prompt === 'string' ? vars.prompt : JSON.stringify(vars ?? {});

/** Shields a row from the prompts, default assertions, threshold, prefix, suffix and transform of the user's config. */
function isolation({ promptLabel, passScore }: Run): Partial<Row> {
  if (promptLabel === undefined) return {};
  return {
    prompts: [promptLabel],
    threshold: passScore,
    options: { disableDefaultAsserts: true, prefix: NOTHING, suffix: NOTHING, transform: 'output' },
  };
}

/**
 * Metadata that lets a report analyse a row without knowing its suite. Rows of one `cluster` come from the same random
 * draw, so they are not independent. A `stratum` groups the clusters that were drawn in the same way.
 */
function selfDescription(
  { suite, task, factors = {}, sample }: Slot,
  axis: Axis,
  seed: string,
): Record<string, string> {
  const stratum = [task.axis, ...(suite.redrawnFor ?? []).map((name) => factors[name])].join(' ');
  return { cluster: `${stratum} ${sample} ${seed}`, stratum, unit: axis.unit, standard: String(task.standard) };
}

function metadataOf(slot: Slot, run: Run, id: string): RowMetadata {
  const { suite, task, load, sample, factors = {} } = slot;
  const coreFields = {
    suite: suite.name,
    task: task.name,
    axis: task.axis,
    load: String(load),
    sample: String(sample),
    id,
    protocol: suite.protocol,
    seed: run.seed,
    variant: settingsIn(run, suite).variant,
    ...(suite.released ? {} : selfDescription(slot, suite.axes[task.axis] as Axis, run.seed)),
    ...(slot.mark && { plan: formatPlanMark(slot.mark) }),
  };
  const others = Object.entries({ ...factors, ...suite.metadata?.(settingsIn(run, suite).settings) }).filter(
    ([name]) => !(name in coreFields),
  );
  return { ...coreFields, ...Object.fromEntries(others.map(([name, value]) => [name, String(value)])) };
}

export function toRow(slot: Slot, run: Run, item: Item<object>): Row {
  const { suite, task, load, sample } = slot;
  const { unit, shortUnit = unit } = suite.axes[task.axis] as Axis;
  const address = { task: task.name, load, sample, seed: run.seed };
  const description = `${task.name} · ${shortUnit} ${load} · #${sample}`;
  if ('test' in item) {
    const { test } = item;
    const metadata = { ...test.metadata, ...metadataOf(slot, run, rowId(address, '', test)), scoring: 'promptfoo' };
    return { description, ...(run.promptLabel && { prompts: [run.promptLabel] }), ...test, metadata } as unknown as Row;
  }
  const prompt = suite.released ? (item.input as string) : promptVar(item.input);
  return {
    ...isolation(run),
    description,
    vars: { prompt },
    metadata: { ...item.metadata, ...metadataOf(slot, run, rowId(address, prompt, item.key)) },
    assert: [{ type: 'javascript', value: suite.assertion, config: { ...item.key, passScore: run.passScore } }],
  };
}
