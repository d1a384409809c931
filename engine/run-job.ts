// The command's side of a run. It checks its files, starts the worker, approves the job's plan, and saves the results.
import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { onExit } from 'signal-exit';
import { InputError } from '../core/input-error.js';
import { withScratchFile } from '../core/io/scratch.js';
import { readConfig } from '../promptfoo/config.js';
import { deleteEval } from '../promptfoo/stored-eval.js';
import { approveSpending, requireWithinBudget } from './approval.js';
import { type ClaimedJournal, claimJournal } from './journal/claim.js';
import { runInputs } from './journal/run-inputs.js';
import type { Plan, PlanReply } from './messages.js';
import type { WorkerEnd } from './promptfoo-process.js';
import { openResultsFile, type ResultsFile, type ResultsKind } from './results-file.js';
import { type Heard, supervise, type WorkerJob } from './supervise.js';

/** The flags that every such command has. */
export interface RunFlags {
  out: string;
  /** True lets promptfoo's cache answer. False forgets an unfinished run. */
  cache?: boolean | undefined;
  resume?: boolean | undefined;
  force?: boolean | undefined;
  dryRun?: boolean | undefined;
}

export interface JobRun extends WorkerJob {
  flags: RunFlags;
  /** Without this, the job stores no rows, and its command writes `out` itself. */
  results?: ResultsKind;
  /** For a search, the axes that it replaces in its journal. It keeps the others. */
  axes?: readonly string[];
  /** The files that the command reads, beside the config. */
  reads: readonly unknown[];
  /** promptfoo's own flags that choose tests, prompts or providers. */
  filters?: readonly string[];
  /** For a run that stops before its end. Writes what the job has found to `out`, and says whether there was anything. */
  saveSoFar?(): boolean;
}

export interface FinishedRun<Answer> {
  answer: Answer;
  /** Where the results are. Nothing if the job asked no row. */
  path: string | undefined;
  /** It counts as unfinished until the command removes it or marks it finished. */
  journal: ClaimedJournal;
}

interface RunFiles {
  results: ResultsFile | undefined;
  journal: ClaimedJournal;
}

async function openFiles({ config, flags, results, axes, reads, filters = [], tell }: JobRun): Promise<RunFiles> {
  const { out, cache, resume = false, force } = flags;
  if (resume && cache === false)
    throw new InputError('--resume goes on with a run, and --no-cache forgets it. Give one or the other.');
  const allReads = [config.path, ...reads];
  const file = results && (await openResultsFile(out, results, { inputs: allReads, force }, tell));
  const inputs = runInputs(await readConfig(config.path), filters);
  return {
    results: file,
    journal: await claimJournal({ out, inputs, resume, afresh: cache === false, axes, reads: allReads, force }),
  };
}

/** A dry run has no files, and is never approved. */
async function approve(plan: Plan, files: RunFiles | undefined, { flags, tell }: JobRun): Promise<PlanReply> {
  if (plan.preview) process.stdout.write(`${plan.preview}\n`);
  for (const note of plan.notes) tell(note);
  requireWithinBudget(plan);
  if (!files) return {};
  const { results, journal } = files;
  results?.requireRoom(plan.resultBytes ?? 0);
  if (journal.note) tell(journal.note);
  const budget = await approveSpending(plan, '--budget');
  await results?.beforeRun();
  await journal.start();
  return { approved: { budget, journal: journal.path, resumes: flags.resume === true } };
}

const TRIES = 4;

/**
 * promptfoo's database does not always survive two evals at once: one may crash, or lose rows in silence. Such a worker is
 * started again, and takes what the first one paid for from the journal.
 */
async function runToTheEnd(run: JobRun, files: RunFiles | undefined, stem: string): Promise<Heard & WorkerEnd> {
  const outputs = files?.results?.scratchFiles(stem) ?? [`${stem}.json`];
  const flags = [
    '--output',
    ...outputs,
    ...(run.filters ?? []),
    ...(run.flags.cache ? [] : ['--no-cache']),
    ...(files?.results ? [] : ['--no-write']),
  ];
  let first: PlanReply | undefined;
  const approveOnce = async (plan: Plan): Promise<PlanReply> => {
    if (first?.approved) return { approved: { ...first.approved, resumes: true } };
    first = await approve(plan, files, run);
    return first;
  };
  for (let tries = 1; ; tries++) {
    const heard = await supervise(run, flags, approveOnce);
    const isSpoiled = heard.hasLostRows || heard.foundDatabaseBusy;
    if (!isSpoiled || heard.failure || !files || tries === TRIES) return heard;
    if (files.results && heard.evalId) await deleteEval(heard.evalId);
    for (const output of outputs) rmSync(output, { force: true });
    // A random wait, so that two such runs do not meet again.
    await sleep(Math.random() * 2000 * tries);
  }
}

function runAndSave<Answer>(run: JobRun, files: RunFiles | undefined): Promise<FinishedRun<Answer> | undefined> {
  return withScratchFile('results', async (stem) => {
    const { isPlanned, hasStarted, failure, end, evalId, exited, output } = await runToTheEnd(run, files, stem);
    // promptfoo stores an eval before it calls any hook, and a run that asked nothing should leave none.
    if (files?.results && evalId && !end?.rows) await deleteEval(evalId);
    // A job that refuses after its first calls has ended, and leaves nothing to resume.
    if (failure && hasStarted && !run.flags.resume) files?.journal.remove();
    if (failure) throw failure;
    if (!isPlanned) throw new InputError(`promptfoo could not load ${run.config.path}. It said:\n${output}`);
    if (!files) return undefined;
    const path = end?.rows && exited ? await files.results?.save(stem) : undefined;
    if (end && (path || end.rows === 0)) return { answer: end.answer as Answer, path, journal: files.journal };
    throw new InputError(
      `The run stopped before its end. Add --resume to go on from there. promptfoo said:\n${output}`,
    );
  });
}

/** Nothing after a dry run. */
export async function runJob<Answer>(run: JobRun): Promise<FinishedRun<Answer> | undefined> {
  if (run.flags.dryRun) return runAndSave(run, undefined);
  const files = await openFiles(run);
  const { journal } = files;
  const tellKept = (what: string): void => run.tell(`Stopped. ${what}. Add --resume to go on from there.`);
  const soFar = `What is known so far is in ${run.flags.out}`;
  const stopWatching = onExit(() => {
    if (journal.hasStarted()) tellKept(run.saveSoFar?.() ? soFar : `The replies so far are in ${journal.path}`);
  });
  try {
    return await runAndSave(run, files);
  } catch (error) {
    if (run.saveSoFar?.()) tellKept(soFar);
    throw error;
  } finally {
    stopWatching();
  }
}
