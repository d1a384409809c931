// The variables that `promptfoo eval` gives a config: the process's own, `.env`, the config's `envPath`, and then its
// `env`.

import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import dotenv from 'dotenv';
import { InputError } from '../core/input-error.js';
import { type HostConfig, readConfig } from './config.js';
import { isRecord } from './records.js';
import { fillTemplate } from './render.js';

type Variables = Record<string, unknown>;

const ENV_TEMPLATE = /\{\{[^{}]*?\benv(?:\.(\w+)|\[['"]([^'"]+)['"]\])[^{}]*\}\}/g;

/**
 * Fills in `{{env.X}}` and no other template. As in promptfoo, a template is left as it is if X is unset and it has no
 * filter.
 */
function filled<T>(value: T, env: Variables): T {
  if (Array.isArray(value)) return value.map((item) => filled(item, env)) as T;
  if (isRecord(value) && Object.getPrototypeOf(value) === Object.prototype)
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, filled(item, env)])) as T;
  if (typeof value !== 'string') return value;
  return value.replace(ENV_TEMPLATE, (template, dotted?: string, quoted?: string) => {
    try {
      const isSet = env[dotted ?? quoted ?? ''] !== undefined;
      return isSet || template.includes('|') ? fillTemplate(template, { env }) : template;
    } catch {
      return template;
    }
  }) as T;
}

function envFiles({ path: config, folder, commandLineOptions: { envPath = [] } }: HostConfig): string[] {
  const files = [envPath].flat().flatMap((list) => list.split(',').map((file) => resolve(folder, file.trim())));
  const missing = files.find((file) => !existsSync(file));
  if (missing) throw new InputError(`${config} names ${missing} as its envPath, and there is no such file.`);
  return files;
}

export function environmentOf(config: HostConfig): Record<string, string> {
  const fromFiles = envFiles(filled(config, process.env)).map((file) => dotenv.parse(readFileSync(file)));
  const all: Variables = Object.assign({ ...process.env }, ...fromFiles, filled(config.env, process.env));
  return Object.fromEntries(
    Object.entries(all).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]])),
  );
}

/** A config with its `{{env.X}}` templates filled in. */
export function withEnvFilled(written: HostConfig): HostConfig {
  const env = filled(written.env, process.env);
  return { ...filled(written, { ...process.env, ...env }), env };
}

/** For a command. It first loads `.env` into the process, as promptfoo does, since a config that is a script could read it. */
export async function readFilledConfig(path: string): Promise<HostConfig> {
  dotenv.config({ quiet: true });
  return withEnvFilled(await readConfig(path));
}

/** Reads a config, and gives this process the environment and the folder that its generators expect. */
export async function enterConfig(path: string): Promise<HostConfig> {
  const config = await readFilledConfig(path);
  Object.assign(process.env, environmentOf(config));
  process.chdir(config.folder);
  return config;
}
