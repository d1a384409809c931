import type { Policy } from './policy.js';

/** A fixed ladder asks every trial at every load, whatever the replies. */
export function* ladder<Trial>(trials: Trial[]): Policy<Trial, undefined> {
  yield { ask: trials, soFar: undefined, isOnlyRound: true };
}
