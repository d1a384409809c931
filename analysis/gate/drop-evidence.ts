// What the rows of an axis can rule out about its drop, and how many samples would rule out more.
import { groupBy, maxOf } from '../../core/groups.js';
import { type PassPair, pDropAbove, standardErrorIf } from '../../stats/pass-rates.js';
import { type Observation, stratifiedMean } from '../../stats/stratified.js';
import { tTail } from '../../stats/student.js';
import { type OwnTests, passesIn, passPairs, positionOf, type TestCalls } from '../own-tests.js';
import type { Result } from '../read/result.js';

/**
 * The evidence on a drop. `times` scales the run: 1 is the run as it was, and 2 is twice the rows with like outcomes.
 */
export interface DropEvidence {
  samples: number;
  /** The one-sided p-value for the null hypothesis that there is no true drop. */
  pNoDrop(times: number): number;
  /** The one-sided p-value for the null hypothesis that the true drop is `drop` or more. */
  pAtLeast(drop: number, times: number): number;
  /** The standard error of the drop. It is 0 where the outcomes seem deterministic. */
  noise(times: number): number;
}

const scaled = (pairs: readonly PassPair[], times: number): PassPair[] =>
  pairs.map(({ light, heavy }) => ({
    light: { passed: times * light.passed, calls: times * light.calls },
    heavy: { passed: times * heavy.passed, calls: times * heavy.calls },
  }));

/**
 * If no call under load failed, an exact bound on the chance of that given a true `drop`, and otherwise 1. With few
 * calls, this bound is tighter than the score test.
 */
function pNoneFails(pairs: readonly PassPair[], drop: number): number {
  if (pairs.some(({ heavy }) => heavy.passed < heavy.calls)) return 1;
  const fewestCalls = pairs.reduce((fewest, { heavy }) => Math.min(fewest, heavy.calls), Number.POSITIVE_INFINITY);
  return (1 - drop) ** (fewestCalls * pairs.length);
}

/** For each position, every test's calls there at `load`, against all its other calls. */
function positionPairs(tests: readonly TestCalls[], load: number): PassPair[][] {
  const positions = new Set(
    tests
      .flat()
      .filter(({ row, grade }) => grade && row.load === load)
      .map(positionOf),
  );
  return [...positions].map((position) =>
    tests.flatMap((test) => {
      const isThere = (call: Result): boolean => call.row.load === load && positionOf(call) === position;
      const heavy = passesIn(test.filter(isThere));
      return heavy.calls > 0 ? { light: passesIn(test.filter((call) => !isThere(call))), heavy } : [];
    }),
  );
}

/**
 * The evidence for a user's own tests, from load 0 to `load`.
 *
 * A single call at load 0 is a weak baseline. But if load has no effect, all of a test's calls have the same pass rate.
 * So where every call at load 0 passed, and load therefore cannot have helped, one position that fails more than the
 * test's other calls also shows a drop. Those p-values are Bonferroni-corrected for the number of positions.
 */
export function ownTestEvidence({ counted, isNoisy }: OwnTests, load: number): DropEvidence {
  const pairs = passPairs(counted, load);
  const positions = isNoisy ? [] : positionPairs(counted, load);
  const drawsOf = (test: TestCalls): number => {
    const heavy = test.filter(({ row, grade }) => grade && row.load === load);
    return maxOf([...groupBy(heavy, positionOf).values()], (calls) => new Set(calls.map(({ row }) => row.key)).size);
  };
  return {
    samples: maxOf(counted, drawsOf, 1),
    pNoDrop: (times) =>
      Math.min(
        pDropAbove(scaled(pairs, times), 0),
        ...positions.map((each) => positions.length * pDropAbove(scaled(each, times), 0)),
      ),
    pAtLeast: (drop, times) =>
      Math.min(1 - pDropAbove(scaled(pairs, times), drop), pNoneFails(scaled(pairs, times), drop)),
    noise: (times) =>
      isNoisy ? Math.max(standardErrorIf(pairs, 0), standardErrorIf(pairs, 0.2)) / Math.sqrt(times) : 0,
  };
}

/** For a benchmark, from each sample's score at the lightest load less its score at the heaviest. */
export function sampleEvidence(drops: readonly Observation[]): DropEvidence {
  const { mean, standardError, freedom, clusters } = stratifiedMean(drops);
  const noise = (times: number): number => (standardError ?? 0) / Math.sqrt(times);
  const pOf = (gap: number, times: number): number => {
    if (gap <= 0 || (standardError === undefined && times === 1)) return 1;
    // The t test is overconfident when samples agree, so p is at least the chance of drawing none that would close the
    // gap.
    const unseen = (1 - Math.min(1, gap)) ** (clusters * times);
    return Math.max(unseen, noise(times) === 0 ? 0 : tTail(gap / noise(times), freedom * times));
  };
  return {
    samples: maxOf([...groupBy(drops, ({ stratum }) => stratum).values()], ({ length }) => length),
    pNoDrop: (times) => pOf(mean, times),
    pAtLeast: (drop, times) => pOf(drop - mean, times),
    noise,
  };
}
