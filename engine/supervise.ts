// Runs a job's worker once, and gathers what it says.
import { InputError } from '../core/input-error.js';
import { clearStatus, progress, showStatus } from '../core/progress.js';
import { printable } from '../core/text.js';
import type { HostConfig } from '../promptfoo/config.js';
import { evalSettings } from '../promptfoo/eval-settings.js';
import { evalDescription } from '../promptfoo/stored-eval.js';
import { type Plan, type PlanReply, SCHEDULER_SWITCH } from './messages.js';
import { runWorker, type WorkerEnd } from './promptfoo-process.js';

export interface WorkerJob {
  /** Its name in cli/worker.ts. */
  job: string;
  options: unknown;
  /** It chooses each round from the last. */
  isAdaptive: boolean;
  config: HostConfig;
  tell(note: string): void;
  onSoFar?(answer: unknown): void;
}

/** What the command has heard from its worker. */
export interface Heard {
  isPlanned?: boolean;
  /** Its plan was approved. */
  hasStarted?: boolean;
  failure?: unknown;
  end?: { answer: unknown; rows: number };
  evalId?: string;
  hasLostRows?: boolean;
}

/** `flags` are for `promptfoo eval`. */
export async function supervise(
  run: WorkerJob,
  flags: readonly string[],
  approve: (plan: Plan) => Promise<PlanReply>,
): Promise<Heard & WorkerEnd> {
  const { job, options, isAdaptive, config, tell } = run;
  const heard: Heard = {};
  let advance = (): void => undefined;
  const worker = await runWorker({
    config,
    order: { job, options, settings: evalSettings(config), scheduler: process.env[SCHEDULER_SWITCH] ?? '' },
    flags: [...flags, '--description', evalDescription(job), ...(isAdaptive ? ['--repeat', '1'] : [])],
    env: isAdaptive ? { [SCHEDULER_SWITCH]: 'true' } : {},
    onMessage: (message) => {
      if ('note' in message) tell(message.note);
      if ('status' in message) showStatus(printable(message.status));
      if ('soFar' in message) run.onSoFar?.(message.soFar);
      if ('callEnded' in message) advance();
      if ('refusal' in message) heard.failure = new InputError(message.refusal);
      if ('rows' in message) heard.end = message;
      if ('evalId' in message) Object.assign(heard, message);
      if (!('plan' in message)) return undefined;
      heard.isPlanned = true;
      return approve(message.plan).then(
        (reply) => {
          heard.hasStarted = reply.approved !== undefined;
          advance = progress('calls made', Number(message.plan.calls) || undefined);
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
