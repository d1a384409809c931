// The one loop behind every command that asks in rounds: a policy chooses, a runner asks, and a budget ends it.

import type { Result } from '../analysis/read/result.js';
import { type Budget, isInDollars, type Spent } from '../core/budget.js';
import { sum } from '../core/groups.js';
import type { Policy } from './policies/policy.js';

/** What a round brought, and all that it cost, with replies and graders. */
export interface Asked {
  results: Result[];
  tokens: number;
  dollars?: number;
  /** The run's budget was spent before every trial had been asked. */
  isCut?: boolean;
}

export interface Runner<Trial> {
  /** A trial's prompt tokens. */
  size(trial: Trial): number;
  run(trials: readonly Trial[]): Promise<Asked>;
  /** Asks a round that is the whole run. Its results go only to the run's file. */
  runOnlyRound?(trials: readonly Trial[]): void;
}

export interface Driven<Answer> extends Spent {
  answer: Answer;
  /** Whether the policy came to its end, or the budget left no room for another trial. */
  stopped: 'done' | 'budget';
}

/** Before any reply, a trial is guessed to cost twice its prompt in tokens. Its price in dollars is not guessed. */
const FIRST_MARKUP = 2;
/** After that it is guessed to cost what the last round's did, with this margin. */
const MARGIN = 1.25;

function affordable<Trial>(trials: readonly Trial[], costOf: (trial: Trial) => number, budget: number): Trial[] {
  let left = budget;
  const over = trials.findIndex((trial) => {
    left -= costOf(trial);
    return left < 0;
  });
  return trials.slice(0, over < 0 ? undefined : over);
}

/**
 * Runs a policy to its end, or to a budget. A round that would pass the budget is cut short. An only round is
 * never cut, since a part of it would earn no verdict: its command has had its whole cost approved.
 */
export async function drive<Trial, Answer>(
  policy: Policy<Trial, Answer>,
  runner: Runner<Trial>,
  budget: Budget,
  beforeRound?: (soFar: Answer, tokens: number) => void,
): Promise<Driven<Answer>> {
  const [unit, most] = isInDollars(budget) ? (['dollars', budget.dollars] as const) : (['tokens', budget] as const);
  const spent = { tokens: 0, dollars: 0 };
  let markup = unit === 'tokens' ? FIRST_MARKUP : 0;
  let isCut = false;
  let step = policy.next();
  while (!step.done) {
    const { ask, soFar, isOnlyRound } = step.value;
    beforeRound?.(soFar, spent.tokens);
    if (isOnlyRound && runner.runOnlyRound) {
      runner.runOnlyRound(ask);
      return { answer: soFar, stopped: 'done', ...spent };
    }
    const trials = isOnlyRound ? ask : affordable(ask, (trial) => markup * runner.size(trial), most - spent[unit]);
    if (isCut || trials.length === 0) return { answer: soFar, stopped: 'budget', ...spent };
    const round = { dollars: 0, isCut: false, ...(await runner.run(trials)) };
    if (round[unit] > 0) markup = (MARGIN * round[unit]) / sum(trials, runner.size);
    spent.tokens += round.tokens;
    spent.dollars += round.dollars;
    isCut = round.isCut;
    if (!isCut || round.results.length > 0) step = policy.next(round.results);
  }
  return { answer: step.value, stopped: 'done', ...spent };
}
