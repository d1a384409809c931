// Retries a failure that may pass, such as an outage or a throttle. An overflow, a wrong key, or a request that the
// server calls invalid would only fail again, so it is not retried. A failed call is not written to the journal, so
// --resume asks it again.

import { setTimeout as sleep } from 'node:timers/promises';
import { callState } from './call-state.js';
import type { CallWrapper } from './wrap-calls.js';

const TRIES = 3;
/** After this many calls in a row that no retry saved, a provider's failures are not passing, and are asked only once. */
const MOST_FRUITLESS = 8;

/** Asks again after a failure that may pass. */
export const withRetry: CallWrapper = (call, entry) => {
  let fruitless = 0;
  return async (prompt, context, options) => {
    let response = await call(prompt, context, options);
    const mayPass = (): boolean => callState(entry, prompt, context, response) === 'transient';
    if (!mayPass() || fruitless >= MOST_FRUITLESS) return response;
    for (let tries = 1; tries < TRIES && mayPass(); tries++) {
      await sleep(tries * Number(process.env.PROMPTFOO_REQUEST_BACKOFF_MS ?? 1000));
      if (options?.abortSignal?.aborted) break;
      // promptfoo's cache keeps an empty reply like any other.
      response = await call(prompt, { ...context, bustCache: true }, options);
    }
    fruitless = mayPass() ? fruitless + 1 : 0;
    return response;
  };
};
