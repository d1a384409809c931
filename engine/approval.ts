// Whether a run may spend what it has announced. The commands and the beforeAll hook both ask here.

import { createInterface } from 'node:readline/promises';
import { type Budget, isInDollars } from '../core/budget.js';
import { InputError } from '../core/input-error.js';
import { plural } from '../core/text.js';

/** With no budget, a larger run needs the user's word. */
const TOKENS_UNASKED = 2_000_000;
/** With no budget, a run still stops if providers report this many times what was announced, and over that sum. */
const LEEWAY = 2;

export interface Spending {
  /** What the run expects to use. */
  tokens: number;
  budget: Budget | undefined;
  /** How to make the run smaller, as words to follow "or". */
  advice: string;
}

export const aboutTokens = (tokens: number): string => `about ${plural(Number(tokens.toPrecision(2)), 'prompt token')}`;

/** Where a run with no budget stops, if it announced these tokens. */
export const defaultBudget = (tokens: number): number => Math.max(TOKENS_UNASKED, LEEWAY * tokens);

export function requireWithinBudget({ tokens, budget, advice }: Spending): void {
  // A run has no price until its first calls.
  if (budget === undefined || isInDollars(budget) || tokens <= budget) return;
  const slip = budget < 1000 ? " For dollars, use single quotes, as in '$15'." : '';
  throw new InputError(
    `That is ${aboutTokens(tokens)} in all, and the budget is ${budget.toLocaleString('en')}. Raise it, or ${advice}.${slip}`,
  );
}

async function userAgrees(question: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C and Ctrl-D close the terminal without an answer.
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const answer = await Promise.race([terminal.question(`${question} [y/N] `), closed]).catch(() => '');
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

/**
 * Gives the budget at which the run must stop, or throws if it may not start. `option` is how a budget is set
 * where this run was started, such as "--budget".
 */
export async function approveSpending(spending: Spending, option: string): Promise<Budget> {
  const { tokens, budget, advice } = spending;
  requireWithinBudget(spending);
  if (budget !== undefined) return budget;
  const excess = `That is over the ${plural(TOKENS_UNASKED, 'token')} that a run may use unasked.`;
  if (tokens > TOKENS_UNASKED && !(await userAgrees(`${excess} Go on?`))) {
    // With room to spare, since providers count a little differently.
    const enough = Math.ceil((1.2 * tokens) / 1e6);
    throw new InputError(`${excess} Allow it with "${option} ${enough}M", or ${advice}.`);
  }
  return defaultBudget(tokens);
}
