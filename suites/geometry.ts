import { geometryGrade } from '../assertions/geometry/grade.js';
import { GEOMETRY_SLIPS } from '../assertions/geometry/suspects.js';
import { InputError } from '../core/input-error.js';
import type { LoadedSuite, Suite } from '../core/suite.js';
import {
  type GeometrySettings,
  geometryOptions,
  geometrySettings,
  geometryVariant,
  type OwnOptions,
} from '../generators/geometry/options.js';
import { type GeometryKey, sampleScenarios } from '../generators/geometry/scenario.js';
import { GEOMETRY_AXES, GEOMETRY_TASKS, type GeometryAxis, namePool } from '../generators/geometry/tasks.js';
import { play } from '../providers/baseline/play.js';
import { sizesGrid } from './sizes-grid.js';

const CHARACTERS_PER_LOAD: Record<string, number> = { selective: 80, sustained: 120, shifting: 70 };
/**
 * The most work that a run may ask for, in rows of 128 transforms. Finding one such row that meets the guarantees takes
 * about a second, and the time grows with the square of the load or faster.
 */
const MOST_HEAVIEST_SHIFTS = 3000;

const suite: Suite<OwnOptions, GeometryKey, GeometrySettings> = {
  name: 'geometry',
  protocol: '1',
  axes: GEOMETRY_AXES,
  options: geometryOptions,
  flags: {
    dim: ['n', '2 or 3 (default: 3)'],
    queries: ['list', 'one of position, distance, closer, farthest for each query'],
    pointTypes: ['list', 'the point types to draw from'],
    transformTypes: ['list', 'the transforms to draw from'],
    noise: ['kind', 'points or filler (default: points)'],
  },
  settings: geometrySettings,
  variant: geometryVariant,

  tasks: () => [...GEOMETRY_TASKS],
  sample({ seed, sample, standard, ...at }, settings) {
    const axis = at.axis as GeometryAxis;
    const scenarioAt = sampleScenarios({ ...settings, seed, axis, sample, namePool: namePool(axis, standard) });
    return ({ load }) => {
      const { prompt, keys } = scenarioAt(load);
      return { input: prompt, key: { queries: keys } };
    };
  },
  size: (axis, { load }) => 1500 + load * (CHARACTERS_PER_LOAD[axis] ?? 0),
  refuse(axis, levels) {
    const { most } = GEOMETRY_AXES.shifting;
    if (axis !== 'shifting' || levels.reduce((work, { load }) => work + (load / most) ** 2, 0) <= MOST_HEAVIEST_SHIFTS)
      return;
    throw new InputError(
      `These shifting rows would take hours to build. The limit is ${MOST_HEAVIEST_SHIFTS} rows of ${most} transforms, and four times as many at half that load. Lower samples, or split the run with shard.`,
    );
  },

  grade: geometryGrade,
  slips: GEOMETRY_SLIPS,
  solve: (prompt) => play(prompt, { kind: 'solver' }),
  python: 'score_reply = score_scenario',

  explain: async (row) => (await import('./geometry/explain.js')).explain(row),
  guesses: (_task, { pointTypes }) =>
    (pointTypes ? [{}] : [{}, { dim: 2 as const }]).flatMap((dim) => [
      { options: dim },
      { options: { ...dim, noise: 'filler' as const } },
    ]),
  audit: async () => (await import('./geometry/checks.js')).checks,

  grid: sizesGrid('Geometry tasks'),
  credit: 'ZelusBench, by Arsh Chawla',
};

export const geometry: LoadedSuite = {
  ...suite,
  assertion: 'package:promptfoo-attention:gradeGeometry',
  tests: 'geometryTests',
  released: true,
};
