import type { Result } from '../../analysis/read/result.js';
import type { Policy } from './policy.js';

/** A fixed ladder asks every trial at every load, whatever the replies. */
export function* ladder<Trial>(trials: Trial[]): Policy<Trial, undefined> {
  yield { ask: trials, soFar: undefined, isOnlyRound: true };
}

/** The same in two rounds, so that the first can price the run. Its answer is the results that it got. */
export function* pricedLadder<Trial>(first: Trial[], rest: Trial[]): Policy<Trial, Result[]> {
  const priced = yield { ask: first, soFar: [] };
  return rest.length === 0 ? priced : [...priced, ...(yield { ask: rest, soFar: priced })];
}
