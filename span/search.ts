import { type Axis, LOADS } from '../generators/task.js';
import type { Result } from '../report/input/result.js';
import { isInformative, type SearchOutcome, searchOutcome, searchScores } from '../report/search-outcome.js';
import { sum } from '../report/stats/groups.js';
import type { Span } from '../report/stats/span.js';
import { nextLoads, RANGES } from './rounds.js';

/** One row to ask. Each has a sample of its own, so that rows are independent. */
export interface Trial {
  load: number;
  sample: number;
}

export interface Goal {
  axis: Axis;
  /** Stop when the interval's top is at most this many times its bottom. */
  precision: number;
  /** Prompt and reply tokens together. */
  budget: number;
}

export interface Runner {
  /** A rough count of a row's prompt tokens. */
  size(trial: Trial): number;
  /** Asks the rows. `tokens` is what the round cost in all. */
  run(trials: readonly Trial[]): Promise<{ results: Result[]; tokens: number }>;
  progress?(state: SearchState): void;
}

export interface SearchState {
  trials: Trial[];
  results: Result[];
  tokens: number;
  outcome: SearchOutcome;
}

export type Ending = 'precision' | 'range' | 'budget' | 'errors';

/** For each provider and axis. */
export const DEFAULT_BUDGET = 400_000;
export const DEFAULT_PRECISION = 2;

/** An interval from fewer rows is too often narrow by luck. */
const FEWEST_ROWS = 30;
const ROWS_AT_AN_END = 6;
/** Ends a search that no budget would, such as one on a score that sits at a half whatever the load. */
const MOST_ROWS = 2000;

export const halfSpan = ({ spans }: SearchOutcome): Span | undefined => spans.find(({ level }) => level === 0.5);

function settled({ results, outcome }: SearchState, { axis, precision }: Goal, top: number): Ending | undefined {
  const { least } = LOADS[axis];
  if (top < least) return 'range';
  const { low, high, where } = halfSpan(outcome) ?? {};
  const enoughAt = (load: number): boolean => results.filter(({ row }) => row.load === load).length >= ROWS_AT_AN_END;
  if (!low || !high) return top === least && enoughAt(least) ? 'range' : undefined;
  if ((low.where === 'above' && enoughAt(top)) || (high.where === 'below' && enoughAt(least))) return 'range';
  if (outcome.rows < FEWEST_ROWS || high.load > precision * Math.max(1, low.load)) return undefined;
  if (low.where === 'at' && high.where === 'at') return 'precision';
  // The interval runs off the end of the range, and more rows there would not close it.
  return where === 'at' ? undefined : enoughAt(where === 'above' ? top : least) ? 'range' : undefined;
}

/** Finds where one provider's score on one axis falls to a half. Given the same replies, it asks the same rows. */
export async function search(goal: Goal, runner: Runner): Promise<SearchState & { ending: Ending }> {
  const state: SearchState = { trials: [], results: [], tokens: 0, outcome: searchOutcome([]) };
  // Tokens spent for each token of prompt. A guess at first, then what the last round showed, with a margin.
  let markup = 2;
  let ceiling = RANGES[goal.axis].top;
  while (state.trials.length < MOST_ROWS) {
    const { limit } = state.outcome;
    // Well under the limit, so that little is paid for rows that cannot count.
    if (limit) ceiling = Math.min(ceiling, Math.floor(0.75 * limit.load));
    const ending = settled(state, goal, ceiling);
    if (ending) return { ...state, ending };

    const tried = state.trials.map(({ load }) => load);
    const wanted = nextLoads(goal.axis, searchScores(state.results), tried, ceiling);
    const trials: Trial[] = [];
    let expected = state.tokens;
    for (const load of wanted) {
      const trial = { load, sample: state.trials.length + trials.length };
      expected += markup * runner.size(trial);
      if (expected > goal.budget) break;
      trials.push(trial);
    }
    if (trials.length === 0) break;

    const { results, tokens } = await runner.run(trials);
    if (tokens > 0) markup = (1.25 * tokens) / sum(trials, runner.size);
    state.trials.push(...trials);
    state.results.push(...results);
    state.tokens += tokens;
    state.outcome = searchOutcome(state.results);
    runner.progress?.(state);
    if (!results.some(isInformative)) return { ...state, ending: 'errors' };
  }
  return { ...state, ending: 'budget' };
}
