import { distractionTasks, gridTasks, LADDER_BLOCKS } from './distraction/tasks.js';
import { GEOMETRY_TASKS } from './geometry/tasks.js';
import { InputError } from './input-error.js';
import { nearest } from './nearest.js';
import type { AttentionOptions } from './options.js';
import { range } from './random.js';
import { type Axis, type Level, LOADS, type Suite, suiteOf, type Task } from './task.js';

/** The place of one row in a run. */
export interface Slot extends Level {
  task: Pick<Task, 'name' | 'axis' | 'standard'>;
  sample: number;
}

const DEFAULT_SAMPLES: Record<Suite, number> = { geometry: 10, distraction: 1 };
const MOST_ROWS = 200_000;
const MOST_TEXT_MB = 500;
/** Rough characters per unit of load, to refuse a run before building it. */
const TEXT_PER_LOAD: Record<Axis, number> = { selective: 80, sustained: 120, shifting: 70, distraction: 320 };
/** A fair row of 128 transforms takes about a second to find, and the time grows with the square of the load. */
const MOST_HEAVIEST_SHIFTS = 3000;

const distinct = (numbers: readonly number[]): number[] => [...new Set(numbers)].sort((a, b) => a - b);

export function checkLoad(axis: Axis, load: number): void {
  const { least, most, unit } = LOADS[axis];
  if (load >= least && load <= most) return;
  throw new InputError(
    `A ${axis} load (${unit}) must be from ${least} to ${most}, not ${load}. Use ${load < least ? least : most}.`,
  );
}

function ownLevels(loads: readonly number[], options: AttentionOptions, suites: readonly Suite[]): Task[] {
  if (options.tasks) throw new InputError('loads takes the place of tasks. Give one or the other.');
  const axis = options.axis ?? (suites.includes('geometry') && !options.blocks ? undefined : 'distraction');
  if (!axis || !suites.includes(suiteOf(axis))) {
    const last = suites.includes('distraction') ? 'shifting or distraction' : 'or shifting';
    throw new InputError(`loads needs axis: selective, sustained, ${last}.`);
  }
  for (const load of loads) checkLoad(axis, load);
  if (axis === 'distraction') return gridTasks(distinct(options.blocks ?? [LADDER_BLOCKS]), loads);
  return [{ name: `${axis}_custom`, axis, standard: false, levels: loads.map((load) => ({ load })) }];
}

/** A pattern reaches the opt-in tasks only when it matches no default one: ladders are costly. */
function matching(pattern: string, tasks: readonly Task[]): Task[] {
  const parts = pattern
    .trim()
    .toLowerCase()
    .split(/\*+/)
    .map((part) => part.replace(/\W/g, '\\$&'));
  const expression = new RegExp(`^${parts.join('.*')}$`);
  const matches = tasks.filter(({ name }) => expression.test(name));
  if (matches.length === 0) {
    const names = tasks.map(({ name }) => name);
    throw new InputError(
      `tasks has ${JSON.stringify(pattern)}, which matches no task. Did you mean "${nearest(pattern, names)}"?`,
    );
  }
  return matches.some((task) => task.byDefault) ? matches.filter((task) => task.byDefault) : matches;
}

function chosenTasks(options: AttentionOptions, suites: readonly Suite[]): Task[] {
  if (options.loads) return ownLevels(distinct(options.loads), options, suites);
  if (options.axis)
    throw new InputError(`axis goes with loads. For the axis's own tasks, use tasks: ["${options.axis}_*"].`);
  const all = [...GEOMETRY_TASKS, ...distractionTasks(options.blocks && distinct(options.blocks))].filter(({ axis }) =>
    suites.includes(suiteOf(axis)),
  );
  const chosen = new Set(
    options.tasks?.flatMap((pattern) => matching(pattern, all)) ?? all.filter((task) => task.byDefault),
  );
  return all.filter((task) => chosen.has(task));
}

function shardOf(shard = '1/1'): { part: number; parts: number } {
  const [part = 1, parts = 1] = shard.split('/').map(Number);
  if (part < 1 || part > parts) {
    throw new InputError(
      `shard is "${shard}", but parts count from 1: use "1/${parts || 1}" to "${parts || 1}/${parts || 1}".`,
    );
  }
  return { part, parts };
}

/** Which rows a run holds, in order: by task, level and sample. */
export function plan(options: AttentionOptions, suites: readonly Suite[]): Slot[] {
  const levels = chosenTasks(options, suites).flatMap((task) =>
    task.levels.map((level) => ({ task, level, samples: options.samples ?? DEFAULT_SAMPLES[suiteOf(task.axis)] })),
  );
  const { part, parts } = shardOf(options.shard);
  let [rows, text] = [0, 0];
  for (const { task, level, samples } of levels) {
    rows += samples;
    text += samples * (1500 + level.load * TEXT_PER_LOAD[task.axis] + 800 * (level.blocks ?? 0));
  }
  if (rows / parts > MOST_ROWS || text / parts > MOST_TEXT_MB * 1e6) {
    throw new InputError(
      `These options ask for ${Math.ceil(rows / parts)} rows and about ${Math.ceil(text / parts / 1e6)} MB of prompts. The limits are ${MOST_ROWS} rows and ${MOST_TEXT_MB} MB. Lower samples, or split the run with shard.`,
    );
  }
  const heaviest = levels
    .filter(({ task }) => task.axis === 'shifting')
    .reduce((most, { level, samples }) => Math.max(most, samples * (level.load / LOADS.shifting.most) ** 2), 0);
  if (heaviest / parts > MOST_HEAVIEST_SHIFTS) {
    throw new InputError(
      `These shifting rows would take hours to build. The limit is ${MOST_HEAVIEST_SHIFTS} samples at ${LOADS.shifting.most} transforms, and four times as many at half that load. Lower samples, or split the run with shard.`,
    );
  }
  if (parts > rows)
    throw new InputError(`shard asks for ${parts} parts of only ${rows} rows. Use ${rows} parts at most.`);

  // Rows are dealt in turn, forth and back, so that no shard always gets the heavier level of a pair.
  const owner = (index: number): number =>
    Math.floor(index / parts) % 2 === 0 ? index % parts : parts - 1 - (index % parts);
  let index = 0;
  return levels.flatMap(({ task, level, samples }) =>
    range(samples)
      .filter(() => owner(index++) === part - 1)
      .map((sample) => ({ ...level, task, sample })),
  );
}
