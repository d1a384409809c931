// How `stress --find-limit` compares with the doubling ladder, on simulated applications whose limits are known.
import { type LoadLimits, loadLimits } from '../../analysis/load-limits.js';
import { groupBy, maxOf, mean } from '../../core/groups.js';
import { type Random, range, stream } from '../../core/random.js';
import { limitSearch, loadsBetween } from '../../engine/policies/limit-search.js';
import { withStop } from '../../engine/policies/questions.js';
import { median, percent, printTable } from './figures.js';
import { answered, type Chance, callerOf, ladderCalls, simulatedTests, tokensIn } from './simulated-application.js';

/** An application whose pass rate falls around a load of 1. */
type Family = (random: Random, tests: number) => Chance;

const HOLD = 0.9;
const LADDER = range(9).map((step) => 250 * 2 ** step);
const LOADS = loadsBetween(250, 64_000, 2);
const TESTS = [12, 40];

const logistic = (load: number, steepness: number): number => 1 / (1 + load ** steepness);
const perTest = (tests: number, draw: () => number): number[] => range(tests).map(draw);

const TUNED_ON: Record<string, Family> = {
  cliff: () => (_test, load) => Number(load < 1),
  'steep slope': () => (_test, load) => logistic(load, 4),
  'gentle slope': () => (_test, load) => logistic(load, 2),
  'fall to a floor of 0.6': () => (_test, load) => 0.6 + 0.4 * logistic(load, 4),
  'uneven tests, each a cliff': (random, tests) => {
    const limits = perTest(tests, () => 8 ** random());
    return (test, load) => Number(load < (limits[test] as number));
  },
  'noise: a cliff from 0.97': () => (_test, load) => (load < 1 ? 0.97 : 0.1),
  'noise: a slope from 0.85': () => (_test, load) => 0.85 * logistic(load, 4),
};

/** Never tune the search on these. */
const HELD_OUT: Record<string, Family> = {
  'fixed memory': () => (_test, load) => Math.min(1, 1 / load),
  'only the middle is lost': () => (_test, load, position) => (position === 1 ? logistic(load, 6) : 1),
  'independent slips': () => (_test, load) => 0.5 ** load,
  'two steps down': () => (_test, load) => (load < 1 ? 1 : load < 4 ? 0.8 : 0.2),
  'uneven slopes, a quarter flaky': (random, tests) => {
    const limits = perTest(tests, () => 4 ** random());
    return (test, load) => (test % 4 ? 1 : 0.7) * logistic(load / (limits[test] as number), 5);
  },
};

/** The load at which the mean pass rate falls under `HOLD` of that with no load. */
function limitOf(chance: Chance, tests: number): number {
  const rate = (load: number): number =>
    mean(range(3 * tests), (at) => chance(at % tests, load, Math.floor(at / tests)));
  let [low, high] = [1e-3, 1e3];
  while (high / low > 1.0001) {
    const middle = Math.sqrt(low * high);
    if (rate(middle) >= HOLD * rate(0) - 1e-9) low = middle;
    else high = middle;
  }
  return high;
}

interface Run {
  family: string;
  tests: number;
  /** The search's tokens, as shares of the ladder's at one draw and at as many draws as the search gave any load. */
  ofOneDraw: number;
  ofMatched: number;
  encloses: boolean;
  ladderEncloses: boolean;
  matchedEncloses: boolean;
  width: number;
  tokens: number;
}

async function contest(family: string, shape: Family, tests: number, seed: string): Promise<Run> {
  const random = stream('limit search', family, tests, seed);
  const unscaled = shape(random, tests);
  // The true limit is anywhere from the ladder's second step to its last but one, evenly on a log scale.
  const truth = 500 * 64 ** random();
  const scale = limitOf(unscaled, tests) / truth;
  const call = callerOf((test, load, position) => unscaled(test, load * scale, position), `${family} ${tests} ${seed}`);
  const encloses = ({ held, broke }: LoadLimits): boolean => (held ?? 0) < truth && truth <= (broke ?? Infinity);

  const goal = {
    tests: simulatedTests(tests),
    control: 0,
    loads: LOADS,
    precision: 2,
    hold: HOLD,
    mostDraws: Infinity,
  };
  const { results } = await answered((soFar) => limitSearch(goal, soFar), call);
  const { limits } = loadLimits(withStop(results, { goal: 'limit', why: 'precision' }));
  const atEnds = [...groupBy(results, ({ row }) => row.load)].filter(
    ([load]) => load > 0 && [limits.held, limits.broke].includes(load),
  );
  const draws = Math.ceil(maxOf(atEnds, ([, calls]) => calls.length, 1) / (3 * tests));
  const [ladder = [], matched = []] = [1, draws].map((each) => ladderCalls(tests, LADDER, each).map(call));
  return {
    family,
    tests,
    ofOneDraw: tokensIn(results) / tokensIn(ladder),
    ofMatched: tokensIn(results) / tokensIn(matched),
    encloses: encloses(limits),
    ladderEncloses: encloses(loadLimits(ladder).limits),
    matchedEncloses: encloses(loadLimits(matched).limits),
    width: (limits.broke ?? 2 * 64_000) / (limits.held || 125),
    tokens: tokensIn(results),
  };
}

function summary(name: string, runs: readonly Run[]): string[] {
  const share = (isSo: (run: Run) => boolean): string => percent(mean(runs, (run) => Number(isSo(run))));
  return [
    name,
    share((run) => run.encloses),
    share((run) => run.width <= 2),
    median(runs.map((run) => run.width)).toFixed(1),
    percent(median(runs.map((run) => run.ofOneDraw))),
    share((run) => run.ladderEncloses),
    percent(median(runs.map((run) => run.ofMatched))),
    share((run) => run.matchedEncloses),
    Math.round(median(runs.map((run) => run.tokens))).toLocaleString('en'),
  ];
}

export async function printLimitTable(tries: number, seed: string, isTuning: boolean): Promise<void> {
  const families = isTuning ? TUNED_ON : { ...TUNED_ON, ...HELD_OUT };
  const runs: Run[] = [];
  for (const [family, shape] of Object.entries(families))
    for (const tests of TESTS)
      for (const attempt of range(tries)) runs.push(await contest(family, shape, tests, `${seed} ${attempt}`));
  const where = (name: string, wanted: (run: Run) => boolean): string[] => summary(name, runs.filter(wanted));
  printTable(
    `--find-limit against the doubling ladder from 250 to 64,000 tokens, in ${runs.length} runs`,
    [
      '',
      'Encloses',
      'Within 2',
      'Width',
      'Of one draw',
      'That encloses',
      'Of matched draws',
      'That encloses',
      'Tokens',
    ],
    [
      ...Object.keys(families).map((family) =>
        where(family in HELD_OUT ? `${family} (held out)` : family, (run) => run.family === family),
      ),
      ...TESTS.map((tests) => where(`${tests} tests`, (run) => run.tests === tests)),
      summary('all', runs),
    ],
  );
}
