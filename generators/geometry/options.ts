import * as z from 'zod';
import { InputError } from '../../core/input-error.js';
import { listOf } from '../../core/options.js';
import { variantOf } from '../../core/run.js';
import { TARGETS } from './ask.js';
import type { Shape } from './background.js';
import { POINT_TYPES, parentCount, pointTypesIn } from './points.js';
import { QUERY_TYPES } from './queries.js';
import { TRANSFORM_TYPES } from './transforms.js';

export const geometryOptions = z
  .object({
    dim: z.literal([2, 3]).describe('2 or 3'),
    queries: listOf(z.enum(QUERY_TYPES), 12).describe('a list of 1 to 12 query kinds, one entry per query'),
    pointTypes: listOf(z.enum(POINT_TYPES), 20).describe('a list of the point types to draw from'),
    transformTypes: listOf(z.enum(TRANSFORM_TYPES), 20).describe('a list of the transforms to draw from'),
    noise: z.enum(['points', 'filler']).describe('what the noise is made of'),
  })
  .partial();

export type OwnOptions = z.output<typeof geometryOptions>;
export type GeometrySettings = Pick<Shape, keyof OwnOptions>;

export function geometrySettings(options: OwnOptions): GeometrySettings {
  const { dim = 3, queries = ['position', 'position', 'position'], noise = 'points' } = options;
  const possible = pointTypesIn(dim);
  const misfit = options.pointTypes?.find((type) => !possible.includes(type));
  if (misfit)
    throw new InputError(
      `pointTypes has "${misfit}", which ${dim}D lacks. The ${dim}D types are ${possible.join(', ')}.`,
    );
  const pointTypes = possible.filter((type) => options.pointTypes?.includes(type) ?? true);
  if (pointTypes.every((type) => parentCount(type) > 1)) {
    const steps = possible.filter((type) => parentCount(type) === 1).join(', ');
    throw new InputError(
      `With these pointTypes no point can leave the origin, which breaks guarantee 5, "No free points". Add one of ${steps}.`,
    );
  }
  const overused = QUERY_TYPES.find((type) => queries.filter((other) => other === type).length > TARGETS);
  if (overused) {
    throw new InputError(
      `queries can hold "${overused}" ${TARGETS} times at most, once for each of the chain's deepest points.`,
    );
  }
  const transformTypes = TRANSFORM_TYPES.filter((type) => options.transformTypes?.includes(type) ?? true);
  return { dim, queries, pointTypes, transformTypes, noise };
}

export function geometryVariant(settings: GeometrySettings): string {
  return variantOf(settings, { ...geometrySettings({ dim: settings.dim }), dim: 3 });
}
