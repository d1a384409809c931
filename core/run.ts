import type { CommonOptions } from './options.js';
import type { LoadedSuite, Suite } from './suite.js';

export const STANDARD_VARIANT = 'standard';

/** A suite's settings, and how its rows depart from the standard ones, such as "dim=2". Reports keep variants apart. */
export interface SuiteSettings {
  settings: unknown;
  variant: string;
}

/** The options that shape rows, with their defaults filled in and their files read. */
export interface Run {
  seed: string;
  passScore: number;
  promptLabel: string | undefined;
  suites: ReadonlyMap<LoadedSuite, SuiteSettings>;
}

const shown = (value: unknown): string =>
  [value].flat().some((item) => typeof item === 'object') ? JSON.stringify(value) : String(value);

/** A variant's name: the values that differ from their defaults, such as "dim=2", or else "standard". */
export function variantOf(values: object, defaults: object): string {
  const changed = Object.entries(values).filter(([name, value]) => shown(value) !== shown(Reflect.get(defaults, name)));
  return changed.map(([name, value]) => `${name}=${shown(value)}`).join(' ') || STANDARD_VARIANT;
}

function settingsOf(suite: Suite, options: object): SuiteSettings {
  const shaping = Object.keys(suite.options?.shape ?? {}).filter((name) => !suite.levelOptions?.includes(name));
  const shapingOptions = Object.fromEntries(shaping.map((name) => [name, Reflect.get(options, name)]));
  const settings = suite.settings ? suite.settings(options) : shapingOptions;
  return {
    settings,
    variant: suite.variant?.(settings) ?? variantOf(shapingOptions, suite.options?.partial().parse({}) ?? {}),
  };
}

export function runOf(suites: readonly LoadedSuite[], options: CommonOptions): Run {
  return {
    seed: String(options.seed ?? 0),
    passScore: options.passScore ?? 1,
    promptLabel: options.promptLabel,
    suites: new Map(suites.map((suite) => [suite, settingsOf(suite, options)])),
  };
}

export const settingsIn = (run: Run, suite: LoadedSuite): SuiteSettings => run.suites.get(suite) as SuiteSettings;
