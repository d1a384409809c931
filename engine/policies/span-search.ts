import { isBlocked } from '../../analysis/limit.js';
import type { Result } from '../../analysis/read/result.js';
import { settleOutcomes } from '../../analysis/run-outcomes.js';
import { type SearchOutcome, searchOutcome, searchScores } from '../../analysis/search-outcome.js';
import { sum } from '../../core/groups.js';
import type { Span } from '../../stats/span.js';
import { nextLoads, type Range } from './span-rounds.js';

/** One row to ask. Each has a sample of its own, so that rows are independent. */
export interface Trial {
  load: number;
  sample: number;
}

export interface Goal {
  range: Range;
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
  /** Each call as it came back, and as the whole search shows it. */
  asked: Result[];
  results: Result[];
  tokens: number;
  outcome: SearchOutcome;
}

export type Ending = 'precision' | 'range' | 'budget' | 'errors';

export type Search = SearchState & { ending: Ending };

/** For each provider and axis. */
export const DEFAULT_BUDGET = 400_000;
export const DEFAULT_PRECISION = 2;

/** An interval from fewer rows is too often narrow by luck. */
const FEWEST_ROWS = 30;
const ROWS_AT_AN_END = 6;
/** Ends a search that no budget would, such as one on a score that sits at a half whatever the load. */
const MOST_ROWS = 2000;

export const halfSpan = ({ spans }: SearchOutcome): Span | undefined => spans.find(({ level }) => level === 0.5);

/** Why a search that has come this far stops, if it does. `top` is the heaviest load that it may still ask. */
export function settled(
  { results, outcome }: SearchState,
  { range: { least }, precision }: Goal,
  top: number,
): Ending | undefined {
  if (top < least) return 'range';
  const { low, high, where } = halfSpan(outcome) ?? {};
  const enoughAt = (load: number): boolean =>
    results.filter(({ row, outcome }) => row.load === load && outcome !== 'error').length >= ROWS_AT_AN_END;
  if (!low || !high) return top === least && enoughAt(least) ? 'range' : undefined;
  if ((low.where === 'above' && enoughAt(top)) || (high.where === 'below' && enoughAt(least))) return 'range';
  if (outcome.rows < FEWEST_ROWS || high.load > precision * Math.max(1, low.load)) return undefined;
  if (low.where === 'at' && high.where === 'at') return 'precision';
  // The interval runs off the end of the range, and more rows there would not close it.
  return where === 'at' ? undefined : enoughAt(where === 'above' ? top : least) ? 'range' : undefined;
}

/** Well under a limit, so that little is paid for rows that cannot count. A limit that showed once may be a fluke. */
function loadUnderLimit({ results, outcome: { limit } }: SearchState): number {
  const repeats = limit && results.filter((result) => isBlocked(result) && result.row.load >= limit.load).length > 1;
  return repeats ? Math.floor(0.75 * limit.load) : Number.POSITIVE_INFINITY;
}

/**
 * After a round of nothing but errors, the rounds that tell an outage from a limit: a load that has worked, and then
 * the failed ones again. None if no lighter load has worked.
 */
function controlRounds({ results }: SearchState, failed: readonly Trial[]): number[][] {
  const loads = failed.map(({ load }) => load);
  const lightest = Math.min(...results.filter(({ grade }) => grade).map(({ row }) => row.load));
  return lightest < Math.max(...loads) ? [[lightest], loads] : [];
}

/** Finds where one provider's score on one axis falls to a half. Given the same replies, it asks the same rows. */
export async function search(goal: Goal, runner: Runner): Promise<Search> {
  const state: SearchState = {
    trials: [],
    asked: [],
    results: [],
    tokens: 0,
    outcome: searchOutcome([], goal.range.least),
  };
  // Tokens spent for each token of prompt. A guess at first, then what the last round showed, with a margin.
  let markup = 2;
  let ceiling = goal.range.top;
  let controls: number[][] = [];
  while (state.trials.length < MOST_ROWS) {
    ceiling = Math.min(ceiling, loadUnderLimit(state));
    const control = controls.shift();
    const ending = control ? undefined : settled(state, goal, ceiling);
    if (ending) return { ...state, ending };

    const tried = state.trials.map(({ load }) => load);
    const wanted =
      control ?? nextLoads({ ...goal.range, top: ceiling }, searchScores(state.results, state.outcome.limit), tried);
    const trials: Trial[] = [];
    let expected = state.tokens;
    for (const load of wanted) {
      const trial = { load, sample: state.trials.length + trials.length };
      expected += markup * runner.size(trial);
      if (expected > goal.budget) break;
      trials.push(trial);
    }
    if (trials.length === 0) return { ...state, ending: control ? 'errors' : 'budget' };

    const { results, tokens } = await runner.run(trials);
    if (tokens > 0) markup = (1.25 * tokens) / sum(trials, runner.size);
    const first = state.trials.length;
    state.trials.push(...trials);
    state.asked.push(...results);
    state.results = settleOutcomes(state.asked);
    state.tokens += tokens;
    state.outcome = searchOutcome(state.results, goal.range.least);
    runner.progress?.(state);
    if (state.results.some(({ row, outcome }) => row.sample >= first && outcome !== 'error')) continue;
    controls = control ? [] : controlRounds(state, trials);
    if (controls.length === 0) return { ...state, ending: 'errors' };
  }
  return { ...state, ending: 'budget' };
}
