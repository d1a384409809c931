// Simulated runs at the default size, in which a row is right or wrong at a set chance for its axis.

import { type Entry, entriesOf } from '../../analysis/entries.js';
import { gate } from '../../analysis/gate/gate.js';
import { gateOptions } from '../../analysis/gate/gate-options.js';
import { outlinesOf } from '../../analysis/outline.js';
import { type Scores, scoresOf } from '../../analysis/profile.js';
import { rowFacts } from '../../analysis/read/row-facts.js';
import { mean } from '../../core/groups.js';
import { range, stream } from '../../core/random.js';
import type { Estimate } from '../../stats/estimate.js';
import { attentionTests } from '../../suites/exports.js';
import { SUITES } from '../../suites/list.js';
import { percent, printTable } from './figures.js';
import { simulatedResult } from './simulated-result.js';

/** On the distraction axis, the chance is that of the count. The questions are always right. */
interface Model {
  selective: number;
  sustained: number;
  shifting: number;
  distraction: number;
  /** A sample's geometry rows are all right or all wrong. */
  together?: boolean;
}

const OUTLINES = outlinesOf(SUITES, []);
const ROWS = attentionTests({ draws: 'independent' }).map(({ metadata }) => rowFacts(metadata));

const even = (chance: number): Model => ({
  selective: chance,
  sustained: chance,
  shifting: chance,
  distraction: chance,
});
const UNEVEN: Model = { selective: 0.95, sustained: 0.7, shifting: 0.3, distraction: 0.8 };
const GOOD = even(0.9);

function runOf(model: Model, name: string, seed: number): Entry[] {
  const random = stream('chances', name, JSON.stringify(model), seed);
  const draws = new Map<string, number>();
  return entriesOf(
    ROWS.map((row) => {
      const draw = model.together ? row.cluster : row.id;
      if (!draws.has(draw)) draws.set(draw, random());
      const right = Number((draws.get(draw) as number) < model[row.axis as 'shifting']);
      return simulatedResult(row, { score: row.suite === 'geometry' ? right : (1 + right) / 2, queries: [] });
    }),
  );
}

export function printChanceTables(runs: number): void {
  const scores = (model: Model): Scores[] =>
    range(runs).map((seed) => scoresOf(runOf(model, 'one', seed)[0] as Entry, OUTLINES));
  const failures = (old: Model, now: Model): string =>
    percent(
      mean(range(runs), (seed) => {
        const { status } = gate(runOf(now, 'now', seed), runOf(old, 'old', seed), gateOptions('bench', {}), SUITES);
        return Number(status === 'fail');
      }),
    );
  const uneven = scores(UNEVEN);
  const width = (suite: string): number =>
    mean(uneven, ({ suites }) => (suites[suite]?.high ?? 1) - (suites[suite]?.low ?? 0));
  // Three axes of 60 rows, each a third of the score.
  const trueWidth = (2 * 1.96 * Math.sqrt((0.95 * 0.05 + 0.7 * 0.3 + 0.3 * 0.7) / 60)) / 3;
  printTable(
    `Intervals and the gate in ${runs} runs, with rows right at a set chance`,
    ['', 'Measured'],
    [
      ["Geometry interval's width over the true one, at 0.95, 0.7 and 0.3", (width('geometry') / trueWidth).toFixed(2)],
      ["Distraction interval's width, counts right 80% of the time", width('distraction').toFixed(2)],
      ['Shifting falls from 0.9 to 0.6: the gate fails', failures(GOOD, { ...GOOD, shifting: 0.6 })],
      [
        'Shifting falls from 0.9 to 0.55, and sustained rises as much',
        failures({ ...GOOD, sustained: 0.55 }, { ...GOOD, shifting: 0.55 }),
      ],
      ['The count falls from 0.9 to 0.4', failures(GOOD, { ...GOOD, distraction: 0.4 })],
      ...[even(0.98), GOOD, even(0.5), UNEVEN, { ...GOOD, together: true }, { ...UNEVEN, together: true }].map(
        (model) => [`No change, at ${nameOf(model)}: the gate fails`, failures(model, model)],
      ),
    ],
  );

  const models = [even(0.95), even(0.8), even(0.5), UNEVEN];
  printTable(
    'Coverage of 95% intervals in those runs',
    ['Chances', 'Geometry', 'Worst axis', 'Distraction'],
    [...models, ...models.map((model) => ({ ...model, together: true }))].map((model) => {
      const all = scores(model);
      const covered = (truth: number, pick: (each: Scores) => Estimate | undefined): number =>
        mean(all, (each) => Number((pick(each)?.low ?? 1) <= truth && truth <= (pick(each)?.high ?? 0)));
      const axes = ['selective', 'sustained', 'shifting'] as const;
      return [
        nameOf(model),
        percent(
          covered(
            mean(axes, (axis) => model[axis]),
            ({ suites }) => suites.geometry,
          ),
        ),
        percent(Math.min(...axes.map((axis) => covered(model[axis], (each) => each.axes[axis])))),
        percent(covered((1 + model.distraction) / 2, ({ suites }) => suites.distraction)),
      ];
    }),
  );
}

function nameOf({ selective, sustained, shifting, together }: Model): string {
  return [...new Set([selective, sustained, shifting])].join(', ') + (together ? ', by whole samples' : '');
}
