import { factsIn } from '../analysis/read/row-facts.js';
import { digest } from '../core/identity.js';
import type { Journal } from '../engine/journal.js';
import { entryOf, fingerprint, type ProviderEntry } from '../promptfoo/provider-setup.js';
import { failedStatus, hasText } from '../promptfoo/response.js';
import { serverDigest } from '../promptfoo/server.js';
import type { HostProvider } from './host-suite.js';

/** Makes a provider answer from the journal of an unfinished run. promptfoo's cache can be off, and custom providers do not use it. */
export function resumeFrom(journal: Journal, provider: HostProvider): void {
  const entry = entryOf(provider) as ProviderEntry;
  const [identity, server] = [fingerprint(entry), serverDigest(entry.id)];
  const call = provider.callApi.bind(provider);
  provider.callApi = async (prompt, context, options) => {
    // A provider can read any var. Those that start with two underscores name the eval, and change with it.
    const vars = Object.entries(context?.vars ?? {}).filter(([name]) => !name.startsWith('__'));
    const { description, options: settings, metadata } = context?.test ?? {};
    // Every sample at load 0 sends the same prompt, and each must get a reply of its own.
    const { load, draw } = factsIn(metadata) ?? {};
    const again = load === '0' && draw !== '0' ? [draw] : [];
    const config = fingerprint({ id: '', config: [context?.prompt?.config, settings] });
    const key = digest([identity, config, description, context?.repeatIndex, vars, ...again]) + digest(prompt);
    const known = journal.find(key, server);
    // An earlier release also kept the bodies of failed responses.
    if (known && !failedStatus(known)) return { ...structuredClone(known), cached: true };
    const response = await call(prompt, context, options);
    try {
      if (!response.error && !failedStatus(response) && hasText(response)) journal.add(key, server, response);
    } catch (error) {
      // A reply that is not plain data cannot be kept, and is asked for again.
      if (!(error instanceof DOMException || error instanceof TypeError)) throw error;
    }
    return response;
  };
}
