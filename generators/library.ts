import { checkOptions } from './check-options.js';
import { buildPassage, type Passage } from './distraction/passage.js';
import { type Scenario, sampleScenarios } from './geometry/scenario.js';
import { GEOMETRY_TASKS, namePool } from './geometry/tasks.js';
import { InputError } from './input-error.js';
import { type PassageOptions, passageOptions, type ScenarioOptions, scenarioOptions } from './options.js';
import { checkLoad } from './plan.js';
import { settingsOf } from './settings.js';

/** One scenario with its trace, graph and keys. At a standard level, it is that row's scenario. */
export function generateScenario(options?: ScenarioOptions): Scenario {
  const {
    axis = 'sustained',
    load = 6,
    sample = 0,
    ...rest
  } = checkOptions('generateScenario', scenarioOptions, options);
  if (axis === 'distraction') throw new InputError('generateScenario has no distraction axis. Use generatePassage.');
  checkLoad(axis, load);
  const standard = GEOMETRY_TASKS.some(
    (task) => task.standard && task.axis === axis && task.levels.some((level) => level.load >= load),
  );
  const { seed, geometry } = settingsOf(rest);
  return sampleScenarios({ ...geometry, seed, axis, sample, namePool: namePool(axis, standard) })(load);
}

/** One distraction passage with its pieces and key. `load` is the number of messages. */
export function generatePassage(options?: PassageOptions): Passage {
  const { blocks = 2, load = 12, sample = 0, ...rest } = checkOptions('generatePassage', passageOptions, options);
  const { seed, distraction } = settingsOf(rest);
  return buildPassage({ ...distraction, seed, sample, blocks, load });
}
