// How `span` compares with the fixed ladder, on simulated models whose true spans are known.
import { gradeReply } from '../assertions/call.js';
import { mean } from '../core/groups.js';
import { range, stream } from '../core/random.js';
import { GEOMETRY_TASKS } from '../generators/geometry/tasks.js';
import { play } from '../providers/baseline/play.js';
import { searchScores } from '../report/search-outcome.js';
import { type Span, spans } from '../report/stats/span.js';
import { DEFAULT_PRECISION, halfSpan, type Runner, search } from '../span/search.js';
import { geometry } from '../suites/geometry.js';
import { median, percent, printTable } from './figures.js';
import { scoringRunner, simulatedRunner, targetFor } from './simulated-model.js';

const AXIS = 'sustained';
const TRIES = Number(process.argv[2] ?? 30);
const SPANS = [8, 13, 22, 38, 64, 107, 180, 300];
const TRUTH_ROWS = 1500;
const LADDER = GEOMETRY_TASKS.find(({ name }) => name === `${AXIS}_ladder`)?.levels ?? [];

interface Model {
  truth: number;
  runner(seed: string): Runner;
}

/** The forgetful baseline on real rows, through the real grader. */
function forgetful(span: number): Model {
  const rate = 1 - Math.exp(-1 / span);
  const scoreOf = (seed: string, load: number, sample: number): number => {
    const row = targetFor(AXIS, seed).rowAt({ load, sample });
    return gradeReply(
      geometry,
      { output: play(row.vars.prompt, { kind: 'forgetful', rate, seed }) },
      row.assert[0].config,
    ).score;
  };
  // Its true span is read off between the mean scores at two loads on either side.
  const [near, far] = [Math.round(0.85 * span), Math.round(1.15 * span)];
  const [a = 0, b = 0] = [near, far].map((load) => mean(range(TRUTH_ROWS), (sample) => scoreOf('truth', load, sample)));
  return {
    truth: near * (far / near) ** ((a - 0.5) / (a - b)),
    runner: (seed) => scoringRunner(AXIS, ({ load, sample }) => scoreOf(seed, load, sample)),
  };
}

const byChance =
  (chance: (share: number) => number) =>
  (span: number): Model => ({
    truth: span,
    runner: (seed) => simulatedRunner(AXIS, (load) => chance(load / span), seed),
  });

const FAMILIES: Record<string, (span: number) => Model> = {
  'forgetful baseline': forgetful,
  'gentle fall': byChance((share) => 1 / (1 + share ** 2)),
  'steep fall': byChance((share) => 1 / (1 + share ** 4)),
  'fall from 0.9': byChance((share) => 0.9 / (1 + 0.8 * share ** 3)),
};

const covers = ({ low, high }: Span, truth: number): number =>
  Number(
    (low?.where === 'below' || (low?.load ?? 0) <= truth) && (high?.where === 'above' || truth <= (high?.load ?? 0)),
  );

/** One run of the ladder at 10 samples, one search to the ladder's width, and one at the default precision. */
async function contest({ truth, runner }: Model, seed: string): Promise<Record<string, number>> {
  const ladder = await runner(`ladder ${seed}`).run(
    range(10).flatMap((sample) => LADDER.map(({ load }) => ({ load, sample }))),
  );
  const fixed = spans(searchScores(ladder.results, null)).at(-1) as Span;
  const width = (fixed.high?.load ?? 1) / (fixed.low?.load ?? 1);
  const searchTo = (precision: number) =>
    search({ range: targetFor(AXIS).range, precision, budget: 5 * ladder.tokens }, runner(seed));
  const [matched, usual] = [await searchTo(width), await searchTo(DEFAULT_PRECISION)];
  return {
    truth,
    width,
    share: matched.ending === 'precision' ? matched.tokens / ladder.tokens : Number.POSITIVE_INFINITY,
    matched: covers(halfSpan(matched.outcome) as Span, truth),
    usual: covers(halfSpan(usual.outcome) as Span, truth),
    tokens: usual.tokens,
    ladder: covers(fixed, truth),
  };
}

function summary(name: string, runs: readonly Record<string, number>[]): string[] {
  const column = (key: string): number[] => runs.map((run) => run[key] as number);
  const coverage = ['matched', 'usual', 'ladder'].map((key) => percent(mean(column(key), (value) => value)));
  return [
    name,
    String(runs.length),
    median(column('width')).toFixed(2),
    percent(median(column('share'))),
    ...coverage,
    median(column('tokens')).toLocaleString('en'),
  ];
}

const all: { family: string; span: number; run: Record<string, number> }[] = [];
for (const [family, modelAt] of Object.entries(FAMILIES)) {
  for (const span of SPANS) {
    console.error(`${family}, span ${span}`);
    const model = modelAt(span);
    for (const attempt of range(TRIES))
      all.push({ family, span, run: await contest(model, String(stream(family, span, attempt)())) });
  }
}
const runsWhere = (wanted: (each: (typeof all)[number]) => boolean) => all.filter(wanted).map(({ run }) => run);
printTable(
  `span against ${AXIS}_ladder at 10 samples (medians)`,
  [
    'Models',
    'Runs',
    'Ladder high/low',
    'Tokens to match it',
    'Covers, matched',
    'Covers, default',
    'Ladder covers',
    'Prompt tokens, default',
  ],
  [
    ...Object.keys(FAMILIES).map((name) =>
      summary(
        name,
        runsWhere(({ family }) => family === name),
      ),
    ),
    ...SPANS.map((size) =>
      summary(
        `span near ${size}`,
        runsWhere(({ span }) => span === size),
      ),
    ),
    summary(
      'all',
      runsWhere(() => true),
    ),
  ],
);
