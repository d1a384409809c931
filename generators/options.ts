import * as z from 'zod';
import { POINT_TYPES } from './geometry/points.js';
import { QUERY_TYPES } from './geometry/queries.js';
import { TRANSFORM_TYPES } from './geometry/transforms.js';
import { AXES, LOADS } from './task.js';

const MOST_SAMPLES = 10_000;
const MOST_BLOCKS = 100;
const MOST_LOAD = Math.max(...Object.values(LOADS).map(({ most }) => most));

const listOf = <T extends z.ZodType>(item: T, most: number) => z.array(item).min(1).max(most);
const fileOrList = z.union([z.string().min(1), z.array(z.unknown()), z.record(z.string(), z.unknown())]);

// Each description completes the sentence "<option> must be …", in errors and in the JSON Schema.
const common = {
  seed: z.union([z.int(), z.string().min(1).max(200)]).describe('a whole number, or text of up to 200 characters'),
  samples: z.int().min(1).max(MOST_SAMPLES).describe(`the rows per level, a whole number from 1 to ${MOST_SAMPLES}`),
  tasks: listOf(z.string().min(1).max(100), 200).describe('a list of task names or * patterns'),
  loads: listOf(z.int().min(0).max(MOST_LOAD), 100).describe(
    `a list of up to 100 whole numbers from 0 to ${MOST_LOAD}, in place of the tasks`,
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
};

const geometry = {
  axis: z.enum(AXES).describe('the axis that loads applies to'),
  dim: z.literal([2, 3]).describe('2 or 3'),
  queries: listOf(z.enum(QUERY_TYPES), 12).describe('a list of 1 to 12 query kinds, one entry per query'),
  pointTypes: listOf(z.enum(POINT_TYPES), 20).describe('a list of the point types to draw from'),
  transformTypes: listOf(z.enum(TRANSFORM_TYPES), 20).describe('a list of the transforms to draw from'),
  noise: z.enum(['points', 'filler']).describe('what the noise is made of'),
};

const distraction = {
  counts: z.enum(['fixed', 'varied']).describe('how the blocks are drawn'),
  blocks: listOf(z.int().min(2).max(MOST_BLOCKS), 20).describe(`a list of block counts, each from 2 to ${MOST_BLOCKS}`),
  news: fileOrList.describe("a list of articles in NewsAPI's shape, a NewsAPI response, or a file with either"),
  questions: fileOrList.describe('a list of { question, answers }, or a file with one'),
};

const position = {
  sample: z.int().min(0).describe('a whole number from 0'),
  load: z.int().min(0).max(MOST_LOAD).describe(`a whole number from 0 to ${MOST_LOAD}`),
};

export const geometryOptions = z.strictObject({ ...common, ...geometry }).partial();
export const distractionOptions = z.strictObject({ ...common, ...distraction }).partial();
export const attentionOptions = z.strictObject({ ...common, ...geometry, ...distraction }).partial();
export const scenarioOptions = z.strictObject({ seed: common.seed, ...position, ...geometry }).partial();
export const passageOptions = z
  .strictObject({
    seed: common.seed,
    ...position,
    ...distraction,
    blocks: z.int().min(2).max(MOST_BLOCKS).describe(`a whole number from 2 to ${MOST_BLOCKS}`),
  })
  .partial();

export type GeometryOptions = z.input<typeof geometryOptions>;
export type DistractionOptions = z.input<typeof distractionOptions>;
export type AttentionOptions = z.input<typeof attentionOptions>;
export type ScenarioOptions = z.input<typeof scenarioOptions>;
export type PassageOptions = z.input<typeof passageOptions>;
