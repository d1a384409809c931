// The headline of a stress run: the heaviest load that held, and the lightest that broke.

import { ascending, mean } from '../core/groups.js';
import { OVER_BUDGET } from '../promptfoo/outcome.js';
import { passRateDrop } from '../stats/pass-rates.js';
import { bracketOf, weighLoads } from './limit-evidence.js';
import { type OwnTests, ownTestsIn, passed, passPairs, type TestCalls } from './own-tests.js';
import type { Result } from './read/result.js';
import { type Stop, stopOf } from './read/stop.js';

/** Both are tested loads. An end that the run did not see is null. */
export interface LoadLimits {
  held: number | null;
  broke: number | null;
  unit: string;
}

/** Whether one run broke at a load that another held. */
export const breaksWithin = ({ broke }: LoadLimits, other: LoadLimits): boolean =>
  broke !== null && broke <= (other.held ?? 0);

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
  /** For a run that asked in rounds, what it set out to find and why it stopped. */
  stopped: Pick<Stop, 'goal' | 'why'> | null;
}

export const DEFAULT_HOLD = 0.9;

/** The results with `hold` in place of the share that their run set. */
export const withHold = (results: Result[], hold: number | undefined): Result[] =>
  hold === undefined ? results : results.map((result) => ({ ...result, row: { ...result.row, hold } }));

type Doubt = 'failed calls' | 'noise' | 'budget';

type Bracket = Pick<LoadLimits, 'held' | 'broke'> & Pick<LimitBasis, 'undecided'>;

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

/** For a run that asked every test at each of its loads. */
function ladderBracket(ownTests: OwnTests, loads: readonly number[], control: number, hold: number): Bracket {
  const verdicts = loads.map((load) => ({
    load,
    why: load === control ? 'held' : verdictAt(ownTests, load, control, hold),
  }));
  const next = verdicts.find(({ why }) => why !== 'held');
  return {
    held: loads.findLast((load) => !next || load < next.load) ?? null,
    broke: verdicts.find(({ why }) => why === 'broke')?.load ?? null,
    undecided: next && next.why !== 'broke' ? { load: next.load, why: next.why as Doubt } : null,
  };
}

function searchBracket(ownTests: OwnTests, control: number, hold: number): Bracket {
  const loads = weighLoads(ownTests, control, hold);
  const { held, broke } = bracketOf(loads, control);
  const between = loads.filter(({ load }) => load > held && load < (broke ?? Number.POSITIVE_INFINITY));
  const blocked = between.find(({ verdict }) => verdict === 'blocked');
  const next = blocked ?? between[0];
  return { held, broke, undecided: next ? { load: next.load, why: blocked ? 'failed calls' : 'noise' } : null };
}

/** From one entry's calls on one axis of a user's own tests, failed ones too. */
export function loadLimits(results: readonly Result[]): { limits: LoadLimits; basis: LimitBasis; tests: TestCalls[] } {
  const { unit, control, hold = DEFAULT_HOLD } = (results[0] as Result).row;
  const baseline = control ?? 0;
  const ownTests = ownTestsIn(results);
  const stop = stopOf(results);
  const loads = ascending(results.map(({ row }) => row.load));
  const bracket = (): Bracket => {
    if (ownTests.counted.length === 0) return { held: null, broke: null, undecided: null };
    if (stop?.goal === 'limit') return searchBracket(ownTests, baseline, hold);
    // A ladder goes test by test, so one that its budget has cut short may not have seen the tests that break.
    if (stop?.why === 'budget' || results.some(({ error }) => error === OVER_BUDGET))
      return { held: baseline, broke: null, undecided: { load: loads[1] ?? baseline, why: 'budget' } };
    return ladderBracket(ownTests, loads, baseline, hold);
  };
  const { held, broke, undecided } = bracket();
  return {
    tests: ownTests.counted,
    limits: { held, broke, unit },
    basis: {
      tests: ownTests.counted.length,
      failAsWritten: ownTests.failing,
      helped: ownTests.helped,
      control: control ?? null,
      hold,
      noisy: ownTests.isNoisy,
      undecided,
      stopped: stop ? { goal: stop.goal, why: stop.why } : null,
    },
  };
}
