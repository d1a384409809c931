// Finds a call's reply in a journal of version 1 or 2. Those keyed a reply by its request, in one way for each command.
import { digest } from '../../core/identity.js';
import type { CallContext } from '../../promptfoo/host-suite.js';
import { fingerprint, type ProviderEntry } from '../../promptfoo/provider-setup.js';
import { serverDigest } from '../../promptfoo/server.js';
import type { JournalLine } from '../journal/journal-file.js';

function keysOf(entry: ProviderEntry, prompt: string, context: CallContext): string[] {
  const identity = fingerprint(entry);
  const vars = Object.entries(context.vars ?? {}).filter(([name]) => !name.startsWith('__'));
  const config = fingerprint({ id: '', config: [context.prompt?.config, context.test?.options] });
  const ofSearch = [identity, prompt];
  const ofOwnTest = [identity, config, context.test?.description, context.repeatIndex, vars];
  return [ofSearch, ofOwnTest].map((parts) => digest(parts) + digest(prompt));
}

/** `envs` are the config's `env` and the provider's own. A line of version 1 names no server, and answers for any. */
export function releasedLine(
  byKey: ReadonlyMap<unknown, JournalLine[]>,
  entry: ProviderEntry,
  envs: readonly [object, object | undefined],
  prompt: string,
  context: CallContext,
): JournalLine | undefined {
  const servers = [undefined, serverDigest(entry.id), serverDigest(entry.id, ...envs)];
  return keysOf(entry, prompt, context)
    .flatMap((key) => byKey.get(key) ?? [])
    .findLast(({ server }) => servers.includes(server));
}
