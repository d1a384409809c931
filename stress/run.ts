// The `stress` command: promptfoo's own `eval` on the user's config, with the hook added.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { onExit } from 'signal-exit';
import { InputError } from '../core/input-error.js';
import { type Output, openOutput } from '../core/output.js';
import { withScratchFile } from '../core/scratch.js';
import { defaultConfig, readConfig } from '../host/config.js';
import { valueAt } from '../host/records.js';
import { promptfooCommand } from '../host/stored-eval.js';
import { jsonValues, LARGEST_JSON_MB } from '../report/input/json-file.js';
import { promptfooResults } from '../report/input/read-results.js';
import { factsIn } from '../report/input/row-facts.js';
import type { Cost } from './notes.js';
import { type Plan, REQUEST_VARIABLE, type Request } from './request.js';
import { STRESS } from './rows.js';

export interface StressRun {
  config?: string | undefined;
  out: string;
  dryRun?: boolean | undefined;
  cache: boolean;
  force?: boolean | undefined;
  options: Record<string, unknown>;
}

/** Runs promptfoo to its end, and gives the last that it said. */
async function evaluate(config: string, request: Request, flags: readonly string[]): Promise<string> {
  const hook = `file://${createRequire(import.meta.url).resolve('promptfoo-attention')}:beforeAll`;
  const command = [promptfooCommand(), 'eval', '-x', hook, '-c', config, '--no-table', '--no-share', ...flags];
  const showsProgress = process.stderr.isTTY && !request.planPath;
  const child = spawn(process.execPath, command, {
    env: { ...process.env, [REQUEST_VARIABLE]: JSON.stringify(request) },
    stdio: ['ignore', 'pipe', showsProgress ? 'inherit' : 'pipe'],
  });
  const stopWatching = onExit(() => void child.kill('SIGKILL'));
  let said = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream?.on('data', (text) => {
      said = (said + text).slice(-20_000);
    });
  }
  await once(child, 'close');
  stopWatching();
  const isNoise = /^\s*$|^\s+at |^Node\.js |^\(node:|^\(Use `node|^file:\/\/.*:\d+$/;
  return stripVTControlCharacters(said)
    .split('\n')
    .filter((line) => !isNoise.test(line))
    .slice(-12)
    .join('\n');
}

/** A pass of its own, since promptfoo stores an eval before it calls any hook, and a refused run should leave none. */
function planOf(config: string, request: Request): Promise<{ notes: string[]; cost: Cost }> {
  return withScratchFile('plan.json', async (planPath) => {
    const said = await evaluate(config, { ...request, planPath }, ['--no-write', '-o', `${planPath}.json`]);
    if (!existsSync(planPath)) throw new InputError(`promptfoo could not load ${config}. It said:\n${said}`);
    const plan: Plan = JSON.parse(readFileSync(planPath, 'utf8'));
    if ('refusal' in plan) throw new InputError(plan.refusal);
    return plan;
  });
}

/** The suite of each result in a file. None if it cannot be read. */
async function resultSuites(path: string): Promise<Set<unknown>> {
  const suites = new Set<unknown>();
  try {
    for await (const value of jsonValues(path))
      for (const result of promptfooResults(value, path))
        suites.add(factsIn(valueAt(result, 'testCase.metadata'))?.suite);
    return suites;
  } catch {
    return new Set();
  }
}

const isOwn = async (path: string): Promise<boolean> => [...(await resultSuites(path))].join() === STRESS;

const LARGEST_JSONL_MB = 2000;

/** A result holds its prompt, and up to three copies of the start and end of what was added. */
function requireRoom({ calls, tokens }: Cost, out: string): void {
  const megabytes = Math.round((5000 * calls + 5 * tokens + 3 * Math.min(5 * tokens, 20_000 * calls)) / 1e6);
  const isJson = /\.json$/i.test(out);
  if (megabytes <= (isJson ? LARGEST_JSON_MB : LARGEST_JSONL_MB)) return;
  const advice = megabytes <= LARGEST_JSONL_MB ? 'End --out in .jsonl' : 'Use fewer loads, positions or tests';
  throw new InputError(
    `The results would take about ${megabytes} MB. The limit is ${LARGEST_JSON_MB} MB for JSON and ${LARGEST_JSONL_MB} MB for JSONL. ${advice}.`,
  );
}

/** Lets go of the journal. A finished run must not answer the next, which may be of a changed application. */
export type Finish = () => void;

/** Nothing after a dry run. */
export async function runStress(run: StressRun, tell: (note: string) => void): Promise<Finish | undefined> {
  const { config = defaultConfig() ?? 'promptfooconfig.yaml', out, force, options } = run;
  const extension = /\.jsonl?$/i.exec(out)?.[0].toLowerCase();
  if (!extension) throw new InputError(`--out must end in .json or .jsonl, not "${out}".`);
  const { folder, evaluateOptions, commandLineOptions } = await readConfig(config);
  const repeat = Number(commandLineOptions.repeat ?? valueAt(evaluateOptions, 'repeat') ?? 1);
  const pool =
    typeof options.with === 'string' && !/^filler$/i.test(options.with)
      ? { with: resolve(options.with.replace(/^file:\/\//, '')) }
      : {};
  const request = { options: { ...options, ...pool }, folder, repeat };

  const { notes, cost } = await planOf(config, request);
  for (const note of notes) tell(note);
  if (run.dryRun) return undefined;
  requireRoom(cost, out);
  const inputs = [config, pool.with];
  const output: Output = await openOutput({ path: out, kind: 'results', isOwn, inputs, force });
  const journal = await openOutput({ path: out.replace(/\.jsonl?$/i, '.journal'), kind: 'journal', inputs, force });
  if (!run.cache || !journal.holdsOwn) await journal.write('');
  if (statSync(journal.path).size > 0)
    tell(`Going on from ${journal.path}. If the application has changed since, use --no-cache.`);

  await withScratchFile(`stress${extension}`, async (scratch) => {
    const flags = ['-o', scratch, '--description', 'Attention stress', ...(run.cache ? [] : ['--no-cache'])];
    const said = await evaluate(config, { ...request, journalPath: journal.path }, flags);
    if (!(await resultSuites(scratch)).has(STRESS))
      throw new InputError(
        `The run stopped before its end. The same command goes on from there. promptfoo said:\n${said}`,
      );
    await output.write(readFileSync(scratch));
  });
  return () => rmSync(journal.path, { force: true });
}
