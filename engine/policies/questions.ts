// A policy made of several questions, such as the limit of each provider on each axis, which share their rounds.
//
// A question keeps no state. It is shown its results so far, and says what to ask next or why to stop. So a resumed run
// retraces its path, and a run that a budget cuts short still knows what it was about to ask.
import type { Result } from '../../analysis/read/result.js';
import type { Stop, StopReason } from '../../analysis/read/stop.js';
import { settleOutcomes } from '../../analysis/run-outcomes.js';
import type { Policy } from './policy.js';

/** The trials of a question's next round, or why it has none. */
export type Next<Trial> = Trial[] | StopReason;

export interface Question<Trial> {
  owns(result: Result): boolean;
  next(results: readonly Result[]): Next<Trial>;
}

export interface Progress<Trial> {
  results: Result[];
  next: Next<Trial>;
}

/** The results as they will be stored if the run stops here, so that a question judges them as a later `check` will. */
export const withStop = (results: readonly Result[], stop: Omit<Stop, 'version'>): Result[] =>
  results.map((result) => ({ ...result, row: { ...result.row, stop: { version: 1, ...stop } } }));

/** A question whose trials bring no result this many times in a row would never end. */
const MOST_EMPTY_ROUNDS = 2;

/** The answer has each question's progress, in order. `arrange` puts a round's trials in the order of asking. */
export function* askTogether<Trial>(
  questions: readonly Question<Trial>[],
  arrange: (trials: Trial[]) => Trial[] = (trials) => trials,
): Policy<Trial, Progress<Trial>[]> {
  const asked: Result[] = [];
  let progress = questions.map(({ next }) => ({ results: [] as Result[], next: next([]), emptyRounds: 0 }));
  for (;;) {
    const ask = progress.flatMap(({ next }) => (typeof next === 'string' ? [] : next));
    if (ask.length === 0) return progress;
    const round = yield { ask: arrange(ask), soFar: progress };
    // Each round numbers its calls from 0. Repeats are told apart, and outages from limits, by their order in the whole run.
    const first = asked.length;
    for (const [at, result] of round.entries()) asked.push({ ...result, line: first + at, callId: `${first + at}` });
    const settled = settleOutcomes(asked);
    progress = progress.map((before, at) => {
      if (typeof before.next === 'string') return before;
      const { owns, next } = questions[at] as Question<Trial>;
      const results = settled.filter(owns);
      const emptyRounds = results.length > before.results.length ? 0 : before.emptyRounds + 1;
      return { results, emptyRounds, next: emptyRounds < MOST_EMPTY_ROUNDS ? next(results) : 'errors' };
    });
  }
}
