// A config may list two providers under one name, such as one model at two temperatures.
import { groupBy } from '../core/groups.js';
import type { HostProvider, HostSuite } from './host-suite.js';
import { entryOf, providerName, shownNameOf } from './provider-setup.js';

const writtenNames = new WeakMap<HostProvider, string>();

/** Numbers them, as a report does. A run that asks in rounds needs that, since its rows choose their providers by name. */
export function labelNamesakes({ providers, providerPromptMap = {} }: HostSuite): void {
  for (const [name, namesakes] of groupBy(providers, providerName)) {
    for (const [at, provider] of namesakes.length > 1 ? namesakes.entries() : []) {
      writtenNames.set(provider, name);
      provider.label = `${shownNameOf(entryOf(provider) ?? {})} #${at + 1}`;
      if (providerPromptMap[name]) providerPromptMap[provider.label] = providerPromptMap[name];
    }
  }
}

/** A provider's name before it was numbered. */
export const nameAsWritten = (provider: HostProvider): string => writtenNames.get(provider) ?? providerName(provider);
