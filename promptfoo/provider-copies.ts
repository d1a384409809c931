// Loads a provider again with one setting changed. Changing the loaded provider's `config` would not do, since a provider's
// constructor may have copied the setting out of it.
import { type EvalSettings, usesCache } from './eval-settings.js';
import type { HostProvider } from './host-suite.js';
import { importPromptfoo } from './install.js';
import { lastName, visitLeaves } from './leaves.js';
import { withAbsolutePaths } from './named-files.js';
import { entryOf, type ProviderEntry } from './provider-setup.js';
import { valueAt, withValue } from './records.js';
import { makeRestartable } from './restartable.js';

/** The paths in a provider's config that a name stands for: itself, or else each that ends in it, as `body.topK` does. */
export function settingPaths(config: unknown, name: string): string[] {
  const paths: string[] = [];
  visitLeaves(config, (value, path) => {
    // A template takes its value from a var.
    const isFixed = valueAt(config, path) === value && !String(value).includes('{{');
    if (isFixed && (path === name || lastName(path) === name)) paths.push(path);
  });
  return paths.includes(name) ? [name] : paths;
}

/** promptfoo hands these providers their config as it is written, and loads no file that it names. */
const TAKES_CONFIG_AS_WRITTEN = /^(exec|package|golang):|\.([cm]?[jt]s|go)(:\w+)?$/i;

/** Any other gets absolute paths, because promptfoo's library does not know the folder of the command line's config. */
const configToLoad = ({ id, config }: ProviderEntry, folder: string): ProviderEntry['config'] =>
  TAKES_CONFIG_AS_WRITTEN.test(id) && !/^(https?|wss?):/.test(id) ? config : withAbsolutePaths(config, folder);

/** `written` is the provider as its config has it. A setting that was written as text stays text. */
export async function copyWith(
  written: unknown,
  name: string,
  value: number,
  settings: EvalSettings,
): Promise<HostProvider> {
  const entry = entryOf(written) as ProviderEntry;
  const config = settingPaths(entry.config, name).reduce(
    (changed, path) => withValue(changed, path, typeof valueAt(changed, path) === 'string' ? String(value) : value),
    configToLoad(entry, settings.folder),
  );
  const { loadApiProvider, cache } = await importPromptfoo();
  // The library has its own switch for the cache, which the command line does not set.
  if (!usesCache(settings)) cache.disableCache();
  // In the form `{ PATH: { id, config } }`, the inner id is a name for the provider.
  const id = valueAt(written, 'id') ? entry.id : (Object.values(written as object)[0].id ?? entry.id);
  const copy = (await loadApiProvider(entry.id, {
    options: { ...entry, id, config } as object,
    basePath: settings.folder,
    env: settings.env,
  })) as HostProvider;
  makeRestartable(copy);
  return copy;
}
