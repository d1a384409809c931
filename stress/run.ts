// The `stress` command: it plans a run, has promptfoo make it, and keeps the results.
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { GateOptions } from '../analysis/gate/gate-options.js';
import { InputError } from '../core/input-error.js';
import { openOutput } from '../core/io/output.js';
import { withScratchFile } from '../core/io/scratch.js';
import { defaultConfig, type HostConfig, readConfig } from '../promptfoo/config.js';
import { valueAt } from '../promptfoo/records.js';
import { stressGate } from './config-gate.js';
import type { Cost } from './notes.js';
import { evaluate } from './promptfoo-process.js';
import type { Plan, Request } from './request.js';
import { openResultsFile, requireRoom } from './results-file.js';

export interface StressRun {
  config?: string | undefined;
  out: string;
  dryRun?: boolean | undefined;
  /** True lets promptfoo's cache answer. False also forgets an unfinished run. */
  cache?: boolean | undefined;
  force?: boolean | undefined;
  options: Record<string, unknown>;
}

export interface StressResults {
  path: string;
  /** The config's gate, if it sets one. */
  gate: GateOptions | undefined;
  /** A finished run must not answer the next, which may be of a changed application. */
  removeJournal(): void;
}

/** A pass of its own, since promptfoo stores an eval before it calls any hook, and a refused run should leave none. */
function planOf(config: HostConfig, request: Request): Promise<{ notes: string[]; cost: Cost }> {
  return withScratchFile('plan.json', async (planPath) => {
    const said = await evaluate(config, { ...request, planPath }, ['--no-write', '-o', `${planPath}.json`]);
    if (!existsSync(planPath)) throw new InputError(`promptfoo could not load ${config.path}. It said:\n${said}`);
    const plan: Plan = JSON.parse(readFileSync(planPath, 'utf8'));
    if ('refusal' in plan) throw new InputError(plan.refusal);
    return plan;
  });
}

/** Nothing after a dry run. */
export async function runStress(run: StressRun, tell: (note: string) => void): Promise<StressResults | undefined> {
  const { out, force, options } = run;
  if (!/\.jsonl?$/i.test(out)) throw new InputError(`--out must end in .json or .jsonl, not "${out}".`);
  const config = await readConfig(run.config ?? defaultConfig() ?? 'promptfooconfig.yaml');
  const gate = stressGate(config);
  const repeat = Number(config.commandLineOptions.repeat ?? valueAt(config.evaluateOptions, 'repeat') ?? 1);
  const pool =
    typeof options.with === 'string' && !/^filler$/i.test(options.with)
      ? { with: resolve(options.with.replace(/^file:\/\//, '')) }
      : {};
  const request = { options: { ...options, ...pool }, folder: config.folder, repeat };

  const { notes, cost } = await planOf(config, request);
  for (const note of notes) tell(note);
  if (run.dryRun) return undefined;
  requireRoom(cost, out);
  const inputs = [config.path, pool.with];
  const file = await openResultsFile(out, inputs, force);
  const journal = await openOutput({ path: out.replace(/\.jsonl?$/i, '.journal'), kind: 'journal', inputs, force });
  await file.moveEarlierRun(tell);
  if (run.cache === false || !journal.holdsOwn) await journal.write('');
  if (statSync(journal.path).size > 0)
    tell(`Going on from ${journal.path}. If the application has changed since, use --no-cache.`);

  const path = await withScratchFile('stress', async (stem) => {
    // Nobody can see that the application has changed, so promptfoo's cache answers only when it is asked to.
    const flags = [
      '-o',
      ...file.scratchFiles(stem),
      '--description',
      'Attention stress',
      ...(run.cache ? [] : ['--no-cache']),
    ];
    const said = await evaluate(config, { ...request, journalPath: journal.path }, flags);
    const saved = await file.save(stem, tell);
    if (saved) return saved;
    throw new InputError(
      `The run stopped before its end. The same command goes on from there. promptfoo said:\n${said}`,
    );
  });
  return { path, gate, removeJournal: () => rmSync(journal.path, { force: true }) };
}
