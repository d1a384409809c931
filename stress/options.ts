import * as z from 'zod';
import { checkOptions } from '../core/check-options.js';
import { ascending } from '../core/groups.js';
import { InputError } from '../core/input-error.js';
import { listOf, seedOption } from '../core/options.js';
import { isRecord } from '../promptfoo/records.js';

export const STRESS_AXES = ['documents', 'turns'] as const;
export type StressAxis = (typeof STRESS_AXES)[number];

const PLACES = ['start', 'middle', 'end'] as const;
export type StressPosition = (typeof PLACES)[number];

const MOST_LOAD = 1_000_000;

const schema = z
  .strictObject({
    var: z.string().trim().min(1).describe("the name of the var that holds a test's document"),
    axis: listOf(z.enum(STRESS_AXES), 10).describe('documents, turns or both'),
    loads: listOf(z.int().min(0).max(MOST_LOAD), 20).describe(
      'up to 20 counts of tokens from 0 to 1000k, such as 2k,8k',
    ),
    with: z.string().trim().min(1).describe('a folder or a file of documents, or filler'),
    positions: listOf(z.enum(PLACES), 10).describe('some of start, middle and end'),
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
  /** Empty if only `turns` is run. */
  var: string;
  axes: StressAxis[];
  /** Without 0, which is always run. */
  loads: number[];
  with: string | undefined;
  positions: StressPosition[];
  samples: number;
  hold: number | undefined;
  seed: string;
  budget: number | undefined;
}

function tokenCount(value: unknown): unknown {
  const [, digits, suffix = ''] =
    /^([\d.]+) ?([km]?)$/.exec(
      String(value)
        .trim()
        .toLowerCase()
        .replace(/[,_](?=\d{3}\b)/g, ''),
    ) ?? [];
  return digits ? Math.round(Number(digits) * ({ k: 1e3, m: 1e6 }[suffix] ?? 1)) : value;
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
  const { axis = ['documents'], loads = [1000, 4000, 16_000], positions = PLACES, samples = 1, seed = 0 } = options;
  if (axis.includes('documents') && !options.var)
    throw new InputError(
      `${owner}: name the var that holds each test's document, as in --var context or var: context.`,
    );
  if (!loads.some(Boolean))
    throw new InputError(`${owner}: loads needs one above 0, such as 4k. Load 0 is always run.`);
  return {
    var: options.var ?? '',
    axes: STRESS_AXES.filter((each) => axis.includes(each)),
    loads: ascending(loads).filter(Boolean),
    with: options.with?.replace(/^file:\/\//, '').replace(/^filler$/i, 'filler'),
    positions: PLACES.filter((each) => positions.includes(each)),
    samples,
    hold: options.hold,
    seed: String(seed),
    budget: options.budget,
  };
}
