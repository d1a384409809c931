// The part of a config's gate that the `stress` command applies. The rest is for the config's own run.

import { type GateOptions, gateOptions } from '../analysis/gate/gate-options.js';
import { type Readers, readResults } from '../analysis/read/read-results.js';
import type { Result } from '../analysis/read/result.js';
import { namedTasks } from '../core/suite.js';
import type { HostConfig } from '../promptfoo/config.js';
import { gateOptionsIn } from '../promptfoo/hook-options.js';
import { valueAt } from '../promptfoo/records.js';
import { STRESS_AXES } from './axes/list.js';
import { STRESS, taskOf } from './rows.js';

/** Checked before any call, so that a slip in it costs nothing. */
export function stressGate({ metadata, defaultTest }: HostConfig): GateOptions | undefined {
  const inMetadata = valueAt(metadata, 'attention');
  const written = gateOptionsIn(inMetadata, defaultTest ? valueAt(defaultTest, 'metadata.attention') : inMetadata);
  return written === undefined ? undefined : gateOptions('metadata.attention', written);
}

/**
 * A config's gate may also cover a benchmark, or a stress axis that the command's `--axis` flag left out. A limit on
 * anything else that the run lacks stays, so that the gate refuses it, as the hook does.
 */
export async function gateOnRun(
  gate: GateOptions,
  results: readonly Result[],
  readers: Readers,
  hasAxisFlag: boolean,
): Promise<GateOptions | undefined> {
  const run = new Set(results.flatMap(({ row }) => [row.suite, row.axis, row.task]));
  const elsewhere = [
    ...readers.suites.flatMap((suite) => [
      suite.name,
      ...Object.keys(suite.axes),
      ...namedTasks(suite).map(({ name }) => name),
    ]),
    ...(hasAxisFlag ? STRESS_AXES.flatMap(({ name }) => [name, taskOf(name)]) : []),
  ];
  const onRun = (limits: Record<string, number>): Record<string, number> =>
    Object.fromEntries(Object.entries(limits).filter(([name]) => run.has(name) || !elsewhere.includes(name)));
  const earlier = gate.against ? await readResults(gate.against, readers) : [];
  const against = earlier.some(({ row }) => row.suite === STRESS) ? gate.against : undefined;
  const [min, maxDrop] = [onRun(gate.min), onRun(gate.maxDrop)];
  const applies = against !== undefined || Object.keys({ ...min, ...maxDrop }).length > 0;
  return applies ? { ...gate, against, min, maxDrop, minSpan: {} } : undefined;
}
