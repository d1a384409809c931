import * as z from 'zod';
import { checkOptions } from '../../core/check-options.js';
import { InputError } from '../../core/input-error.js';
import type { GateOptionName } from '../../promptfoo/hook-options.js';

const share = z.number().min(0).max(1);

const gateSchema = z
  .strictObject({
    against: z.array(z.string().min(1)).min(1).describe('one or more result files from an earlier run'),
    min: z
      .record(z.string(), z.unknown())
      .describe('a map from a suite, axis, task or metric to its floor, such as 0.8'),
    minSpan: z.record(z.string(), z.unknown()).describe('a map from an axis to the lowest span allowed, such as 40'),
    maxDrop: z
      .record(z.string(), z.unknown())
      .describe('a map from an axis or metric to the largest drop allowed, such as 0.1'),
    allowPartial: z.boolean().describe('true or false'),
    allowCached: z.boolean().describe('true or false'),
    tolerance: share.describe('the drop to accept, from 0 to 1'),
    maxErrors: share.describe('the share of calls that may fail, from 0 to 1'),
  } satisfies Record<GateOptionName, unknown>)
  .partial();

export interface GateOptions {
  against?: string[] | undefined;
  /** The lowest score allowed, by suite, axis or task. */
  min: Record<string, number>;
  /** The lowest span allowed, as a load, by axis. */
  minSpan: Record<string, number>;
  /** The largest drop allowed from the lightest load to the heaviest, by axis. */
  maxDrop: Record<string, number>;
  /** Judge a run that lacks rows which it set out to make. */
  allowPartial: boolean;
  /** Judge replies that came from promptfoo's cache. */
  allowCached: boolean;
  tolerance: number;
  maxErrors: number;
}

const FLOORS = {
  min: {
    schema: share,
    rule: (name: string) => `from 0 to 1, as in ${name}=0.8`,
    hint: ' For a span, use --min-span.',
  },
  minSpan: { schema: z.number().min(0), rule: (name: string) => `a load, as in ${name}=40`, hint: '' },
  maxDrop: { schema: share, rule: (name: string) => `from 0 to 1, as in ${name}=0.1`, hint: '' },
};

/** Validates floors or limits, by name. Two values for one name are an error, or the later would silently win. */
export function floorsOf(
  owner: string,
  option: keyof typeof FLOORS,
  given: readonly [string, unknown][],
): Record<string, number> {
  const { schema, rule, hint } = FLOORS[option];
  const noun = option === 'maxDrop' ? 'limit' : 'floor';
  const floors = new Map<string, number>();
  for (const [typed, value] of given) {
    const name = typed.trim().toLowerCase();
    const { data: floor } = schema.safeParse(typeof value === 'string' && value.trim() !== '' ? Number(value) : value);
    if (floor === undefined)
      throw new InputError(
        `${owner}: the ${noun} for ${name} must be ${rule(name)}, not "${value}".${Number(value) > 1 ? hint : ''}`,
      );
    if ((floors.get(name) ?? floor) !== floor)
      throw new InputError(
        `${owner}: ${option} gives ${name} two ${noun}s, ${floors.get(name)} and ${floor}. Keep one.`,
      );
    floors.set(name, floor);
  }
  return Object.fromEntries(floors);
}

export function gateOptions(owner: string, given: unknown): GateOptions {
  const {
    against,
    min = {},
    minSpan = {},
    maxDrop = {},
    allowPartial = false,
    allowCached = false,
    tolerance = 0,
    maxErrors = 0,
  } = checkOptions(owner, gateSchema, given);
  return {
    against,
    min: floorsOf(owner, 'min', Object.entries(min)),
    minSpan: floorsOf(owner, 'minSpan', Object.entries(minSpan)),
    maxDrop: floorsOf(owner, 'maxDrop', Object.entries(maxDrop)),
    allowPartial,
    allowCached,
    tolerance,
    maxErrors,
  };
}
