import * as z from 'zod';
import { groupBy } from './groups.js';
import { axisNames, type Suite } from './suite.js';
import { listed } from './text.js';

const MOST_SAMPLES = 10_000;

export const listOf = <T extends z.ZodType>(item: T, most: number): z.ZodArray<T> => z.array(item).min(1).max(most);

export const seedOption = z
  .union([z.int(), z.string().min(1).max(200)])
  .describe('a whole number, or text of up to 200 characters');

/** The options of every suite. */
export interface CommonOptions {
  seed?: number | string | undefined;
  samples?: number | undefined;
  tasks?: string[] | undefined;
  loads?: number[] | undefined;
  passScore?: number | undefined;
  shard?: string | undefined;
  promptLabel?: string | undefined;
  axis?: string | undefined;
}

/**
 * The options of a run of some suites. Each description completes "<option> must be …", in errors and in the JSON
 * Schema.
 */
export function optionsSchema(suites: readonly Suite[]): z.ZodObject {
  const mostLoad = Math.max(...suites.flatMap(({ axes }) => Object.values(axes).map(({ most }) => most)));
  const common = {
    seed: seedOption,
    samples: z.int().min(1).max(MOST_SAMPLES).describe(`the rows per level, a whole number from 1 to ${MOST_SAMPLES}`),
    tasks: listOf(z.string().min(1).max(100), 200).describe('a list of task names or * patterns'),
    loads: listOf(z.int().min(0).max(mostLoad), 100).describe(
      `a list of up to 100 whole numbers from 0 to ${mostLoad}, in place of the tasks`,
    ),
    passScore: z.number().min(0).max(1).describe('the score at which a row passes, from 0 to 1'),
    shard: z
      .string()
      .regex(/^\d{1,6} ?\/ ?\d{1,6}$/)
      .describe('one part of the rows, such as "2/8"'),
    promptLabel: z
      .string()
      .min(1)
      .describe('the label of the prompt for these rows, in a config that has tests of its own'),
    axis: z.enum(axisNames(suites)).describe('the axis that loads applies to'),
  } satisfies Record<keyof CommonOptions, z.ZodType>;
  const optionsByName = groupBy(
    suites.flatMap(({ name: suite, options }) =>
      Object.entries(options?.shape ?? {}).map((entry) => ({ suite, entry })),
    ),
    ({ entry: [name] }) => name,
  );
  const shapes = [...optionsByName].map(([name, owners]) => {
    const apart = `given to one suite at a time, since ${listed(owners.map(({ suite }) => suite))} each have their own`;
    return [name, owners.length > 1 ? z.never().describe(apart) : owners[0]?.entry[1]];
  });
  return z.strictObject({ ...common, ...Object.fromEntries(shapes) }).partial();
}

/** A number as people write a count: 500k, 2M or 1,000,000. NaN for anything else. */
export function parseCount(text: string): number {
  const plain = text
    .trim()
    .toLowerCase()
    .replace(/[,_](?=\d{3}(?!\d))/g, '');
  const [, digits, suffix = ''] = /^([\d.]+) ?([km]?)$/.exec(plain) ?? [];
  return Number(digits) * ({ k: 1e3, m: 1e6 }[suffix] ?? 1);
}
