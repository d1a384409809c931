// Turns options into a plan: the list of rows that a run will hold, before any prompt is generated.
import { ascending, groupBy, sum } from './groups.js';
import { digest } from './identity.js';
import { InputError } from './input-error.js';
import { nearest } from './nearest.js';
import type { CommonOptions } from './options.js';
import { type PlanMark, shardAt } from './plan-mark.js';
import { range } from './random.js';
import { type Axis, axisNames, type Level, type LoadedSuite, type Suite, suiteWith, type Task } from './suite.js';

/** A slot is a row that is planned but not yet built: its suite, task, level and sample number. */
export interface Slot extends Level {
  suite: LoadedSuite;
  task: Pick<Task, 'name' | 'axis' | 'standard'>;
  sample: number;
  mark?: PlanMark;
}

const DEFAULT_SAMPLES = 10;
const MOST_ROWS = 200_000;
const MOST_TEXT_MB = 500;

const runsByDefault = ({ standard, byDefault = standard }: Task): boolean => byDefault;

/** A row's rough length in characters. If the suite gives no estimate, each unit of load counts as one token. */
const sizeOf = (suite: Suite, axis: string, level: Level, options: object): number =>
  suite.size?.(axis, level, options) ?? 1500 + 4 * level.load;

export function checkLoad(suite: Suite, axis: string, load: number): void {
  const { least, most, unit } = suite.axes[axis] as Axis;
  if (load >= least && load <= most) return;
  throw new InputError(
    `A ${axis} load (${unit}) must be from ${least} to ${most}, not ${load}. Use ${load < least ? least : most}.`,
  );
}

/** The tasks for the `loads` option, which replaces a suite's named tasks with levels that the user chose. */
function tasksForLoads(suites: readonly Suite[], loads: readonly number[], options: CommonOptions): Task[] {
  if (options.tasks) throw new InputError('loads takes the place of tasks. Give one or the other.');
  const axes = axisNames(suites);
  const implied = axes.length === 1 ? axes[0] : suites.map((suite) => suite.impliedAxis?.(options)).find(Boolean);
  const axis = options.axis ?? implied ?? '';
  const suite = suiteWith(suites, axis);
  if (!suite) throw new InputError(`loads needs axis: ${axes.slice(0, -1).join(', ')} or ${axes.at(-1)}.`);
  for (const load of loads) checkLoad(suite, axis, load);
  const custom = { name: `${axis}_custom`, axis, standard: false, levels: loads.map((load) => ({ load })) };
  return suite.customTasks?.(axis, loads, options) ?? [custom];
}

/**
 * The tasks that match a `*` pattern. Opt-in tasks are included only if no default task matches, because ladders (tasks
 * that climb to very heavy loads) are costly.
 */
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
  return matches.some(runsByDefault) ? matches.filter(runsByDefault) : matches;
}

function chosenTasks(suites: readonly Suite[], options: CommonOptions): Task[] {
  if (options.loads) return tasksForLoads(suites, ascending(options.loads), options);
  if (options.axis)
    throw new InputError(`axis goes with loads. For the axis's own tasks, use tasks: ["${options.axis}_*"].`);
  const all = suites.flatMap((suite) => suite.tasks(options));
  const chosen = new Set(options.tasks?.flatMap((pattern) => matching(pattern, all)) ?? all.filter(runsByDefault));
  if (chosen.size === 0) throw new InputError('No task runs by default. Name some with tasks.');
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

/**
 * The slots of a run, ordered by task, level and sample. `kindOf` returns any other settings that shape a suite's rows,
 * which go into the run's digest.
 */
export function plan(
  suites: readonly LoadedSuite[],
  options: CommonOptions,
  kindOf: (suite: LoadedSuite) => unknown = () => undefined,
): Slot[] {
  const levels = chosenTasks(suites, options).flatMap((task) => {
    const suite = suiteWith(suites, task.axis) as LoadedSuite;
    return task.levels.map((level) => ({
      suite,
      task,
      level,
      samples: options.samples ?? suite.samples ?? DEFAULT_SAMPLES,
    }));
  });
  const { part, parts } = shardOf(options.shard);
  const rows = sum(levels, ({ samples }) => samples);
  const text = sum(levels, ({ suite, task, level, samples }) => samples * sizeOf(suite, task.axis, level, options));
  if (rows / parts > MOST_ROWS || text / parts > MOST_TEXT_MB * 1e6) {
    throw new InputError(
      `These options ask for ${Math.ceil(rows / parts)} rows and about ${Math.ceil(text / parts / 1e6)} MB of prompts. The limits are ${MOST_ROWS} rows and ${MOST_TEXT_MB} MB. Lower samples, or split the run with shard.`,
    );
  }
  if (parts > rows)
    throw new InputError(`shard asks for ${parts} parts of only ${rows} rows. Use ${rows} parts at most.`);

  const sizes = [...groupBy(levels, ({ task }) => task.axis)].map(
    ([axis, axisLevels]) => `${axis}=${sum(axisLevels, ({ samples }) => samples)}`,
  );
  // The digest leaves out the seed, so that it is safe to show. Reports identify a run by digest and seed together.
  const contents = levels.map(({ suite, task, level, samples }) => [task.name, level, samples, kindOf(suite)]);
  const run = `${sizes.join()} ${digest(contents).slice(0, 6)}`;
  let next = 0;
  return levels.flatMap(({ suite, task, level, samples }) =>
    range(samples).flatMap((sample) => {
      const place = next++;
      return shardAt(place, parts) === part ? { ...level, suite, task, sample, mark: { place, run, parts } } : [];
    }),
  );
}
