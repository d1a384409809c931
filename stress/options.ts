import * as z from 'zod';
import { BUDGET_RULE, type Budget, dollarsIn } from '../core/budget.js';
import { checkOptions } from '../core/check-options.js';
import { ascending } from '../core/groups.js';
import { InputError } from '../core/input-error.js';
import { listOf, seedOption } from '../core/options.js';
import { listed } from '../core/text.js';
import { isRecord, pickFields } from '../promptfoo/records.js';
import type { AxisOptions, StressAxis } from './axes/axis.js';
import { STRESS_AXES } from './axes/list.js';
import { type GivenLoads, loadsIn, requireOneMeaning, type Scale, tokenCount } from './loads.js';
import type { SearchGoal } from './search-goal.js';
import { poolName } from './sources/pools.js';

const AXIS_NAMES = STRESS_AXES.map(({ name }) => name);
const POSITIONS = [...new Set(STRESS_AXES.flatMap(({ positions }) => positions))];

const MOST_LOAD = 1_000_000;
const MOST_LOADS = 20;

const schema = z
  .strictObject({
    var: z.string().trim().min(1).describe("the name of the var that holds a test's documents"),
    axis: listOf(z.enum(AXIS_NAMES), 10).describe(`some of ${listed(AXIS_NAMES)}`),
    loads: listOf(z.int().min(0).max(MOST_LOAD), MOST_LOADS).describe(
      'up to 20 counts of tokens from 0 to 1000k, such as 2k,8k, or of items, such as 5docs,20docs, 10turns,50turns or 10tools,40tools',
    ),
    sweep: z.string().trim().describe('a name and its values, such as topK=3,10,30'),
    with: z.string().trim().min(1).describe('a folder or a file of documents, chats or tools, or filler'),
    field: z.string().trim().min(1).describe("the field that holds a record's text, such as body or pages.text"),
    positions: listOf(z.enum(POSITIONS), 10).describe(`some of ${listed(POSITIONS)}`),
    samples: z.int().min(1).max(100).describe('the draws of other documents for each test, from 1 to 100'),
    hold: z.number().gt(0).max(1).describe('the share of its passes that a load must keep, above 0 and up to 1'),
    seed: seedOption,
    budget: z.union([z.int().min(1), z.string().refine(dollarsIn)]).describe(BUDGET_RULE),
    probe: z.boolean().describe('true or false'),
  })
  .partial();

/** The options under `defaultTest.metadata.attention`. A count of tokens may be written as `2k`. */
export type StressOptions = {
  [Name in keyof z.input<typeof schema>]?: z.input<typeof schema>[Name] | string | (string | number)[];
};

export interface Settings extends Omit<AxisOptions, 'loads' | 'countsItems'> {
  /** The var that holds a test's documents. Empty until one is named or found. */
  var: string;
  /** Undefined if every axis that fits the application is wanted. */
  axes: StressAxis[] | undefined;
  /** Undefined if each axis is to have its usual ones. */
  loads: GivenLoads | undefined;
  /** Of every axis. Each axis takes those that are its own. */
  positions: string[];
  samples: number;
  hold: number | undefined;
  budget: Budget | undefined;
  probe: boolean;
  /** Set for a run that stops early. */
  search?: SearchGoal;
  /** By axis, in place of `loads`, to plan a stored run again. */
  scales?: Record<string, Scale>;
}

function sweepIn(written: string, owner: string): Settings['sweep'] {
  const [, name, list = ''] = /^([\w$.-]+)\s*=\s*(\d{1,9}(?:\s*,\s*\d{1,9})+)$/.exec(written) ?? [];
  const values = list.split(',').map(Number);
  if (!name || values.length > MOST_LOADS)
    throw new InputError(
      `${owner}: sweep must be a name and 2 to ${MOST_LOADS} whole numbers, such as topK=3,10,30, not "${written}".`,
    );
  if (ascending(values).join() !== values.join())
    throw new InputError(
      `${owner}: the first value of a sweep is its control, and each after it must be heavier. Write ${name}=${ascending(values).join()}.`,
    );
  return { name, values };
}

/** `flags` win over the config's own options, and alone decide the axes if they ask for any. */
export function stressSettings(owner: string, written: unknown, flags: object = {}): Settings {
  const given = isRecord(written ?? {}) ? { ...(written as object), ...flags } : written;
  const { loads: typedLoads, unit = 'bare' } =
    isRecord(given) && given.loads != null ? loadsIn(given.loads, owner) : {};
  const spelled = isRecord(given) ? { ...given, loads: typedLoads, budget: tokenCount(given.budget) } : given;
  const options = checkOptions(owner, schema, spelled);
  const { loads, positions = POSITIONS, samples = 1, seed = 0, probe = true } = options;
  if (loads && !loads.some(Boolean))
    throw new InputError(`${owner}: loads needs one above 0, such as 4k. Load 0 is always run.`);

  const askedIn = (some: object): StressAxis[] =>
    'axis' in some && options.axis
      ? STRESS_AXES.filter(({ name }) => options.axis?.includes(name))
      : STRESS_AXES.filter((axis) => axis.askedBy?.some((name) => name in some) || (axis === unit && 'loads' in some));
  // A var alone does not overrule the config's list of axes, since every axis keeps clear of the documents in it.
  const byFlags = options.axis && !('axis' in flags || 'sweep' in flags) ? [] : askedIn(flags);
  const axes = [byFlags, askedIn(pickFields(options, (name) => options[name as 'var'] !== undefined))].find(
    ({ length }) => length > 0,
  );
  const givenLoads = loads && { values: ascending(loads).filter(Boolean), unit };
  requireOneMeaning(axes ?? [], givenLoads);
  return {
    var: options.var ?? '',
    axes,
    loads: givenLoads,
    sweep: options.sweep === undefined ? undefined : sweepIn(options.sweep, owner),
    with: options.with && poolName(options.with),
    field: options.field,
    positions,
    samples,
    hold: options.hold,
    seed: String(seed),
    budget: typeof options.budget === 'string' ? dollarsIn(options.budget) : options.budget,
    probe,
  };
}

/** Refuses an option that would do nothing, since the user would believe that it had. `names` are those that were given. */
export function requireUsed(names: readonly string[], axes: readonly StressAxis[], settings: Settings): void {
  const adds = axes.some(({ levels }) => !levels);
  const isUsed: Record<string, boolean> = {
    loads: adds,
    with: adds,
    field: axes.some(({ levels, claimsPool }) => !levels && !claimsPool),
    var: adds,
    positions: axes.some(({ positions }) => positions.some((position) => settings.positions.includes(position))),
    sweep: axes.some(({ levels }) => levels),
  };
  const idle = names.find((name) => isUsed[name] === false);
  const positions = axes.flatMap((axis) => axis.positions);
  if (idle === 'positions' && positions.length > 0)
    throw new InputError(
      `The positions on ${listed(axes.map(({ name }) => name))} are ${listed(positions)}, and not ${listed(settings.positions)}.`,
    );
  if (idle)
    throw new InputError(
      `The option "${idle}" does nothing on ${listed(axes.map(({ name }) => name))}. Leave it out, or add an axis that uses it.`,
    );
  if (names.includes('field') && (settings.with ?? 'filler') === 'filler')
    throw new InputError('The option "field" names a field of the records in a pool. Name that pool with --with.');
}
