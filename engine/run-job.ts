// The command's side of a run. It checks its files, starts the worker, approves the job's plan, and saves the results.
import { resolve } from 'node:path';
import { InputError } from '../core/input-error.js';
import { withScratchFile } from '../core/io/scratch.js';
import { clearStatus, progress, showStatus } from '../core/progress.js';
import { printable } from '../core/text.js';
import { type HostConfig, readConfig } from '../promptfoo/config.js';
import { evalSettings } from '../promptfoo/eval-settings.js';
import { deleteEval, evalDescription } from '../promptfoo/stored-eval.js';
import { approveSpending, requireWithinBudget } from './approval.js';
import { type ClaimedJournal, claimJournal } from './journal/claim.js';
import { runInputs } from './journal/run-inputs.js';
import { type Plan, type PlanReply, SCHEDULER_SWITCH } from './messages.js';
import { runWorker, type WorkerEnd } from './promptfoo-process.js';
import { openResultsFile, type ResultsFile, type ResultsKind } from './results-file.js';

/** The flags that every such command has. */
export interface RunFlags {
  out: string;
  /** True lets promptfoo's cache answer. False forgets an unfinished run. */
  cache?: boolean | undefined;
  resume?: boolean | undefined;
  force?: boolean | undefined;
  dryRun?: boolean | undefined;
}

export interface JobRun {
  /** Its name in cli/worker.ts. */
  job: string;
  options: unknown;
  /** It chooses each round from the last. */
  isAdaptive: boolean;
  config: HostConfig;
  flags: RunFlags;
  results: ResultsKind;
  /** The files that the command reads, beside the config. */
  reads: readonly unknown[];
  tell(note: string): void;
}

export interface FinishedRun<Answer> {
  answer: Answer;
  /** Where the results are. Nothing if the job asked no row. */
  path: string | undefined;
  /** It counts as unfinished until the command removes it or marks it finished. */
  journal: ClaimedJournal;
}

interface RunFiles {
  results: ResultsFile;
  journal: ClaimedJournal;
}

async function openFiles({ config, flags, results, reads, tell }: JobRun): Promise<RunFiles> {
  const { out, cache, resume = false, force } = flags;
  if (resume && cache === false)
    throw new InputError('--resume goes on with a run, and --no-cache forgets it. Give one or the other.');
  const allReads = [config.path, ...reads];
  const file = await openResultsFile(out, results, { inputs: allReads, force }, tell);
  const inputs = runInputs(await readConfig(config.path));
  return {
    results: file,
    journal: await claimJournal({ out, inputs, resume, afresh: cache === false, reads: allReads, force }),
  };
}

/** A dry run has no files, and is never approved. */
async function approve(plan: Plan, files: RunFiles | undefined, { flags, tell }: JobRun): Promise<PlanReply> {
  for (const note of plan.notes) tell(note);
  requireWithinBudget(plan);
  if (!files) return {};
  const { results, journal } = files;
  results.requireRoom(plan.resultBytes ?? 0);
  if (journal.note) tell(journal.note);
  const budget = await approveSpending(plan, '--budget');
  await results.beforeRun();
  await journal.start();
  return { approved: { budget, journal: journal.path, resumes: flags.resume === true } };
}

/** What the command has heard from its worker. */
interface Heard {
  isPlanned?: boolean;
  failure?: unknown;
  end?: { answer: unknown; rows: number };
  evalId?: string;
}

async function supervise(
  run: JobRun,
  files: RunFiles | undefined,
  outputs: readonly string[],
): Promise<Heard & WorkerEnd> {
  const { job, options, isAdaptive, config, flags, tell } = run;
  const heard: Heard = {};
  let advance = (): void => undefined;
  const worker = await runWorker({
    // Rounds may run in the config's folder, from where a relative path would lead nowhere.
    config: isAdaptive ? { ...config, path: resolve(config.path) } : config,
    order: { job, options, settings: evalSettings(config), scheduler: process.env[SCHEDULER_SWITCH] ?? '' },
    flags: [
      ...['--output', ...outputs, '--description', evalDescription(job)],
      ...(flags.cache ? [] : ['--no-cache']),
      ...(files ? [] : ['--no-write']),
      ...(isAdaptive ? ['--repeat', '1'] : []),
    ],
    env: isAdaptive ? { [SCHEDULER_SWITCH]: 'true' } : {},
    onMessage: (message) => {
      if ('note' in message) tell(message.note);
      if ('status' in message) showStatus(printable(message.status));
      if ('callEnded' in message) advance();
      if ('refusal' in message) heard.failure = new InputError(message.refusal);
      if ('rows' in message) heard.end = message;
      if ('evalId' in message) heard.evalId = message.evalId;
      if (!('plan' in message)) return undefined;
      heard.isPlanned = true;
      return approve(message.plan, files, run).then(
        (reply) => {
          advance = progress('calls made', message.plan.calls);
          return reply;
        },
        (error) => {
          heard.failure = error;
          return {};
        },
      );
    },
  });
  clearStatus();
  return { ...heard, ...worker };
}

/** Nothing after a dry run. */
export async function runJob<Answer>(run: JobRun): Promise<FinishedRun<Answer> | undefined> {
  const files = run.flags.dryRun ? undefined : await openFiles(run);
  return withScratchFile('results', async (stem) => {
    const outputs = files?.results.scratchFiles(stem) ?? [`${stem}.json`];
    const { isPlanned, failure, end, evalId, exited, output } = await supervise(run, files, outputs);
    // promptfoo stores an eval before it calls any hook, and a run that asked nothing should leave none.
    if (files && evalId && !end?.rows) await deleteEval(evalId);
    if (failure) throw failure;
    if (!isPlanned) throw new InputError(`promptfoo could not load ${run.config.path}. It said:\n${output}`);
    if (!files) return undefined;
    const path = end?.rows && exited ? await files.results.save(stem) : undefined;
    if (end && (path || end.rows === 0)) return { answer: end.answer as Answer, path, journal: files.journal };
    throw new InputError(
      `The run stopped before its end. Add --resume to go on from there. promptfoo said:\n${output}`,
    );
  });
}
