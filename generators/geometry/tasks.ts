import type { Axis, Task } from '../task.js';

export type GeometryAxis = Exclude<Axis, 'distraction'>;

const LEVELS: Record<GeometryAxis, Record<'short' | 'medium' | 'long' | 'ladder', readonly number[]>> = {
  selective: { short: [0, 3], medium: [5, 10], long: [15, 20], ladder: [0, 10, 20, 40, 80, 160, 320, 640, 1280] },
  sustained: { short: [3, 6], medium: [9, 12], long: [15, 18], ladder: [4, 8, 16, 32, 64, 128, 256, 512] },
  shifting: { short: [0, 1], medium: [2, 4], long: [5, 6], ladder: [0, 1, 2, 4, 8, 16, 32, 64] },
};

export const GEOMETRY_TASKS: readonly Task[] = Object.entries(LEVELS).flatMap(([axis, sizes]) =>
  Object.entries(sizes).map(([size, loads]) => ({
    name: `${axis}_${size}`,
    axis: axis as GeometryAxis,
    standard: size !== 'ladder',
    byDefault: size !== 'ladder',
    levels: loads.map((load) => ({ load })),
  })),
);

/**
 * A point keeps its name at every level, so the pool must fit the top level from the start.
 * If it grew with the load, the chain would hold the plain letters and give the noise away.
 */
export function namePool(axis: GeometryAxis, standard: boolean): number {
  if (axis === 'shifting') return 25;
  if (!standard) return 5000;
  return axis === 'selective' ? 25 : 27;
}
