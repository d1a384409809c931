// The one loop behind every command that asks in rounds: a policy chooses, a runner asks, and a budget ends it.
import type { Result } from '../analysis/read/result.js';
import { sum } from '../core/groups.js';
import type { Policy } from './policies/policy.js';

export interface Runner<Trial> {
  /** A trial's prompt tokens. */
  size(trial: Trial): number;
  /** Asks a round. `tokens` is all that it cost, with replies and graders. */
  run(trials: readonly Trial[]): Promise<{ results: Result[]; tokens: number }>;
  /** Asks a round that is the whole run. Its results go only to the run's file. */
  runOnlyRound?(trials: readonly Trial[]): void;
}

export interface Driven<Answer> {
  answer: Answer;
  /** Whether the policy came to its end, or the budget left no room for another trial. */
  stopped: 'done' | 'budget';
  tokens: number;
}

/** Before any reply, a trial is guessed to cost twice its prompt. */
const FIRST_MARKUP = 2;
/** After that it is guessed to cost what the last round's did, with this margin. */
const MARGIN = 1.25;

function affordable<Trial>(trials: readonly Trial[], costOf: (trial: Trial) => number, tokens: number): Trial[] {
  let left = tokens;
  const over = trials.findIndex((trial) => {
    left -= costOf(trial);
    return left < 0;
  });
  return trials.slice(0, over < 0 ? undefined : over);
}

/**
 * Runs a policy to its end, or to a budget in tokens. A round that would pass the budget is cut short. An only round is
 * never cut, since a part of it would earn no verdict: its command has had its whole cost approved.
 */
export async function drive<Trial, Answer>(
  policy: Policy<Trial, Answer>,
  runner: Runner<Trial>,
  budget: number,
  beforeRound?: (soFar: Answer, tokens: number) => void,
): Promise<Driven<Answer>> {
  let tokens = 0;
  let markup = FIRST_MARKUP;
  let step = policy.next();
  while (!step.done) {
    const { ask, soFar, isOnlyRound } = step.value;
    beforeRound?.(soFar, tokens);
    if (isOnlyRound && runner.runOnlyRound) {
      runner.runOnlyRound(ask);
      return { answer: soFar, stopped: 'done', tokens };
    }
    const trials = isOnlyRound ? ask : affordable(ask, (trial) => markup * runner.size(trial), budget - tokens);
    if (trials.length === 0) return { answer: soFar, stopped: 'budget', tokens };
    const round = await runner.run(trials);
    if (round.tokens > 0) markup = (MARGIN * round.tokens) / sum(trials, runner.size);
    tokens += round.tokens;
    step = policy.next(round.results);
  }
  return { answer: step.value, stopped: 'done', tokens };
}
