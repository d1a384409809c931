import { factsIn } from '../../analysis/read/row-facts.js';
import { faultsRequest, saysTransformThrew, statusIn } from '../../promptfoo/error-wording.js';
import type { CallContext } from '../../promptfoo/host-suite.js';
import { endingOf } from '../../promptfoo/outcome.js';
import { type ProviderEntry, setupOf } from '../../promptfoo/provider-setup.js';
import { failedStatus, hasText, type Response } from '../../promptfoo/response.js';

/**
 * What to do with a response. A `reply` was paid for, so it is kept. A `refusal`, such as an overflow, would be the
 * same the next time. A `transient` failure, such as an outage, is worth asking again.
 */
export type CallState = 'reply' | 'refusal' | 'transient';

/** A wrong key or an empty account stays so for the length of a run. */
const LOCKED_OUT = [401, 402, 403];

export function callState(
  entry: ProviderEntry,
  prompt: string,
  context: CallContext | undefined,
  response: Response,
): CallState {
  const failed = Boolean(response.error || failedStatus(response));
  if (!failed && hasText(response)) return 'reply';
  const { cap, window } = setupOf(entry);
  const {
    outcome,
    declined,
    problem = '',
  } = endingOf({ providerId: entry.id, setup: { cap, window }, row: prompt, response });
  if (outcome === 'cut off' || declined) return 'reply';
  if (outcome === 'overflow' || faultsRequest(problem) || LOCKED_OUT.includes(statusIn(problem))) return 'refusal';
  // An application's empty or unreadable reply is what its users would get. Asking until it does better would hide that.
  const isOwnTest = factsIn(context?.test?.metadata)?.sourceTest !== undefined;
  if (isOwnTest && !failed) return outcome === 'answered' ? 'reply' : 'refusal';
  return isOwnTest && saysTransformThrew(problem) ? 'reply' : 'transient';
}
