import { distractionGrade } from '../assertions/distraction/grade.js';
import { DISTRACTION_SLIPS } from '../assertions/distraction/slips.js';
import { ascending, maxOf } from '../core/groups.js';
import type { LoadedSuite, Suite } from '../core/suite.js';
import {
  type DistractionSettings,
  distractionOptions,
  distractionSettings,
  distractionVariant,
  type OwnOptions,
} from '../generators/distraction/options.js';
import { buildPassage, type PassageKey, requireArticles } from '../generators/distraction/passage.js';
import { distractionTasks, gridPlace, gridTasks, LADDER_BLOCKS } from '../generators/distraction/tasks.js';
import { play } from '../providers/baseline/play.js';

const suite: Suite<OwnOptions, PassageKey, DistractionSettings> = {
  name: 'distraction',
  protocol: '1',
  axes: {
    distraction: {
      unit: 'messages',
      least: 0,
      most: 4096,
      search: { start: 8, top: 1024, factors: { blocks: LADDER_BLOCKS } },
      spanOf: 'count',
    },
  },
  samples: 1,
  options: distractionOptions,
  flags: {
    counts: ['kind', 'fixed or varied (default: fixed)'],
    draws: ['kind', 'independent gives each distraction row its own passage (default: shared)'],
    blocks: ['list', 'block counts (K) for distraction'],
    news: ['file', 'real articles, as JSON or YAML'],
    questions: ['file', 'your own questions, as JSON or YAML'],
  },
  levelOptions: ['blocks'],
  settings: distractionSettings,
  variant: distractionVariant,

  tasks: ({ blocks }) => distractionTasks(blocks && ascending(blocks)),
  customTasks: (_axis, loads, { blocks = [LADDER_BLOCKS] }) => gridTasks(ascending(blocks), loads),
  impliedAxis: ({ blocks }) => blocks && 'distraction',
  sample:
    ({ seed, sample }, settings) =>
    ({ load, factors }) => {
      const { prompt, key } = buildPassage({ ...settings, seed, sample, blocks: Number(factors?.blocks), load });
      return { input: prompt, key };
    },
  metadata: ({ draws }): Record<string, string> => (draws === 'independent' ? { draws } : {}),
  suggested: { draws: 'independent' },
  redrawnFor: ['blocks'],
  size: (_axis, { load, factors }) => 1500 + 320 * load + 800 * Number(factors?.blocks),
  refuse: (_axis, levels, { news }) =>
    requireArticles(
      news,
      maxOf(levels, ({ load }) => load),
    ),
  searchTop: (_axis, { news }) => news && { top: news.length, why: `The news has ${news.length} usable articles` },

  grade: distractionGrade,
  slips: DISTRACTION_SLIPS,
  parts: ['count', 'questions'],
  solve: (prompt) => play(prompt, { kind: 'solver' }),
  python: 'score_reply = score_passage',

  explain: async (row) => (await import('./distraction/explain.js')).explain(row),
  guesses(task, { blocks = [4, 2, 6] }) {
    const [stated = 0] = gridPlace(task) ?? [];
    return (stated >= 2 ? [stated] : blocks).flatMap((count) =>
      (['fixed', 'varied'] as const).flatMap((counts) =>
        (['shared', 'independent'] as const).map((draws) => ({
          options: { counts, draws },
          factors: { blocks: count },
        })),
      ),
    );
  },
  audit: async () => (await import('./distraction/checks.js')).checks,

  grid: {
    title: 'Distraction tasks, by blocks (K) and messages (N)',
    rowHead: 'K',
    brief: true,
    cellOf(task) {
      const place = gridPlace(task);
      return place && [String(place[0]), `N=${place[1]}`];
    },
  },
  credit: 'the Distraction Agnostic Bench, by Arman Zhalgasbayev',
};

export const distraction: LoadedSuite = {
  ...suite,
  assertion: 'package:promptfoo-attention:gradeDistraction',
  tests: 'distractionTests',
  released: true,
};
