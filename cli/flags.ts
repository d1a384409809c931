import { type Command, InvalidArgumentError } from 'commander';
import { checkOptions } from '../generators/check-options.js';
import { type AttentionOptions, attentionOptions } from '../generators/options.js';

type RowOption = keyof AttentionOptions;

const ROW_FLAGS: Record<RowOption, [value: string, help: string]> = {
  seed: ['seed', 'a whole number or text (default: 0)'],
  samples: ['n', 'rows per level (default: 10 for geometry, 1 for distraction)'],
  tasks: ['list', "task names or * patterns, such as 'shifting_*,*_ladder'"],
  loads: ['list', 'your own levels, in place of the tasks'],
  axis: ['axis', 'the axis for --loads'],
  blocks: ['list', 'block counts (K) for distraction'],
  shard: ['i/n', 'one part of the rows, such as 2/8'],
  passScore: ['score', 'the score at which promptfoo passes a row (default: 1)'],
  promptLabel: ['label', 'the prompt for these rows, in a config with tests of its own'],
  dim: ['n', '2 or 3 (default: 3)'],
  queries: ['list', 'one of position, distance, closer, farthest for each query'],
  pointTypes: ['list', 'the point types to draw from'],
  transformTypes: ['list', 'the transforms to draw from'],
  noise: ['kind', 'points or filler (default: points)'],
  counts: ['kind', 'fixed or varied (default: fixed)'],
  news: ['file', 'real articles, as JSON or YAML'],
  questions: ['file', 'your own questions, as JSON or YAML'],
};

/** The options that change what is in a row. */
export const SHAPING: readonly RowOption[] = [
  'seed',
  'dim',
  'queries',
  'pointTypes',
  'transformTypes',
  'noise',
  'counts',
  'news',
  'questions',
];
export const ALL_ROW_OPTIONS = Object.keys(ROW_FLAGS) as RowOption[];

export const FORCE = ['--force', 'overwrite a file that this command did not write'] as const;

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** Adds the generators' options to a command, and returns the reader that checks them. */
export function rowFlags(command: Command, names: readonly RowOption[]): () => AttentionOptions {
  command.optionsGroup('Row options:');
  for (const name of ALL_ROW_OPTIONS.filter((each) => names.includes(each))) {
    const [value, help] = ROW_FLAGS[name];
    const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)} <${value}>`;
    command.option(flag, help, (text: string, earlier?: string) =>
      value === 'list' && earlier ? `${earlier},${text}` : text,
    );
  }
  return () =>
    checkOptions(
      command.name(),
      attentionOptions,
      Object.fromEntries(names.map((name) => [name, command.opts()[name]])),
    );
}

/** A parser for a number within bounds. It takes 500k, 2M and 1,000,000. */
export function numberFrom(least: number, most: number): (text: string) => number {
  return (text) => {
    const [, digits, suffix = ''] = /^([\d.]+)([km]?)$/.exec(text.toLowerCase().replace(/[,_](?=\d{3})/g, '')) ?? [];
    const value = Number(digits) * ({ k: 1e3, m: 1e6 }[suffix] ?? 1);
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(
      `It must be a number from ${least.toLocaleString('en')} to ${most.toLocaleString('en')}.`,
    );
  };
}
