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

/** The facts behind one axis's `LoadLimits`. */
export interface LimitBasis {
  /** How many tests count. */
  tests: number;
  /** The names of the tests that fail even with no load, and so do not count. */
  failAsWritten: string[];
  /** How many of those pass at some heavier load. */
  helped: number;
  /** Where the loads are values of a setting, the one that stands in for load 0. */
  control: number | null;
  /** The share of the pass rate at load 0 that a load must keep to count as held. */
  hold: number;
  /** Some calls seem to fail by chance. */
  noisy: boolean;
  /** The first load that did not hold, if it was not shown to break either. */
  undecided: { load: number; why: Doubt } | null;
}

const DEFAULT_HOLD = 0.9;

/** The results with `hold` in place of the share that their run set. */
export const withHold = (results: Result[], hold: number | undefined): Result[] =>
  hold === undefined ? results : results.map((result) => ({ ...result, row: { ...result.row, hold } }));

type Doubt = 'failed calls' | 'noise';

/** The mean of the tests' pass rates at a load. A call that errored, or was never made, counts as `unseen` (0 or 1). */
function passRate(tests: readonly TestCalls[], load: number, unseen: number): number {
  return mean(tests, (test) => {
    const calls = test.filter(({ row }) => row.load === load);
    return calls.length === 0 ? unseen : mean(calls, (call) => (call.grade ? Number(passed(call)) : unseen));
  });
}

/**
 * A load holds only if it would with every errored call as a failure, and breaks only if it would with each as a pass.
 */
function verdictAt(
  { counted, isNoisy }: OwnTests,
  load: number,
  control: number,
  hold: number,
): 'held' | 'broke' | Doubt {
  const baseline = mean(passPairs(counted, control), ({ light }) => light.passed / light.calls);
  const needed = hold * baseline - 1e-9;
  if (passRate(counted, load, 0) >= needed) return 'held';
  if (passRate(counted, load, 1) >= needed) return 'failed calls';
  return !isNoisy || (passRateDrop(passPairs(counted, load)).low ?? 0) > 0 ? 'broke' : 'noise';
}

/** From one entry's calls on one axis of a user's own tests, failed ones too. */
export function loadLimits(results: readonly Result[]): { limits: LoadLimits; basis: LimitBasis; tests: TestCalls[] } {
  const { unit, control, hold = DEFAULT_HOLD } = (results[0] as Result).row;
  const baseline = control ?? 0;
  const ownTests = ownTestsIn(results);
  const loads = ownTests.counted.length > 0 ? ascending(results.map(({ row }) => row.load)) : [];
  const verdicts = loads.map((load) => ({
    load,
    why: load === baseline ? 'held' : verdictAt(ownTests, load, baseline, hold),
  }));
  const next = verdicts.find(({ why }) => why !== 'held');
  return {
    tests: ownTests.counted,
    limits: {
      held: loads.findLast((load) => !next || load < next.load) ?? null,
      broke: verdicts.find(({ why }) => why === 'broke')?.load ?? null,
      unit,
    },
    basis: {
      tests: ownTests.counted.length,
      failAsWritten: ownTests.failing,
      helped: ownTests.helped,
      control: control ?? null,
      hold,
      noisy: ownTests.isNoisy,
      undecided: next && next.why !== 'broke' ? { load: next.load, why: next.why as Doubt } : null,
    },
  };
}
