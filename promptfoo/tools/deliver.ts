// Gives one call other tools than its config has.
//
// Tools in the call's own config are simply replaced. Those in the provider's config are shared by calls that run side by
// side, and some providers, such as Ollama, read them nowhere else. So that setting becomes a getter, which gives each
// call its own list and everyone else the user's. An assertion that reads the provider's tools thus sees only the user's.
import { AsyncLocalStorage } from 'node:async_hooks';
import { digest } from '../../core/identity.js';
import { isModelApi } from '../families.js';
import type { CallContext, HostProvider } from '../host-suite.js';
import { lastName } from '../leaves.js';
import { valueAt, withValue } from '../records.js';
import type { ToolSlot } from './own-tools.js';

const ofThisCall = new AsyncLocalStorage<{ holder: object; tools: unknown }>();

function readPerCall(holder: object, name: string): void {
  const descriptor = Object.getOwnPropertyDescriptor(holder, name);
  if (descriptor?.get || !descriptor?.configurable) return;
  let own = descriptor.value;
  Object.defineProperty(holder, name, {
    get: () => (ofThisCall.getStore()?.holder === holder ? ofThisCall.getStore()?.tools : own),
    set(value) {
      own = value;
    },
  });
}

export async function withToolsSent<T>(
  provider: HostProvider,
  { holder: kind, path }: ToolSlot,
  tools: readonly unknown[],
  context: CallContext,
  call: (context: CallContext) => Promise<T>,
): Promise<T> {
  const { prompt, vars } = context;
  const changed = {
    ...context,
    ...((kind === 'call' || path === 'tools') && {
      prompt: { ...prompt, config: withValue(prompt?.config, path, tools) },
    }),
    // The cache of a Python provider goes by the vars, and would answer with the reply to other tools.
    ...(!isModelApi(provider.id()) && { vars: { ...vars, attentionTools: digest(tools) } }),
  };
  if (kind === 'call') return call(changed);
  // A Python provider copies its config as it starts, which must not happen while the getter gives one call's tools.
  if ('initializationPromise' in provider) await (provider as { initialize?(): Promise<void> }).initialize?.();
  const holder = valueAt(provider, `config.${path}`.replace(/\.\w+$/, '')) as object;
  readPerCall(holder, lastName(path));
  return ofThisCall.run({ holder, tools }, () => call(changed));
}
