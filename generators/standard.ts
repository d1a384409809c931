import { distractionTasks } from './distraction/tasks.js';
import { GEOMETRY_TASKS } from './geometry/tasks.js';
import type { Task } from './task.js';

/** Every task that has a name of its own, in the order that reports list them. */
export const NAMED_TASKS: readonly Task[] = [...GEOMETRY_TASKS, ...distractionTasks()];

const STANDARD = new Set(NAMED_TASKS.filter((task) => task.standard).map(({ name }) => name));

export function isStandard(task: string): boolean {
  return STANDARD.has(task);
}
