import { CAUSES, type Cause, TIERS, type Tier } from '../core/grade.js';
import { sum } from '../core/groups.js';
import { type ErrorLine, errorLines } from './error-lines.js';
import type { Result } from './read/result.js';
import { type Spend, spendOf } from './spend.js';

/** What happened to a provider's calls. Tiers, refusals and slips count answers; the rest count calls. */
export interface Tally extends Spend {
  calls: number;
  /** Failed calls, including overflows. */
  errors: number;
  overflows: number;
  /** The commonest errors. */
  errorMessages: ErrorLine[];
  cutOff: number;
  /** Replies that were not truncated, yet had no readable answer at all. */
  unanswered: number;
  /** Of those, the ones that were declined or filtered. */
  declined: number;
  /** Calls whose grade was overridden, because the rest of the run showed it to be unfair. */
  overruled: number;
  tiers: Record<Tier, number>;
  refusals: Record<Cause, number>;
  slips: Record<string, number>;
  tokens: { prompt: number; reply: number };
}

const zeros = <K extends string>(keys: readonly K[]): Record<K, number> =>
  Object.fromEntries(keys.map((key) => [key, 0])) as Record<K, number>;

export function tally(results: readonly Result[], slipNames: readonly string[]): Tally {
  const tiers = zeros(TIERS);
  const refusals = zeros(CAUSES);
  const slips = zeros(slipNames);
  for (const { tier, cause, slip } of results.flatMap(({ grade }) => grade?.queries ?? [])) {
    tiers[tier]++;
    if (cause) refusals[cause]++;
    if (slip) slips[slip] = (slips[slip] ?? 0) + 1;
  }
  const failed = results.filter(({ grade }) => !grade);
  return {
    calls: results.length,
    errors: failed.length,
    overflows: results.filter(({ outcome }) => outcome === 'overflow').length,
    errorMessages: errorLines(failed.map(({ error = '' }) => error)),
    cutOff: results.filter(({ outcome }) => outcome === 'cut off').length,
    unanswered: results.filter(
      ({ outcome, grade }) => outcome === 'answered' && grade?.queries.every(({ cause }) => cause),
    ).length,
    declined: results.filter(
      ({ outcome, grade }) => outcome === 'answered' && grade?.queries.every(({ cause }) => cause === 'declined'),
    ).length,
    overruled: results.filter(({ overruled }) => overruled).length,
    tiers,
    refusals,
    slips,
    tokens: {
      prompt: sum(results, ({ promptTokens }) => promptTokens),
      reply: sum(results, ({ replyTokens }) => replyTokens),
    },
    ...spendOf(results),
  };
}
