// promptfoo gives each provider and prompt a numbered column. This file repairs those numbers after a retry.
import { groupBy } from '../../core/groups.js';
import { entryOf, nameOf, type ProviderEntry, type Setup, setupOf } from '../../promptfoo/provider-setup.js';
import type { Result } from './result.js';

/** A config's providers by name. Undefined if there are none, or the list names a file, which could hold any number. */
function byName(providers: unknown): Map<string, ProviderEntry[]> | undefined {
  const entries = Array.isArray(providers) ? providers.flatMap((provider) => entryOf(provider) ?? []) : [];
  const unread = entries.length === 0 || entries.some(({ id }) => /^file:\/\/.*\.(ya?ml|json)$/i.test(id));
  return unread ? undefined : groupBy(entries, nameOf);
}

/**
 * The setup of each provider with a unique name. The digest is left out, since it differs once a provider is loaded.
 */
export function setupsOf(providers: unknown): Map<string, Setup> {
  const alone = [...(byName(providers) ?? [])].filter(([, entries]) => entries.length === 1);
  return new Map(alone.map(([name, [entry]]) => [name, { ...setupOf(entry as ProviderEntry), digest: undefined }]));
}

const distinct = <T>(results: readonly Result[], of: (result: Result) => T | undefined): T[] =>
  [...new Set(results.map(of))].filter((value) => value !== undefined);

/** promptfoo 0.121's --retry-errors gives each of N providers N columns, and numbers the columns anew. */
function wasRetried(results: readonly Result[], lines: readonly Result[][], providers: unknown): boolean {
  const names = distinct(results, ({ provider }) => provider).length;
  const listed = byName(providers);
  if (listed) return [...listed.values()].flat().length === names || hasSharedColumn(results);
  const isRepeated = (line: Result[]): boolean =>
    distinct(line, ({ column }) => column).length === names &&
    distinct(line, ({ signals }) => signals.setup).length === 1;
  return hasSharedColumn(results) || (names > 1 && lines.every(isRepeated));
}

function hasSharedColumn(results: readonly Result[]): boolean {
  return [...groupBy(results, ({ column }) => column).values()].some(
    (column) => distinct(column, ({ provider }) => provider).length > 1,
  );
}

/** After a retry, gives each provider one column again. Two providers with one name are told apart by their setups. */
export function joinColumns(results: readonly Result[], providers: unknown): void {
  const lines = [...groupBy(results, ({ provider, prompt }) => `${provider}\n${prompt}`).values()];
  if (!wasRetried(results, lines, providers)) return;
  for (const line of lines) {
    const setups = distinct(
      line.toSorted((a, b) => a.column - b.column),
      ({ signals }) => signals.setup,
    );
    for (const result of line) result.column = Math.max(0, setups.indexOf(result.signals.setup as string));
  }
}
