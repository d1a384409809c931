import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import type { ApiProvider, ProviderResponse } from 'promptfoo';
import { fileError } from '../generators/data-file.js';
import { digest } from '../generators/identity.js';
import { overflowed } from '../report/search-outcome.js';

/** A provider's settings, less what changes from run to run without changing its replies. */
function fingerprint(provider: ApiProvider): string {
  const seen = new WeakSet<object>();
  const stable = (key: string, value: unknown): unknown => {
    if (/^(basePath|env|apiKey)$/.test(key)) return undefined;
    if (typeof value !== 'object' || value === null) return value;
    return seen.has(value) ? undefined : seen.add(value) && value;
  };
  return JSON.stringify([provider.id(), provider.label, provider.config], stable);
}

function readJournal(path: string): Map<string, ProviderResponse> {
  const calls = new Map<string, ProviderResponse>();
  for (const line of existsSync(path) ? readFileSync(path, 'utf8').split('\n') : []) {
    try {
      const { key, response } = JSON.parse(line);
      calls.set(key, response);
    } catch {
      // A blank line, or one that an interruption cut short.
    }
  }
  return calls;
}

/**
 * Makes providers write each reply to a file as it arrives, and answer from that file when asked
 * again. promptfoo's own cache is not enough: it can be off, and custom providers do not use it.
 */
export function keepJournal(path: string, providers: readonly ApiProvider[]): void {
  let calls: Map<string, ProviderResponse>;
  try {
    calls = readJournal(path);
    appendFileSync(path, '\n');
  } catch (error) {
    throw fileError('write', path, error);
  }
  for (const provider of providers) {
    const identity = fingerprint(provider);
    const call = provider.callApi.bind(provider);
    provider.callApi = async (prompt, context, options) => {
      const key = digest([identity, prompt]) + digest(prompt);
      const known = calls.get(key);
      if (known) return { ...known, cached: true };
      const { raw: _raw, ...response } = await call(prompt, context, options);
      // Other errors cost nothing and may pass, so those rows are asked again.
      if (!response.error || overflowed(response)) {
        appendFileSync(path, `${JSON.stringify({ key, response })}\n`);
        calls.set(key, structuredClone(response));
      }
      return response;
    };
  }
}
