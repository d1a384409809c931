// `check --run`: asks a config's benchmark rows until the gate against a baseline can judge.
import { resolve } from 'node:path';
import type { GateOptions } from '../../analysis/gate/gate-options.js';
import { type Readers, readResults } from '../../analysis/read/read-results.js';
import type { Result } from '../../analysis/read/result.js';
import { type Budget, formatSpent } from '../../core/budget.js';
import { InputError } from '../../core/input-error.js';
import { plural } from '../../core/text.js';
import { DEFAULT_DETECT } from '../../engine/policies/running-gate.js';
import { type FinishedRun, type RunFlags, runJob } from '../../engine/run-job.js';
import { benchmarkConfig } from '../../promptfoo/config.js';
import { readFilledConfig } from '../../promptfoo/environment.js';
import { valueAt } from '../../promptfoo/records.js';
import type { GateAnswer, GateOrder } from './job.js';

export interface GateRunFlags extends Partial<RunFlags> {
  config?: string | undefined;
  detect?: number | undefined;
  budget?: Budget | undefined;
  suite?: string[] | undefined;
}

/** Gives the results that the gate is to judge, which it has also saved. */
export async function runGate(
  flags: GateRunFlags,
  gate: GateOptions,
  readers: Readers,
  tell: (note: string) => void,
): Promise<Result[]> {
  const { config, detect = DEFAULT_DETECT, budget, suite = [], out = 'check.json', cache, resume, force } = flags;
  if (!gate.against)
    throw new InputError('--run compares with a baseline. Name it with --against, as in --against baseline.json.');
  if (Object.keys({ ...gate.min, ...gate.minSpan, ...gate.maxDrop }).length > 0)
    throw new InputError(
      '--run asks only some rows, and a floor or --max-drop needs them all. Run "promptfoo eval", and check its results.',
    );
  // A fault in the baseline shows before promptfoo starts.
  await readResults(gate.against, readers);
  const against = gate.against.map((path) => resolve(path));
  const options: GateOrder = { gate: { ...gate, against }, detect, budget, suites: suite };
  const { answer, path, journal } = (await runJob<GateAnswer>({
    job: 'check',
    options,
    isAdaptive: true,
    config: await readFilledConfig(config ?? benchmarkConfig() ?? 'promptfooconfig.yaml'),
    flags: { out, cache, resume, force },
    results: { isOwnRow: (facts) => valueAt(facts, 'attentionStop.goal') === 'comparison' },
    reads: against,
    tell,
  })) as FinishedRun<GateAnswer>;
  if (!path) throw new InputError('No row was asked. Check that a provider and a prompt run the attention rows.');
  const results = await readResults([path], readers);
  const isCutShort = results.some(({ row, outcome }) => outcome === 'error' || row.stop?.why === 'budget');
  if (!isCutShort) journal.remove();
  const advice = isCutShort ? ' To go on from there, add --resume and --allow-cached.' : '';
  tell(
    `It asked ${answer.asked} of ${plural(answer.rows, 'row')}, for ${formatSpent(answer, budget)}. They are in ${path}.${advice}`,
  );
  return results;
}
