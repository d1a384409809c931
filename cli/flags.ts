import { type Command, InvalidArgumentError } from 'commander';
import { BUDGET_RULE, type Budget, dollarsIn } from '../core/budget.js';
import { checkOptions, describedAs } from '../core/check-options.js';
import { InputError } from '../core/input-error.js';
import { type CommonOptions, optionsSchema, parseCount } from '../core/options.js';
import type { Suite } from '../core/suite.js';

const COMMON_FLAGS: Record<keyof CommonOptions, readonly [value: string, help: string]> = {
  seed: ['seed', 'a whole number or text (default: 0)'],
  samples: ['n', "rows per level (default: the suite's own, which is 10 for most)"],
  tasks: ['list', "task names or * patterns, such as '*_short,*_ladder'"],
  loads: ['list', 'your own levels, in place of the tasks'],
  axis: ['axis', 'the axis for --loads'],
  shard: ['i/n', 'one part of the rows, such as 2/8'],
  passScore: ['score', 'the score at which promptfoo passes a row (default: 1)'],
  promptLabel: ['label', 'the prompt for these rows, in a config with tests of its own'],
};

/** Every option; those that change what is in a row; or those and the ones that name a level. */
export type FlagScope = 'all' | 'shaping' | 'one row';

export interface RowFlags {
  /** The checked options, with their defaults. */
  options(): CommonOptions;
  /** The values that were typed, by option. Those that name a file are the command's inputs. */
  given(): Record<string, unknown>;
}

export const FORCE = ['--force', 'overwrite a file that this command did not write'] as const;

export const FULL = ['--full', 'print every table, and not one screen'] as const;

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** The values of a flag that takes `name=value`, several times or with commas. */
export const pairsIn = (texts: readonly string[] = []): [string, string][] =>
  texts
    .flatMap((text) => text.split(/,(?=\s*[a-z])/i))
    .map((floor) => [floor.split('=')[0] ?? '', floor.split('=')[1] ?? '']);

/** Adds the suites' options to a command as flags. */
export function rowFlags(command: Command, suites: readonly Suite[], scope: FlagScope): RowFlags {
  const schema = optionsSchema(suites);
  const levelOptions = scope === 'shaping' ? suites.flatMap((suite) => suite.levelOptions ?? []) : [];
  const choosesRows = (name: string): boolean =>
    (name in COMMON_FLAGS && name !== 'seed') || levelOptions.includes(name);
  const names = Object.keys(schema.shape).filter((name) => scope === 'all' || !choosesRows(name));
  const helps = Object.assign({}, COMMON_FLAGS, ...suites.map(({ flags }) => flags));

  command.optionsGroup('Row options:');
  for (const name of names) {
    const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    if (command.options.some(({ long }) => long === flag))
      throw new InputError(
        `A suite has the option "${name}", and ${command.name()} has a ${flag} of its own. Rename the option.`,
      );
    const [value, help] = helps[name] ?? ['value', describedAs(schema.shape[name]) ?? ''];
    command.option(`${flag} <${value}>`, help, (text: string, earlier?: string) =>
      value === 'list' && earlier ? `${earlier},${text}` : text,
    );
  }
  const given = (): Record<string, unknown> =>
    Object.fromEntries(Object.entries(command.opts()).filter(([name]) => names.includes(name)));
  return { given, options: () => checkOptions(command.name(), schema, given()) };
}

/** A parser for a number within bounds. */
export function numberFrom(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = parseCount(text);
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(
      `It must be a number from ${least.toLocaleString('en')} to ${most.toLocaleString('en')}.`,
    );
  };
}

/** A parser for a sum in dollars, or for `least` tokens or more. */
export function budgetFrom(least: number): (text: string) => Budget {
  return (text) => {
    const tokens = parseCount(text);
    const budget = dollarsIn(text) ?? (tokens >= least && tokens <= 1e10 ? tokens : undefined);
    if (budget) return budget;
    throw new InvalidArgumentError(`It must be ${BUDGET_RULE}. The fewest tokens are ${least.toLocaleString('en')}.`);
  };
}

/** The flags of a command that pays for calls, which say whether any earlier reply is used again. */
export function reuseFlags(command: Command): void {
  command
    .option('--resume', "go on from the run's journal, and pay only for what it lacks")
    .option('--cache', "let promptfoo's cache answer")
    .option('--no-cache', 'forget an unfinished run, and ask every row again');
}
