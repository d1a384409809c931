// Whether the intervals cover and the gate holds its error rates, on simulated runs at the default size.

import { type Entry, entriesOf } from '../../analysis/entries.js';
import { gate } from '../../analysis/gate/gate.js';
import { gateOptions } from '../../analysis/gate/gate-options.js';
import { outlinesOf } from '../../analysis/outline.js';
import { type Scores, scoresOf } from '../../analysis/profile.js';
import { rowFacts } from '../../analysis/read/row-facts.js';
import { gradeReply } from '../../assertions/call.js';
import { mean } from '../../core/groups.js';
import { range } from '../../core/random.js';
import type { Row } from '../../core/row.js';
import { type Suite, suiteWith } from '../../core/suite.js';
import { play } from '../../providers/baseline/play.js';
import type { Estimate } from '../../stats/estimate.js';
import { attentionTests } from '../../suites/exports.js';
import { SUITES } from '../../suites/list.js';
import { printChanceTables } from './chances.js';
import { printDropGateTable } from './drop-gate.js';
import { percent, printTable } from './figures.js';
import { simulatedResult } from './simulated-result.js';
import { printSpanGateTable } from './span-gate.js';

const OUTLINES = outlinesOf(SUITES, []);
const RUNS = Number(process.argv[2] ?? 1000);
/** The forgetful baseline's rates, by the geometry score that each gives. */
const RATES = { '0.99': 0.0025, '0.95': 0.0092, '0.80': 0.04, '0.65': 0.078, '0.50': 0.128 };
type Level = keyof typeof RATES;

function simulate(rows: readonly Row[], rate: number, seed: string): Entry[] {
  const results = rows.map(({ vars, metadata, assert }) => {
    const output = play(vars.prompt, { kind: 'forgetful', rate, seed });
    return simulatedResult(
      rowFacts(metadata),
      gradeReply(suiteWith(SUITES, metadata.axis) as Suite, { output }, assert[0].config),
    );
  });
  return entriesOf(results);
}

printDropGateTable(RUNS);
printChanceTables(RUNS);
await printSpanGateTable(Math.ceil(RUNS / 5));

const PAIRS: readonly [old: Level, now: Level][] = [
  ['0.95', '0.95'],
  ['0.50', '0.50'],
  ['0.95', '0.80'],
  ['0.80', '0.65'],
  ['0.65', '0.50'],
];
const levels = Object.keys(RATES) as Level[];
const scores = new Map(levels.map((level) => [level, [] as Scores[]]));
const failures = PAIRS.map(() => ({ any: 0, geometry: 0 }));

// Each run has rows and slips of its own. The two runs of a pair share their rows and nothing else.
for (const seed of range(RUNS)) {
  if (seed % 50 === 0) console.error(`${seed} of ${RUNS} runs`);
  const rows = attentionTests({ seed, draws: 'independent' });
  const runs = new Map(levels.map((level) => [level, simulate(rows, RATES[level], `${level} ${seed}`)]));
  for (const [level, [entry]] of runs) scores.get(level)?.push(scoresOf(entry as Entry, OUTLINES));
  for (const [at, [old, now]] of PAIRS.entries()) {
    const current = old === now ? simulate(rows, RATES[now], `again ${seed}`) : (runs.get(now) as Entry[]);
    const failed = gate(current, runs.get(old), gateOptions('bench', {}), SUITES).findings.filter(
      ({ status }) => status === 'fail',
    );
    const count = failures[at] as (typeof failures)[number];
    count.any += Number(failed.length > 0);
    count.geometry += Number(failed.some((finding) => 'part' in finding && finding.part !== 'distraction'));
  }
}

const truthOf = (estimates: readonly Estimate[]): number => mean(estimates, ({ score }) => score);
const estimatesOf = (level: Level, pick: (each: Scores) => Estimate | undefined): Estimate[] =>
  scores.get(level)?.flatMap((each) => pick(each) ?? []) ?? [];

function coverage(estimates: readonly Estimate[]): number {
  const truth = truthOf(estimates);
  return mean(estimates, ({ low, high }) => Number((low ?? 1) <= truth && truth <= (high ?? 0)));
}

printTable(
  `Coverage of 95% intervals in ${RUNS} runs. The true score is the mean of them all`,
  ['Rate', ...SUITES.flatMap(({ name }) => [`True ${name}`, 'Covered']), 'Worst axis', 'Worst geometry task'],
  levels.map((level) => {
    const suites = SUITES.map(({ name }) => estimatesOf(level, (each) => each.suites[name]));
    const worst = (part: 'axes' | 'tasks'): string => {
      const names = Object.keys(scores.get(level)?.[0]?.[part] ?? {}).filter((name) => !name.startsWith('distraction'));
      return percent(
        Math.min(...names.map((name) => coverage(estimatesOf(level, (each) => (each[part] as Scores['tasks'])[name])))),
      );
    };
    return [
      String(RATES[level]),
      ...suites.flatMap((each) => [truthOf(each).toFixed(3), percent(coverage(each))]),
      worst('axes'),
      worst('tasks'),
    ];
  }),
);
printTable(
  `The gate on ${RUNS} pairs of independent runs`,
  ['True geometry, before', 'After', 'Gate fails', 'On geometry'],
  PAIRS.map((pair, at) => [
    ...pair.map((level) => truthOf(estimatesOf(level, ({ suites }) => suites.geometry)).toFixed(3)),
    percent((failures[at]?.any ?? 0) / RUNS),
    percent((failures[at]?.geometry ?? 0) / RUNS),
  ]),
);
