// What a run's replies depend on, as far as this machine can see. A journal is resumed only if none of it has changed.
import { relative } from 'node:path';
import { digest } from '../../core/identity.js';
import type { HostConfig } from '../../promptfoo/config.js';
import { environmentOf } from '../../promptfoo/environment.js';
import { type NamedFile, namedFiles } from '../../promptfoo/named-files.js';
import { entryOf } from '../../promptfoo/provider-setup.js';
import { choosesServer } from '../../promptfoo/server.js';

/** A digest of each input, by a name that a message can show: "the config", a file's path, or "the variable X". */
export type RunInputs = Record<string, string>;

/** These differ from one shell to the next, and say nothing of an application. */
const OF_THE_SHELL = /^(_|(OLD)?PWD|SHLVL|PATH|TMPDIR|TERM\w*|COLUMNS|LINES|(SSH|PROMPTFOO|npm)_\w+)$/;

/** A key can expire in the middle of a run, and a new one is no change to the application. */
const HOLDS_A_KEY = /(API_?KEY|(^|_)(KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS?|EXPIRY))(_ID|_TIME)?$/i;

/** The pace of a run, its gate and its keys can change without changing a reply, so they are left out. */
function settingsText({
  providers,
  prompts,
  tests,
  defaultTest,
  scenarios,
  extensions,
  nunjucksFilters,
}: HostConfig): string {
  const settings = { providers, prompts, tests, defaultTest, scenarios, extensions, nunjucksFilters };
  return JSON.stringify(settings, (name, value) => {
    if (/api.?key$|^(authorization|attention)$/i.test(name)) return undefined;
    return typeof value === 'function' || typeof value === 'bigint' ? String(value) : value;
  });
}

/** Code can read a variable in many ways, so any word of it could name one. A template names one as `env.NAME`. */
function wordsIn({ text, isCode }: Pick<NamedFile, 'text' | 'isCode'>): string[] {
  return text.match(isCode ? /\w+/g : /(?<=\benv(?:\.|\[\\?['"]))\w+/g) ?? [];
}

/** Takes the config as it was written, so that a key which it reads from a variable is in no digest. */
export function runInputs(config: HostConfig, filters: readonly string[] = []): RunInputs {
  const settings = settingsText(config);
  const files = namedFiles(config, settings);
  const words = new Set([{ text: settings, isCode: false }, ...files].flatMap(wordsIn));
  const ids = config.providers.flatMap((provider) => entryOf(provider)?.id ?? []);
  const isUsed = (name: string): boolean =>
    words.has(name) || name in (config.env ?? {}) || ids.some((id) => choosesServer(id, name));
  const variables = Object.entries(environmentOf(config)).filter(
    ([name]) => isUsed(name) && !HOLDS_A_KEY.test(name) && !OF_THE_SHELL.test(name),
  );
  return Object.fromEntries([
    ['the config', digest(settings)],
    ...(filters.length > 0 ? [['the filters', digest(filters)]] : []),
    ...files.map(({ path, text, stats }) => [relative(config.folder, path), digest([text, stats.size])]),
    ...variables.map(([name, value]) => [`the variable ${name}`, digest(value)]),
  ]);
}

export function changedInputs(before: RunInputs, now: RunInputs): string[] {
  return Object.keys({ ...before, ...now }).filter((name) => before[name] !== now[name]);
}
