import * as z from 'zod';
import { checkOptions } from '../core/check-options.js';
import { ascending } from '../core/groups.js';
import { InputError } from '../core/input-error.js';
import { listOf, parseCount, seedOption } from '../core/options.js';
import { listed } from '../core/text.js';
import { isRecord } from '../promptfoo/records.js';
import type { StressAxis } from './axes/axis.js';
import { STRESS_AXES } from './axes/list.js';

const AXIS_NAMES = STRESS_AXES.map(({ name }) => name);
const POSITIONS = [...new Set(STRESS_AXES.flatMap(({ positions }) => positions))];

const MOST_LOAD = 1_000_000;

const schema = z
  .strictObject({
    var: z.string().trim().min(1).describe("the name of the var that holds a test's document"),
    axis: listOf(z.enum(AXIS_NAMES), 10).describe(`some of ${listed(AXIS_NAMES)}`),
    loads: listOf(z.int().min(0).max(MOST_LOAD), 20).describe(
      'up to 20 counts of tokens from 0 to 1000k, such as 2k,8k',
    ),
    with: z.string().trim().min(1).describe('a folder or a file of documents, or filler'),
    positions: listOf(z.enum(POSITIONS), 10).describe(`some of ${listed(POSITIONS)}`),
    samples: z.int().min(1).max(100).describe('the draws of other documents for each test, from 1 to 100'),
    hold: z.number().gt(0).max(1).describe('the share of its passes that a load must keep, above 0 and up to 1'),
    seed: seedOption,
    budget: z.int().min(1).describe('a count of tokens, such as 500k'),
  })
  .partial();

/** The options under `defaultTest.metadata.attention`. A count of tokens may be written as `2k`. */
export type StressOptions = {
  [Name in keyof z.input<typeof schema>]?: z.input<typeof schema>[Name] | string | (string | number)[];
};

export interface Settings {
  /** The var that holds a test's documents. Empty if none was named. */
  var: string;
  axes: StressAxis[];
  /** Without 0, which is always run. */
  loads: number[];
  with: string | undefined;
  /** Of every axis. Each axis takes those that are its own. */
  positions: string[];
  samples: number;
  hold: number | undefined;
  seed: string;
  budget: number | undefined;
}

/** What is not a count is passed on, for the schema to refuse. */
function tokenCount(value: unknown): unknown {
  const count = parseCount(String(value));
  return Number.isNaN(count) ? value : Math.round(count);
}

/** In a list, a comma parts the loads. 2,000 would be 2 and 000. */
function loadsIn(given: unknown, owner: string): unknown {
  const items = [given].flat().flatMap((item) => (typeof item === 'string' ? item.split(',') : [item]));
  if (items.some((item) => /^0\d\d$/.test(String(item))))
    throw new InputError(`${owner}: loads is "${given}". Commas part the loads, so write 2000 or 2k.`);
  return items.map(tokenCount);
}

export function stressSettings(owner: string, given: unknown): Settings {
  const spelled = isRecord(given)
    ? {
        ...given,
        loads: given.loads == null ? undefined : loadsIn(given.loads, owner),
        budget: tokenCount(given.budget),
      }
    : given;
  const options = checkOptions(owner, schema, spelled);
  const {
    axis = AXIS_NAMES.slice(0, 1),
    loads = [1000, 4000, 16_000],
    positions = POSITIONS,
    samples = 1,
    seed = 0,
  } = options;
  if (!loads.some(Boolean))
    throw new InputError(`${owner}: loads needs one above 0, such as 4k. Load 0 is always run.`);
  return {
    var: options.var ?? '',
    axes: STRESS_AXES.filter(({ name }) => axis.includes(name)),
    loads: ascending(loads).filter(Boolean),
    with: options.with?.replace(/^file:\/\//, '').replace(/^filler$/i, 'filler'),
    positions,
    samples,
    hold: options.hold,
    seed: String(seed),
    budget: options.budget,
  };
}
