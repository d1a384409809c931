import { setTimeout as sleep } from 'node:timers/promises';
import type { ApiProvider, ProviderResponse } from 'promptfoo';
import { digest } from '../core/identity.js';
import { hidesCacheHits } from '../promptfoo/cache.js';
import { faultsRequest } from '../promptfoo/error-wording.js';
import { type Ending, endingOf } from '../promptfoo/outcome.js';
import { entryOf, fingerprint, type ProviderEntry, setupOf } from '../promptfoo/provider-setup.js';
import { failedStatus, hasText, type Response, stopReason } from '../promptfoo/response.js';
import { serverDigest } from '../promptfoo/server.js';
import type { Journal } from './journal.js';

const TRIES = 3;

/** `raw` is large, and only its finish reason is needed, unless it holds a server's error. */
function trimmed(whole: ProviderResponse): Response {
  const { raw: _raw, ...response } = whole;
  return failedStatus(whole) ? whole : { ...response, finishReason: stopReason(whole) };
}

/**
 * Makes a provider answer from the journal where it can, and ask again after an error.
 * promptfoo's own cache is not enough: it can be off, and custom providers do not use it.
 */
export function useJournal(provider: ApiProvider, journal: Journal, configEnv: object | undefined): void {
  const entry = entryOf(provider) as ProviderEntry;
  const [identity, setup] = [fingerprint(entry), setupOf(entry)];
  const server = serverDigest(entry.id, configEnv, (provider as { env?: object }).env);
  const call = provider.callApi.bind(provider);
  // Failures cost nothing and may pass, so they last only until this search has written its results.
  const failures = new Map<string, Response>();
  // The results are written from the journal, and a gate must know which of them this search got from the model.
  const asked = new Set<string>();

  provider.callApi = async (prompt, context, options) => {
    const endOf = (response: Response): Ending => endingOf({ providerId: entry.id, setup, row: prompt, response });
    const isReply = (response: Response): boolean => {
      const { outcome, declined = false } = endOf(response);
      return outcome === 'cut off' || declined || (!response.error && !failedStatus(response) && hasText(response));
    };
    const isFinal = (response: Response): boolean =>
      isReply(response) || endOf(response).outcome === 'overflow' || faultsRequest(endOf(response).problem ?? '');

    const key = digest([identity, prompt]) + digest(prompt);
    const journaled = journal.find(key, server);
    const known = journaled && isReply(journaled) ? journaled : failures.get(key);
    if (known) {
      const replay = structuredClone(known);
      const metadata = asked.has(key) ? replay.metadata : { ...replay.metadata, attentionStale: true };
      return { ...replay, metadata, cached: true } as ProviderResponse;
    }

    const ask = (fresh: boolean): Promise<Response> =>
      call(prompt, fresh ? context && { ...context, bustCache: true } : context, options).then(
        trimmed,
        (error: Error) => ({
          error: String(error.message ?? error),
        }),
      );
    let response = await ask(hidesCacheHits(entry.id));
    for (let tries = 1; tries < TRIES && !isFinal(response); tries++) {
      await sleep(tries * Number(process.env.PROMPTFOO_REQUEST_BACKOFF_MS ?? 1000));
      // promptfoo's cache keeps an empty reply like any other.
      response = await ask(true);
    }
    if (!response.cached) asked.add(key);
    if (isReply(response)) journal.add(key, server, response);
    else failures.set(key, structuredClone(response));
    return response as ProviderResponse;
  };
}
