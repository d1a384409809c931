import { trackingGrade } from '../assertions/tracking/grade.js';
import { TRACKING_SLIPS } from '../assertions/tracking/slips.js';
import { variantOf } from '../core/run.js';
import type { LoadedSuite, Suite } from '../core/suite.js';
import { moverCount } from '../generators/tracking/moves.js';
import {
  type OwnOptions,
  type TrackingSettings,
  trackingOptions,
  trackingSettings,
} from '../generators/tracking/options.js';
import { sampleLists, type TrackingKey } from '../generators/tracking/sample.js';
import { CHARACTERS_A_TOKEN, chainCount } from '../generators/tracking/still-lists.js';
import { TRACKING_AXES, TRACKING_TASKS } from '../generators/tracking/tasks.js';
import { play } from '../providers/baseline/play.js';
import { sizesGrid } from './sizes-grid.js';

const charactersPerLoad = (queries: number): Record<string, number> => ({
  lookalikes: 30,
  links: 49 * chainCount(queries),
  moves: 33 * moverCount(queries),
  swaps: 41,
  length: CHARACTERS_A_TOKEN,
});

const suite: Suite<OwnOptions, TrackingKey, TrackingSettings> = {
  name: 'tracking',
  protocol: '1',
  axes: TRACKING_AXES,
  options: trackingOptions,
  flags: {
    queries: ['n', 'the points to ask about in each row (default: 1)'],
    form: ['kind', 'text or chat (default: text)'],
  },
  settings: trackingSettings,
  variant: (settings) => variantOf(settings, trackingSettings({})),

  tasks: () => [...TRACKING_TASKS],
  sample(at, settings) {
    const listAt = sampleLists(at, settings);
    return ({ load }) => listAt(load);
  },
  size: (axis, { load }, { queries = 1 }) => 1000 + load * (charactersPerLoad(queries)[axis] ?? 0),

  grade: trackingGrade,
  slips: TRACKING_SLIPS,
  solve: (prompt) => play(prompt, { kind: 'solver' }),
  python: 'score_reply = score_list',

  explain: async (row) => (await import('./tracking/explain.js')).explain(row),
  guesses: () => [{ options: {} }, { options: { form: 'chat' } }],
  audit: async () => (await import('./tracking/checks.js')).checks,

  grid: sizesGrid('Tracking tasks'),
};

export const tracking: LoadedSuite = {
  ...suite,
  assertion: 'package:promptfoo-attention:gradeTracking',
  tests: 'trackingTests',
};
