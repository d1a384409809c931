import type { Axis, Task } from '../../core/suite.js';
import { sizedTasks } from '../sized-tasks.js';

export const GEOMETRY_AXES = {
  selective: {
    unit: 'noise points',
    shortUnit: 'noise',
    least: 0,
    most: 4000,
    search: { start: 8, top: 1280 },
    about: 'Selective attention ignores noise.',
  },
  // In a much deeper chain, rounding to two decimals alone could push a flawless solver outside EXACT.
  sustained: {
    unit: 'depth',
    unitFirst: true,
    least: 3,
    most: 1024,
    search: { start: 4, top: 1024 },
    about: 'Sustained attention follows a long chain.',
  },
  shifting: {
    unit: 'transforms',
    least: 0,
    // Each new transform is checked against all the others, so time grows with about the cube of their number.
    most: 128,
    search: { start: 1, top: 128 },
    about: 'Shifting attention keeps up with transforms.',
  },
} satisfies Record<string, Axis>;

export type GeometryAxis = keyof typeof GEOMETRY_AXES;

const LEVELS: Record<GeometryAxis, Record<'short' | 'medium' | 'long' | 'ladder', readonly number[]>> = {
  selective: { short: [0, 3], medium: [5, 10], long: [15, 20], ladder: [0, 10, 20, 40, 80, 160, 320, 640, 1280] },
  sustained: { short: [3, 6], medium: [9, 12], long: [15, 18], ladder: [4, 8, 16, 32, 64, 128, 256, 512] },
  shifting: { short: [0, 1], medium: [2, 4], long: [5, 6], ladder: [0, 1, 2, 4, 8, 16, 32, 64] },
};

export const GEOMETRY_TASKS: readonly Task[] = sizedTasks(LEVELS);

/**
 * How many names a sample draws from. A point keeps its name at every level, so the pool must fit the heaviest level
 * from the start. If it grew with the load, chain points would have the plain letters, which would give the noise away.
 */
export function namePool(axis: GeometryAxis, standard: boolean): number {
  if (axis === 'shifting') return 25;
  if (!standard) return 5000;
  return axis === 'selective' ? 25 : 27;
}
