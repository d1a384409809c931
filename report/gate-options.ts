import * as z from 'zod';
import { checkOptions } from '../core/check-options.js';
import { InputError } from '../core/input-error.js';

const share = z.number().min(0).max(1);

const gateSchema = z
  .strictObject({
    against: z.array(z.string().min(1)).min(1).describe('one or more result files from an earlier run'),
    min: z.record(z.string(), z.unknown()).describe('a map from a suite, axis or task to its floor, such as 0.8'),
    tolerance: share.describe('the drop to accept, from 0 to 1'),
    maxErrors: share.describe('the share of calls that may fail, from 0 to 1'),
  })
  .partial();

export interface GateOptions {
  against?: string[] | undefined;
  /** The lowest score allowed, by suite, axis or task. */
  min: Record<string, number>;
  tolerance: number;
  maxErrors: number | undefined;
}

function floorOf(owner: string, [typed, value]: [string, unknown]): [string, number] {
  const name = typed.trim().toLowerCase();
  const floor = share.safeParse(typeof value === 'string' && value.trim() !== '' ? Number(value) : value);
  if (!floor.success)
    throw new InputError(`${owner}: the floor for ${name} must be from 0 to 1, as in ${name}=0.8, not "${value}".`);
  return [name, floor.data];
}

/** Floors by name. Of two for one name, the later would win in silence. */
export function floorsOf(owner: string, given: readonly [string, unknown][]): GateOptions['min'] {
  const floors: GateOptions['min'] = {};
  for (const [name, floor] of given.map((entry) => floorOf(owner, entry))) {
    if ((floors[name] ?? floor) !== floor)
      throw new InputError(`${owner}: min gives ${name} two floors, ${floors[name]} and ${floor}. Keep one.`);
    floors[name] = floor;
  }
  return floors;
}

export function gateOptions(owner: string, given: unknown): GateOptions {
  const { against, min = {}, tolerance = 0, maxErrors } = checkOptions(owner, gateSchema, given);
  return {
    against,
    min: floorsOf(owner, Object.entries(min)),
    tolerance,
    maxErrors,
  };
}
