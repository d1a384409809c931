// One scenario or passage with its trace, for programs that want more than a row.
import * as z from 'zod';
import { checkOptions } from '../core/check-options.js';
import { InputError } from '../core/input-error.js';
import { seedOption } from '../core/options.js';
import { checkLoad } from '../core/plan.js';
import { distractionOptions, distractionSettings, MOST_BLOCKS } from '../generators/distraction/options.js';
import { buildPassage, type Passage } from '../generators/distraction/passage.js';
import { geometryOptions, geometrySettings } from '../generators/geometry/options.js';
import { type Scenario, sampleScenarios } from '../generators/geometry/scenario.js';
import { GEOMETRY_TASKS, namePool } from '../generators/geometry/tasks.js';
import { geometry } from './geometry.js';

const MOST_LOAD = 4096;

const position = {
  seed: seedOption,
  sample: z.int().min(0).describe('a whole number from 0'),
  load: z.int().min(0).max(MOST_LOAD).describe(`a whole number from 0 to ${MOST_LOAD}`),
};
const axis = z.enum(['selective', 'sustained', 'shifting', 'distraction']).describe('the axis that load applies to');
const blocks = z.int().min(2).max(MOST_BLOCKS).describe(`a whole number from 2 to ${MOST_BLOCKS}`);
const scenarioOptions = z.strictObject({ ...position, axis, ...geometryOptions.shape }).partial();
const passageOptions = z.strictObject({ ...position, ...distractionOptions.shape, blocks }).partial();

export type ScenarioOptions = z.input<typeof scenarioOptions>;
export type PassageOptions = z.input<typeof passageOptions>;

/** One scenario with its trace, graph and keys. At a standard level, it is that row's scenario. */
export function generateScenario(options?: ScenarioOptions): Scenario {
  const {
    seed = 0,
    axis = 'sustained',
    load = 6,
    sample = 0,
    ...rest
  } = checkOptions('generateScenario', scenarioOptions, options);
  if (axis === 'distraction') throw new InputError('generateScenario has no distraction axis. Use generatePassage.');
  checkLoad(geometry, axis, load);
  const standard = GEOMETRY_TASKS.some(
    (task) => task.standard && task.axis === axis && task.levels.some((level) => level.load >= load),
  );
  return sampleScenarios({
    ...geometrySettings(rest),
    seed: String(seed),
    axis,
    sample,
    namePool: namePool(axis, standard),
  })(load);
}

/** One distraction passage with its pieces and key. `load` is the number of messages. */
export function generatePassage(options?: PassageOptions): Passage {
  const {
    seed = 0,
    blocks = 2,
    load = 12,
    sample = 0,
    ...rest
  } = checkOptions('generatePassage', passageOptions, options);
  return buildPassage({ ...distractionSettings(rest), seed: String(seed), sample, blocks, load });
}
