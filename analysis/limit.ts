import { capAdvice, windowAdvice } from '../promptfoo/families.js';
import { errorLines } from './error-lines.js';
import type { Result } from './read/result.js';
import { isOwnTest } from './read/row-facts.js';

/**
 * A limit is the load from which a provider cannot be tested, for a reason other than attention, such as its context
 * window. It is unrelated to `LoadLimits`, the loads at which a user's tests held and broke.
 */
export interface Limit {
  cause:
    | 'context overflow'
    | "the account's rate limit"
    | "the service's cap on tools"
    | 'calls that fail'
    | 'cut-off replies';
  load: number;
  /** The setting that would lift it. */
  advice: string;
}

/** Whether the call overflowed or was truncated. On a user's own test, a truncated reply is an ordinary failure. */
export const isBlocked = ({ outcome, row }: Result): boolean =>
  outcome === 'overflow' || (outcome === 'cut off' && !isOwnTest(row));

/** Whether a call says anything about the effect of its load. */
export const isTelling = (result: Result): boolean => result.outcome !== 'error' && !isBlocked(result);

/** Why a long prompt was rejected, with advice. If the cause is unknown, the advice only quotes the server. */
export function overflowCause({ refusedBy, providerId, error = '' }: Result): Omit<Limit, 'load'> {
  if (refusedBy === undefined) return { cause: 'context overflow', advice: windowAdvice(providerId) };
  if (refusedBy === 'tool cap') return { cause: "the service's cap on tools", advice: 'Use lighter loads' };
  if (refusedBy === 'account')
    return {
      cause: "the account's rate limit",
      advice: "Raise the account's limit on tokens a minute, or use lighter loads",
    };
  const said = errorLines([error])[0]?.message.replace(/\.$/, '');
  return { cause: 'calls that fail', advice: `Only long prompts fail, and the cause is not known: "${said}"` };
}

/** On one axis, the lowest load with an overflow, or from which half the replies or more were cut off. */
export function limitOf(results: readonly Result[]): Limit | null {
  const sorted = results.filter(({ outcome }) => outcome !== 'error').sort((a, b) => a.row.load - b.row.load);
  const loads = new Set(sorted.filter(isBlocked).map(({ row }) => row.load));
  for (const load of loads) {
    const from = sorted.filter(({ row }) => row.load >= load);
    const overflow = from.find(({ row, outcome }) => row.load === load && outcome === 'overflow');
    if (overflow) return { ...overflowCause(overflow), load };
    const blocked = from.filter(isBlocked).length;
    if (blocked === from.length || (blocked >= 2 && blocked >= from.length / 2))
      return { cause: 'cut-off replies', load, advice: capAdvice((from[0] as Result).providerId) };
  }
  return null;
}

/** The calls that a curve is fitted to: those below the limit that neither failed nor were blocked. */
export function underLimit(results: readonly Result[], limit: Limit | null): Result[] {
  return results.filter((result) => isTelling(result) && (!limit || result.row.load < limit.load));
}
