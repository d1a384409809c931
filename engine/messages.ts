// What a command and its worker say to each other. The worker is `promptfoo eval`, with our hooks added (see worker.ts).
import type { Budget } from '../core/budget.js';
import type { EvalSettings } from '../promptfoo/eval-settings.js';
import type { Spending } from './approval.js';

/** Set in the worker's environment. */
export const WORKER_VARIABLE = 'PROMPTFOO_ATTENTION_WORKER';
export const isWorker = (): boolean => process.env[WORKER_VARIABLE] !== undefined && process.send !== undefined;

/**
 * With this set, promptfoo does not wait and ask again after a throttle. The eval that stores a search makes no calls,
 * so it starts with this set. The rounds get the user's own setting back.
 */
export const SCHEDULER_SWITCH = 'PROMPTFOO_DISABLE_ADAPTIVE_SCHEDULER';

/** The command's first message. */
export interface JobOrder {
  job: string;
  options: unknown;
  settings: EvalSettings;
  /** The user's own value of SCHEDULER_SWITCH. */
  scheduler: string;
}

/** What a job announces before its first call. */
export interface Plan extends Spending {
  notes: string[];
  /** A request to print, for a run that makes no call. */
  preview?: string;
  /** The calls to be made, if the command is to count them as they end. */
  calls?: number | 'unknown';
  /** The size of the results, where it can be guessed. */
  resultBytes?: number;
}

/** The command's reply to a plan. Without `approved`, the worker makes no call. */
export interface PlanReply {
  approved?: { budget: Budget; journal: string; resumes: boolean };
}

export type WorkerMessage =
  | { note: string }
  /** A line of progress, which the next one replaces. */
  | { status: string }
  /** The job's answer if it were stopped now. */
  | { soFar: unknown }
  | { plan: Plan }
  | { callEnded: true }
  | { refusal: string }
  /** The job's answer, and how many rows the eval will store. */
  | { answer: unknown; rows: number }
  /** The eval has ended. It has lost rows if its database holds fewer than it made. */
  | { evalId: string; hasLostRows: boolean };
