import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import dotenv from 'dotenv';
import nunjucks from 'nunjucks';
import { InputError } from '../core/input-error.js';
import { type HostConfig, readConfig } from './config.js';
import { isRecord } from './records.js';

type Variables = Record<string, unknown>;

const ENV_TEMPLATE = /\{\{[^{}]*?\benv(?:\.(\w+)|\[['"]([^'"]+)['"]\])[^{}]*\}\}/g;
const templates = new nunjucks.Environment(null, { autoescape: false });

/** Fills in `{{env.X}}` and no other template. As in promptfoo, one that is unset and has no filter stays as it is. */
function filled<T>(value: T, env: Variables): T {
  if (Array.isArray(value)) return value.map((item) => filled(item, env)) as T;
  if (isRecord(value) && Object.getPrototypeOf(value) === Object.prototype)
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, filled(item, env)])) as T;
  if (typeof value !== 'string') return value;
  return value.replace(ENV_TEMPLATE, (template, dotted?: string, quoted?: string) => {
    try {
      const isSet = env[dotted ?? quoted ?? ''] !== undefined;
      return isSet || template.includes('|') ? templates.renderString(template, { env }) : template;
    } catch {
      return template;
    }
  }) as T;
}

function loadEnvFiles({ path: config, folder, commandLineOptions: { envPath = [] } }: HostConfig): void {
  const files = [envPath].flat().flatMap((list) => list.split(',').map((file) => resolve(folder, file.trim())));
  const missing = files.find((file) => !existsSync(file));
  if (missing) throw new InputError(`${config} names ${missing} as its envPath, and there is no such file.`);
  if (files.length > 0) dotenv.config({ path: files, override: true, quiet: true });
}

/**
 * Reads a config, and gives this process the environment and the folder that `promptfoo eval` would run it in:
 * `.env`, then the config's `envPath`, then its `env`. promptfoo's library does none of that by itself.
 */
export async function enterConfig(path: string): Promise<HostConfig> {
  dotenv.config({ quiet: true });
  const written = await readConfig(path);
  const env = filled(written.env, process.env);
  const config = { ...filled(written, { ...process.env, ...env }), env };
  loadEnvFiles(config);
  for (const [name, value] of Object.entries(env ?? {})) if (value !== undefined) process.env[name] = String(value);
  process.chdir(config.folder);
  return config;
}
