// The span search finds the load at which one provider's score on one axis falls to a half.
//
// It climbs from cheap loads, and then spends its rows around the likely crossing (see span-rounds.ts). It ends at the
// first planned look (see stats/span-looks.ts) at which the span's interval is narrow enough, or lies off the range of
// loads. Given the same replies, it asks the same rows, so a resumed search retraces its path through the journal.
import { isBlocked } from '../../analysis/limit.js';
import type { Result } from '../../analysis/read/result.js';
import { settleOutcomes } from '../../analysis/run-outcomes.js';
import { type SearchOutcome, searchOutcome, searchScores } from '../../analysis/search-outcome.js';
import { maxOf } from '../../core/groups.js';
import type { Span } from '../../stats/span.js';
import { SEARCH_LOOKS } from '../../stats/span-looks.js';
import type { Policy } from './policy.js';
import { type LoadRange, nextLoads } from './span-rounds.js';

/** One row to ask. Each has a sample of its own, so that rows are independent. */
export interface Trial {
  load: number;
  sample: number;
}

export interface Goal {
  range: LoadRange;
  /** Stop when the interval's top is at most this many times its bottom. */
  precision: number;
}

export type Ending = 'precision' | 'range' | 'budget' | 'errors';

export interface Search {
  /** Each call as it came back. */
  asked: Result[];
  /** The same calls, with the outcomes that the whole search shows, such as an overflow. */
  results: Result[];
  outcome: SearchOutcome;
  /** Whether the last round reached the rows of a planned look. */
  isLook: boolean;
  ending: Ending;
}

/** Prompt and reply tokens, for each provider and axis. */
export const DEFAULT_BUDGET = 400_000;
export const DEFAULT_PRECISION = 2;

const ROWS_AT_AN_END = 6;
/** Ends a search that no budget would, such as one on a score that sits at a half whatever the load. */
const MOST_ROWS = 2000;

export const halfSpan = ({ spans }: SearchOutcome): Span | undefined => spans.find(({ level }) => level === 0.5);

/** Why a search that has come this far stops, if it does. `top` is the heaviest load that it may still ask. */
export function endingNow(
  { results, outcome, isLook }: Search,
  { range: { least }, precision }: Goal,
  top: number,
): Ending | undefined {
  if (top < least) return 'range';
  const { low, high, where } = halfSpan(outcome) ?? {};
  const enoughAt = (load: number): boolean =>
    results.filter(({ row, outcome }) => row.load === load && outcome !== 'error').length >= ROWS_AT_AN_END;
  if (!low || !high) return top === least && enoughAt(least) ? 'range' : undefined;
  // Rows at the top are the dearest. So an end of the range at which every row agrees need not wait for a look.
  const scores = searchScores(results, outcome.limit);
  const isSettledAt = (end: number, agrees: (value: number) => boolean): boolean =>
    enoughAt(end) && (isLook || scores.every(({ load, value }) => load !== end || agrees(value)));
  if (low.where === 'above' && isSettledAt(top, (value) => value >= 0.5)) return 'range';
  if (high.where === 'below' && isSettledAt(least, (value) => value < 0.5)) return 'range';
  if (!isLook || high.load > precision * Math.max(1, low.load)) return undefined;
  if (low.where === 'at' && high.where === 'at') return 'precision';
  // The interval runs off the end of the range, and more rows there would not close it.
  return where === 'at' ? undefined : enoughAt(where === 'above' ? top : least) ? 'range' : undefined;
}

/**
 * Once calls overflow or are cut off, the search stays well under that load, so that little is paid for rows that
 * cannot count. A limit that showed only once may be a fluke, and is ignored.
 */
function loadUnderLimit({ results, outcome: { limit } }: Search): number {
  const repeats = limit && results.filter((result) => isBlocked(result) && result.row.load >= limit.load).length > 1;
  return repeats ? Math.floor(0.75 * limit.load) : Number.POSITIVE_INFINITY;
}

/**
 * After a round of nothing but errors, the rounds that tell an outage from a limit: a load that has worked, and then
 * the failed ones again. None if no lighter load has worked.
 */
function controlRounds({ results }: Search, loads: number[]): number[][] {
  const lightest = Math.min(...results.filter(({ grade }) => grade).map(({ row }) => row.load));
  return lightest < Math.max(...loads) ? [[lightest], loads] : [];
}

export function* spanSearch(goal: Goal): Policy<Trial, Search> {
  const { least } = goal.range;
  let search: Search = { asked: [], results: [], outcome: searchOutcome([], least), isLook: false, ending: 'budget' };
  let looksTaken = 0;
  let ceiling = goal.range.top;
  let controls: number[][] = [];
  while (search.asked.length < MOST_ROWS) {
    ceiling = Math.min(ceiling, loadUnderLimit(search));
    const control = controls.shift();
    const ending = control ? undefined : endingNow(search, goal, ceiling);
    if (ending) return { ...search, ending };

    const tried = search.asked.map(({ row }) => row.load);
    const scores = searchScores(search.results, search.outcome.limit);
    const loads = control ?? nextLoads({ ...goal.range, top: ceiling }, scores, tried);
    const firstSample = 1 + maxOf(search.asked, ({ row }) => row.sample, -1);
    const round = yield {
      ask: loads.map((load, at) => ({ load, sample: firstSample + at })),
      soFar: { ...search, ending: control ? 'errors' : 'budget' },
    };

    const asked = [...search.asked, ...round.toSorted((a, b) => a.row.sample - b.row.sample)];
    const results = settleOutcomes(asked);
    const outcome = searchOutcome(results, least);
    const looksDue = SEARCH_LOOKS.filter((rows) => rows <= outcome.rows).length;
    search = { ...search, asked, results, outcome, isLook: looksDue > looksTaken };
    looksTaken = Math.max(looksTaken, looksDue);
    if (results.some(({ row, outcome }) => row.sample >= firstSample && outcome !== 'error')) continue;
    const failedLoads = asked.slice(tried.length).map(({ row }) => row.load);
    controls = control ? [] : controlRounds(search, failedLoads);
    if (controls.length === 0) return { ...search, ending: 'errors' };
  }
  return search;
}
