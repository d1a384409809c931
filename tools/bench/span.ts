// How `span` compares with each axis's fixed ladder, on simulated models whose true spans are known.
// To tune the search, give other seeds and leave out the held-out families: npm run bench:span -- 2 tuning tuned

import { searchScores } from '../../analysis/search-outcome.js';
import { maxOf, mean, sum } from '../../core/groups.js';
import { range, stream } from '../../core/random.js';
import { namedTasks } from '../../core/suite.js';
import { drive, type Runner } from '../../engine/drive.js';
import {
  DEFAULT_BUDGET,
  DEFAULT_PRECISION,
  endingNow,
  halfSpan,
  type Search,
  spanSearch,
  type Trial,
} from '../../engine/policies/span-search.js';
import { type Span, spans } from '../../stats/span.js';
import { SUITES } from '../../suites/list.js';
import { median, percent, printTable } from './figures.js';
import { familyRunner, targetFor } from './simulated-model.js';
import { type Family, HELD_OUT, TUNED_ON } from './span-families.js';

const [tries = '4', seeds = 'measure', only] = process.argv.slice(2);
const SPANS_AN_AXIS = 6;
const LADDER_SAMPLES = 10;

interface Run {
  axis: string;
  family: string;
  /** Which of the axis's spans, from 0. */
  step: number;
  /** The search's tokens, to be as narrow as the ladder, as a share of the ladder's. */
  share: number;
  /** `usual` is at the default precision, `budgeted` within the default budget too, and `upper` is the span at 0.8. */
  covers: { matched: boolean; usual: boolean; budgeted: boolean; upper: boolean; ladder: boolean };
  /** Whether the default budget ends the search before the default precision. */
  isCutShort: boolean;
  /** At the default precision: in all, and the share spent under half the span and over twice it. */
  tokens: number;
  under: number;
  over: number;
}

type SearchState = Search & { tokens: number };

const covers = ({ low, high }: Span, truth: number): boolean =>
  (low?.where === 'below' || (low?.load ?? 0) <= truth) && (high?.where === 'above' || truth <= (high?.load ?? 0));

/** The load's share of the span at which a family's mean score falls to `level`. */
function shareAt(family: Family, level: number): number {
  let [low, high] = [0, 1];
  while (high - low > 1e-9) {
    const middle = (low + high) / 2;
    if (family.mean(middle) > level) low = middle;
    else high = middle;
  }
  return high;
}

/** One run of the ladder, and one search, read where it is as narrow as that and at the default precision. */
async function contest(
  axis: string,
  loads: readonly number[],
  family: Family,
  truth: number,
  seedFor: (use: string) => string,
): Promise<Omit<Run, 'axis' | 'family' | 'step'>> {
  const runner = (use: string): Runner<Trial> => familyRunner(axis, family, truth, seedFor(use));
  const ladder = await runner('ladder').run(
    range(LADDER_SAMPLES).flatMap((sample) => loads.map((load) => ({ load, sample }))),
  );
  const fixed = spans(searchScores(ladder.results, null)).at(-1) as Span;
  const width = (fixed.high?.load ?? 1) / Math.max(1, fixed.low?.load ?? 1);

  const goal = { range: targetFor(axis).range, precision: Math.min(width, DEFAULT_PRECISION) };
  const model = runner('search');
  const states: SearchState[] = [];
  const last = await drive(spanSearch(goal), model, Math.max(5 * ladder.tokens, 2 * DEFAULT_BUDGET), (soFar, tokens) =>
    states.push({ ...soFar, tokens }),
  );
  states.push({ ...last.answer, tokens: last.tokens });
  const stopAt = (precision: number): SearchState | undefined =>
    states.find((state) => endingNow(state, { ...goal, precision }, goal.range.top));
  const [matched, usual = states.at(-1) as SearchState] = [stopAt(width), stopAt(DEFAULT_PRECISION)];
  const isCutShort = usual.tokens > DEFAULT_BUDGET;
  const budgeted = isCutShort ? (states.findLast(({ tokens }) => tokens <= DEFAULT_BUDGET) as SearchState) : usual;
  const spent = (wanted: (load: number) => boolean): number =>
    sum(usual.asked, ({ row }) => (wanted(row.load) ? model.size(row) : 0)) / usual.tokens;
  const isIn = ({ outcome }: SearchState): boolean => covers(halfSpan(outcome) as Span, truth);
  return {
    share: matched ? matched.tokens / ladder.tokens : Number.POSITIVE_INFINITY,
    covers: {
      matched: isIn(matched ?? (states.at(-1) as SearchState)),
      usual: isIn(usual),
      budgeted: isIn(budgeted),
      upper: covers(usual.outcome.spans[0] as Span, truth * shareAt(family, 0.8)),
      ladder: covers(fixed, truth),
    },
    isCutShort,
    tokens: usual.tokens,
    under: spent((load) => load < truth / 2),
    over: spent((load) => load > 2 * truth),
  };
}

/** Evenly on a log scale, from twice the ladder's first step to a little over half its top. */
function trueSpans(loads: readonly number[]): number[] {
  const [low, high] = [2 * (loads.find((load) => load > 0) as number), 0.6 * maxOf(loads, Number)];
  return range(SPANS_AN_AXIS).map((step) => low * (high / low) ** (step / (SPANS_AN_AXIS - 1)));
}

const families = only === 'tuned' ? TUNED_ON : { ...TUNED_ON, ...HELD_OUT };
const ladders = SUITES.flatMap(namedTasks).filter(({ name }) => name.endsWith('_ladder'));
const runs: Run[] = [];
for (const { axis, levels } of ladders) {
  console.error(axis);
  const loads = levels.map(({ load }) => load);
  for (const [family, model] of Object.entries(families)) {
    for (const [step, truth] of trueSpans(loads).entries()) {
      for (const attempt of range(Number(tries))) {
        const seedFor = (use: string): string => String(stream(seeds, use, axis, family, step, attempt)());
        runs.push({ axis, family, step, ...(await contest(axis, loads, model, truth, seedFor)) });
      }
    }
  }
}

function summary(name: string, own: readonly Run[]): string[] {
  const covered = (['matched', 'usual', 'budgeted', 'upper', 'ladder'] as const).map((kind) =>
    mean(own, (run) => Number(run.covers[kind])),
  );
  const shares = [median(own.map(({ share }) => share)), ...covered];
  const spent = [
    mean(own, ({ isCutShort }) => Number(isCutShort)),
    mean(own, ({ under }) => under),
    mean(own, ({ over }) => over),
  ];
  const tokens = median(own.map((run) => run.tokens)).toLocaleString('en');
  return [name, String(own.length), ...shares.map(percent), tokens, ...spent.map(percent)];
}

const where = (name: string, wanted: (run: Run) => boolean): string[] => summary(name, runs.filter(wanted));
printTable(
  `span against each ladder at ${LADDER_SAMPLES} samples`,
  [
    '',
    'Runs',
    'Tokens to match it',
    'Covers, matched',
    'Covers, default',
    'In budget',
    'At 0.8',
    'Ladder covers',
    'Tokens, default',
    'Over budget',
    'Under half the span',
    'Over twice',
  ],
  [
    ...ladders.map(({ axis }) => where(axis, (run) => run.axis === axis)),
    ...Object.keys(families).map((family) =>
      where(family in HELD_OUT ? `${family} (held out)` : family, (run) => run.family === family),
    ),
    ...range(SPANS_AN_AXIS).map((step) => where(`span ${step + 1} of ${SPANS_AN_AXIS}`, (run) => run.step === step)),
    where('tuned on', (run) => run.family in TUNED_ON),
    ...(only === 'tuned' ? [] : [where('held out', (run) => run.family in HELD_OUT), summary('all', runs)]),
  ],
);
