// The headline of a stress run: the heaviest load that held, and the lightest that broke.
import { ascending, mean } from '../core/groups.js';
import { passRateDrop } from '../stats/pass-rates.js';
import { type OwnTests, ownTestsIn, passed, passPairs, type TestCalls } from './own-tests.js';
import type { Result } from './read/result.js';

/** Both are tested loads. An end that the run did not see is null. */
export interface LoadLimits {
  held: number | null;
  broke: number | null;
  unit: string;
}

/** What the limits of one axis rest on. */
export interface LimitBasis {
  /** How many tests count. */
  tests: number;
  /** The names of those that fail as written, which do not count. */
  failAsWritten: string[];
  /** The share of its passes at load 0 that a load must keep. */
  hold: number;
  /** Some calls seem to fail by chance. */
  noisy: boolean;
  /** The load after the last that held, if it was seen neither to hold nor to break. */
  undecided: { load: number; why: Doubt } | null;
}

const DEFAULT_HOLD = 0.9;

/** The results as if their run had chosen this share. */
export const withHold = (results: Result[], hold: number | undefined): Result[] =>
  hold === undefined ? results : results.map((result) => ({ ...result, row: { ...result.row, hold } }));

type Doubt = 'failed calls' | 'noise';

/** The mean over the tests of the share that pass. A call that failed, or was never made, counts as `unseen`. */
function passRate(tests: readonly TestCalls[], load: number, unseen: number): number {
  return mean(tests, (test) => {
    const calls = test.filter(({ row }) => row.load === load);
    return calls.length === 0 ? unseen : mean(calls, (call) => (call.grade ? Number(passed(call)) : unseen));
  });
}

/** A load holds or breaks only if it would whatever its failed calls had said. */
function verdictAt({ counted, isNoisy }: OwnTests, load: number, hold: number): 'held' | 'broke' | Doubt {
  const baseline = mean(passPairs(counted, 0), ({ light }) => light.passed / light.calls);
  const needed = hold * baseline - 1e-9;
  if (passRate(counted, load, 0) >= needed) return 'held';
  if (passRate(counted, load, 1) >= needed) return 'failed calls';
  return !isNoisy || (passRateDrop(passPairs(counted, load)).low ?? 0) > 0 ? 'broke' : 'noise';
}

/** From one entry's calls on one axis of a user's own tests, failed ones too. */
export function loadLimits(results: readonly Result[]): { limits: LoadLimits; basis: LimitBasis; tests: TestCalls[] } {
  const { unit, hold = DEFAULT_HOLD } = (results[0] as Result).row;
  const own = ownTestsIn(results);
  const loads = own.counted.length > 0 ? ascending(results.map(({ row }) => row.load)) : [];
  const verdicts = loads.map((load) => ({ load, why: load === 0 ? 'held' : verdictAt(own, load, hold) }));
  const next = verdicts.find(({ why }) => why !== 'held');
  return {
    tests: own.counted,
    limits: {
      held: loads.findLast((load) => !next || load < next.load) ?? null,
      broke: verdicts.find(({ why }) => why === 'broke')?.load ?? null,
      unit,
    },
    basis: {
      tests: own.counted.length,
      failAsWritten: own.failing,
      hold,
      noisy: own.isNoisy,
      undecided: next && next.why !== 'broke' ? { load: next.load, why: next.why as Doubt } : null,
    },
  };
}
