import type { Task } from '../core/suite.js';

/** Tasks named `<axis>_<size>`, from each axis's loads by size. All but the ladders are standard. */
export function sizedTasks(levels: Record<string, Record<string, readonly number[]>>): Task[] {
  return Object.entries(levels).flatMap(([axis, sizes]) =>
    Object.entries(sizes).map(([size, loads]) => ({
      name: `${axis}_${size}`,
      axis,
      standard: size !== 'ladder',
      levels: loads.map((load) => ({ load })),
    })),
  );
}
