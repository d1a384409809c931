import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { readDataFile } from '../generators/data-file.js';
import { InputError } from '../generators/input-error.js';

/** The parts of a user's promptfoo config that `init` and `span` take over. */
export interface HostConfig {
  folder: string;
  providers: unknown[];
  prompts: unknown[];
  env: Record<string, string> | undefined;
  evaluateOptions: { maxConcurrency?: number; delay?: number; cache?: boolean; timeoutMs?: number };
}

const EXTENSIONS = ['yaml', 'yml', 'json', 'cjs', 'cts', 'js', 'mjs', 'mts', 'ts'];

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const isScript = (path: string): boolean => /\.[cm]?[jt]s$/i.test(path);

/** The config that a plain `promptfoo eval` would use here. */
export function defaultConfig(): string | undefined {
  return EXTENSIONS.map((extension) => `promptfooconfig.${extension}`).find(existsSync);
}

async function load(path: string): Promise<unknown> {
  if (!isScript(path)) return readDataFile(path);
  try {
    return (await import(pathToFileURL(resolve(path)).href)).default;
  } catch (error) {
    throw new InputError(
      `Cannot load ${path}: ${(error as Error).message.split('\n')[0]}. Use a YAML, JSON or JavaScript config.`,
    );
  }
}

/** Fills in `$ref: '#/…'`, which promptfoo allows in a config. */
function dereferenced(value: unknown, root: unknown, depth = 0): unknown {
  if (depth > 30) return value;
  if (Array.isArray(value)) return value.map((item) => dereferenced(item, root, depth + 1));
  if (!isRecord(value) || 'callApi' in value || value instanceof Date) return value;
  if (typeof value.$ref === 'string' && value.$ref.startsWith('#/')) {
    const target = value.$ref
      .slice(2)
      .split('/')
      .reduce((at, key) => (at as Record<string, unknown> | undefined)?.[key], root);
    return dereferenced(target ?? null, root, depth + 1);
  }
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, dereferenced(item, root, depth + 1)]));
}

export async function readHostConfig(path: string): Promise<HostConfig> {
  const config = await load(path);
  if (!isRecord(config))
    throw new InputError(`${path} is not a promptfoo config: it should be a map with a list of providers.`);
  const folder = dirname(resolve(path));
  const listed = [dereferenced(config.providers ?? config.targets ?? [], config)].flat();
  const providers = listed.flatMap((provider) =>
    typeof provider === 'string' && /^file:\/\/.*\.(ya?ml|json)$/i.test(provider)
      ? readDataFile(resolve(folder, provider.slice(7)))
      : provider,
  );
  return {
    folder,
    providers,
    prompts: [config.prompts ?? []].flat(),
    env: config.env as HostConfig['env'],
    evaluateOptions: { ...(config.evaluateOptions as object), ...(config.commandLineOptions as object) },
  };
}
