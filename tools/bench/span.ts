// How `span` compares with each axis's fixed ladder, on simulated models whose true spans are known.
// To tune the search, give other seeds and leave out the held-out family: npm run bench:span -- 2 tuning tuned

import { searchScores } from '../../analysis/search-outcome.js';
import { maxOf, mean, sum } from '../../core/groups.js';
import { range, stream } from '../../core/random.js';
import { namedTasks } from '../../core/suite.js';
import { drive, type Runner } from '../../engine/drive.js';
import {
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
import { simulatedRunner, targetFor } from './simulated-model.js';

const [tries = '4', seeds = 'check', only] = process.argv.slice(2);
const SPANS_AN_AXIS = 6;
const LADDER_SAMPLES = 10;

/** The chance of a right answer, by the load's share of the span. */
type Family = (share: number) => number;

const TUNED_ON: Record<string, Family> = {
  'independent slips': (share) => 0.5 ** share,
  'gentle fall': (share) => 1 / (1 + share ** 2),
  'steep fall': (share) => 1 / (1 + share ** 4),
  'fall from 0.9': (share) => 0.9 / (1 + 0.8 * share ** 3),
};
/** It keeps a fixed amount in mind, and is right if the answer is within that. Never tune the search on it. */
const HELD_OUT: Record<string, Family> = { 'fixed memory (held out)': (share) => Math.min(1, 0.5 / share) };

interface Run {
  axis: string;
  family: string;
  /** Which of the axis's spans, from 0. */
  step: number;
  /** The search's tokens, to be as narrow as the ladder, as a share of the ladder's. */
  share: number;
  covers: { matched: boolean; usual: boolean; ladder: boolean };
  /** At the default precision: in all, and the share spent under half the span and over twice it. */
  tokens: number;
  under: number;
  over: number;
}

type SearchState = Search & { tokens: number };

const covers = ({ low, high }: Span, truth: number): boolean =>
  (low?.where === 'below' || (low?.load ?? 0) <= truth) && (high?.where === 'above' || truth <= (high?.load ?? 0));

/** One run of the ladder, and one search, read where it is as narrow as that and at the default precision. */
async function contest(
  axis: string,
  loads: readonly number[],
  truth: number,
  runner: (use: string) => Runner<Trial>,
): Promise<Omit<Run, 'axis' | 'family' | 'step'>> {
  const ladder = await runner('ladder').run(
    range(LADDER_SAMPLES).flatMap((sample) => loads.map((load) => ({ load, sample }))),
  );
  const fixed = spans(searchScores(ladder.results, null)).at(-1) as Span;
  const width = (fixed.high?.load ?? 1) / Math.max(1, fixed.low?.load ?? 1);

  const goal = { range: targetFor(axis).range, precision: Math.min(width, DEFAULT_PRECISION) };
  const model = runner('search');
  const states: SearchState[] = [];
  const last = await drive(spanSearch(goal), model, 5 * ladder.tokens, (soFar, tokens) =>
    states.push({ ...soFar, tokens }),
  );
  states.push({ ...last.answer, tokens: last.tokens });
  const stopAt = (precision: number): SearchState | undefined =>
    states.find((state) => endingNow(state, { ...goal, precision }, goal.range.top));
  const [matched, usual = states.at(-1) as SearchState] = [stopAt(width), stopAt(DEFAULT_PRECISION)];
  const spent = (wanted: (load: number) => boolean): number =>
    sum(usual.asked, ({ row }) => (wanted(row.load) ? model.size(row) : 0)) / usual.tokens;
  const isIn = ({ outcome }: SearchState): boolean => covers(halfSpan(outcome) as Span, truth);
  return {
    share: matched ? matched.tokens / ladder.tokens : Number.POSITIVE_INFINITY,
    covers: {
      matched: isIn(matched ?? (states.at(-1) as SearchState)),
      usual: isIn(usual),
      ladder: covers(fixed, truth),
    },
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
  for (const [family, chance] of Object.entries(families)) {
    for (const [step, truth] of trueSpans(loads).entries()) {
      for (const attempt of range(Number(tries))) {
        const runner = (use: string): Runner<Trial> =>
          simulatedRunner(
            axis,
            (load) => chance(load / truth),
            String(stream(seeds, use, axis, family, step, attempt)()),
          );
        runs.push({ axis, family, step, ...(await contest(axis, loads, truth, runner)) });
      }
    }
  }
}

function summary(name: string, own: readonly Run[]): string[] {
  const covered = (['matched', 'usual', 'ladder'] as const).map((kind) => mean(own, (run) => Number(run.covers[kind])));
  const shares = [median(own.map(({ share }) => share)), ...covered];
  const spent = [mean(own, ({ under }) => under), mean(own, ({ over }) => over)];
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
    'Ladder covers',
    'Tokens, default',
    'Under half the span',
    'Over twice',
  ],
  [
    ...ladders.map(({ axis }) => where(axis, (run) => run.axis === axis)),
    ...Object.keys(families).map((family) => where(family, (run) => run.family === family)),
    ...range(SPANS_AN_AXIS).map((step) => where(`span ${step + 1} of ${SPANS_AN_AXIS}`, (run) => run.step === step)),
    summary('all', runs),
  ],
);
