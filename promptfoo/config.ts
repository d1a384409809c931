import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { InputError } from '../core/input-error.js';
import { readDataFile } from '../core/io/data-file.js';
import { listed } from '../core/text.js';
import { entryOf } from './provider-setup.js';
import { isRecord } from './records.js';
import { importScript, isScript } from './script.js';

/** How promptfoo paces and caches its calls. */
export interface RunOptions {
  maxConcurrency?: number;
  delay?: number;
  cache?: boolean;
  timeoutMs?: number;
  repeat?: number;
}

/** The parts of a promptfoo config that our commands use. Its `{{env.X}}` templates are as the user wrote them. */
export interface HostConfig {
  path: string;
  folder: string;
  providers: unknown[];
  prompts: unknown[];
  tests: unknown[];
  defaultTest: unknown;
  scenarios: unknown;
  extensions: unknown;
  metadata: unknown;
  nunjucksFilters: unknown;
  env: Record<string, string> | undefined;
  evaluateOptions: RunOptions;
  commandLineOptions: RunOptions & { envPath?: string | string[] };
}

/** What `init` writes beside a project's own config. */
export const SIDE_CONFIG = 'promptfooconfig.attention.yaml';

const EXTENSIONS = ['yaml', 'yml', 'json', 'cjs', 'cts', 'js', 'mjs', 'mts', 'ts'];

/** The config that a plain `promptfoo eval` would use in a folder. */
export function defaultConfig(folder = '.'): string | undefined {
  return EXTENSIONS.map((extension) => join(folder, `promptfooconfig.${extension}`)).find(existsSync);
}

/** The same, or else the only one in the folders just below, such as evals/. Throws if there is not exactly one. */
export function foundConfig(): string {
  const pattern = `{,*/,*/*/}{promptfooconfig,promptfoo.config}*.{${EXTENSIONS.join()}}`;
  const [only, ...more] = [
    defaultConfig() ?? globSync(pattern, { ignore: ['**/node_modules', SIDE_CONFIG] }).sort(),
  ].flat();
  if (only && more.length === 0) return only;
  throw new InputError(
    only
      ? `There are several configs here: ${listed([only, ...more])}. Name one with -c.`
      : 'There is no promptfooconfig.yaml in this folder or just below it. Name your promptfoo config with -c.',
  );
}

/** The config that holds the benchmark here, if there is any. */
export const benchmarkConfig = (): string | undefined => (existsSync(SIDE_CONFIG) ? SIDE_CONFIG : defaultConfig());

async function dereferenced(config: unknown, path: string): Promise<unknown> {
  if (!isRecord(config) || !JSON.stringify(config).includes('"$ref"')) return config;
  const { dereference } = await import('@apidevtools/json-schema-ref-parser');
  // The $refs in a tool's parameter schema are meant for the model, so they are left unresolved.
  const excludedPathMatcher = (at: string): boolean => /\/(tools|functions)\/.*parameters/.test(at);
  return dereference(config, { dereference: { excludedPathMatcher } }).catch((error: Error) => {
    throw new InputError(`${path} has a $ref that cannot be followed: ${error.message.split('\n')[0]}`);
  });
}

/** The data in the YAML or JSON file that a value names, or else the value. */
function loaded(value: unknown, folder: string): unknown {
  const [, file] = /^file:\/\/([^{]*\.(?:ya?ml|json))$/i.exec(String(value)) ?? [];
  return typeof value === 'string' && file ? readDataFile(resolve(folder, file)) : value;
}

function providersIn(written: unknown, folder: string): unknown[] {
  return [written].flat().flatMap((provider) => {
    const id = entryOf(provider)?.id;
    const inFile = loaded(id, folder);
    return inFile === id ? [provider] : inFile;
  });
}

function promptsIn(written: unknown): unknown[] {
  const isMap = isRecord(written) && !('raw' in written || 'id' in written);
  return isMap ? Object.entries(written).map(([raw, label]) => ({ raw, label })) : [written].flat();
}

/** Reads a config as `promptfoo eval` does. promptfoo/environment.ts fills in its templates. */
export async function readConfig(path: string): Promise<HostConfig> {
  const config = isScript(path) ? await importScript(path) : await dereferenced(readDataFile(path), path);
  if (!isRecord(config))
    throw new InputError(`${path} is not a promptfoo config: it should be a map with a list of providers.`);
  const folder = dirname(resolve(path));
  return {
    path,
    folder,
    providers: providersIn(config.providers ?? config.targets ?? [], folder),
    prompts: promptsIn(config.prompts ?? []),
    tests: [config.tests ?? []].flat(),
    defaultTest: loaded(config.defaultTest, folder),
    scenarios: config.scenarios,
    extensions: config.extensions,
    metadata: config.metadata,
    nunjucksFilters: config.nunjucksFilters,
    env: config.env as HostConfig['env'],
    evaluateOptions: { ...(config.evaluateOptions as object) },
    commandLineOptions: { ...(config.commandLineOptions as object) },
  };
}
