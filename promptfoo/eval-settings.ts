// Works out the settings that `promptfoo eval` takes from its config and flags, since it passes none of them to hooks.
import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { defaultConfig, type HostConfig, readConfig } from './config.js';
import { withEnvFilled } from './environment.js';
import type { HostSuite } from './host-suite.js';
import { isPromptfoo } from './plain-errors.js';
import { valueAt } from './records.js';

export interface EvalSettings {
  /** The folder that the config's paths start from. */
  folder: string;
  /** The config's `env`. promptfoo reads it before the process's own variables. */
  env: Record<string, string>;
  repeat: number;
  maxConcurrency: number;
  /** Milliseconds between calls. */
  delay: number;
  timeoutMs: number | undefined;
  /** The config leaves promptfoo's cache on. */
  cache: boolean;
  /** The config's file. Undefined if it is not known, or is not one file. */
  configPath: string | undefined;
}

const DEFAULT_CONCURRENCY = 4;

export function evalSettings(config: Partial<HostConfig>): EvalSettings {
  const options = { ...config.evaluateOptions, ...config.commandLineOptions };
  const delay = Number(options.delay) || 0;
  return {
    folder: config.folder ?? resolve(),
    env: config.env ?? {},
    repeat: Number(options.repeat) || 1,
    maxConcurrency: delay > 0 ? 1 : Number(options.maxConcurrency) || DEFAULT_CONCURRENCY,
    delay,
    cache: options.cache !== false,
    configPath: config.path && resolve(config.path),
    timeoutMs: Number(options.timeoutMs) || undefined,
  };
}

/** Undefined if `named` is not one local file or folder, such as a glob or a cloud id. */
async function configOfThisEval(named = '.'): Promise<HostConfig | undefined> {
  const stats = statSync(named, { throwIfNoEntry: false });
  const path = stats?.isDirectory() ? defaultConfig(named) : stats && named;
  return path === undefined ? undefined : readConfig(path).then(withEnvFilled, () => undefined);
}

/** The settings of the eval that has called a hook, read from its command line and its config. */
export async function settingsOfThisEval(suite: HostSuite): Promise<EvalSettings> {
  const options = { config: { type: 'string', short: 'c', multiple: true }, repeat: { type: 'string' } } as const;
  const flags = isPromptfoo() ? parseArgs({ options, strict: false }).values : undefined;
  const named = flags?.config?.map(String)[0];
  const config = flags && (await configOfThisEval(named));
  const settings = evalSettings(config ?? {});
  // promptfoo 0.121 passes the config's folder only to some providers, as `basePath`.
  const providerBasePath = suite.providers
    .map((each) => valueAt(each.config, 'basePath'))
    .find((path) => typeof path === 'string');
  return {
    ...settings,
    folder: resolve(suite.basePath ?? config?.folder ?? providerBasePath ?? dirname(named ?? '')),
    env: { ...settings.env, ...(valueAt(suite, 'env') as object | undefined) },
    repeat: Number(flags?.repeat) || settings.repeat,
  };
}

/** Whether the running eval has promptfoo's cache on. */
export const usesCache = ({ cache }: Pick<EvalSettings, 'cache'>): boolean =>
  cache && !process.argv.includes('--no-cache');

/** Whether one of promptfoo's own switches, such as PROMPTFOO_DISABLE_VAR_EXPANSION, is on. */
export const isSwitchedOn = (name: string, { env }: Pick<EvalSettings, 'env'>): boolean =>
  /^(1|true|yes|yup|yeppers)$/i.test(String(env[name] ?? process.env[name]));
