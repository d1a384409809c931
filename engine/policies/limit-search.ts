// The limit search finds the heaviest load that a user's tests hold, and the lightest that breaks them.
//
// It climbs with a few calls at each load, and then spends calls on the two loads around the first failures, until each
// has a verdict. limit-steering.ts chooses the load. This file chooses the calls.
import {
  bracketOf,
  breakBelow,
  LIMIT_LOOKS,
  type LoadEvidence,
  steadyCalls,
  weighLoads,
} from '../../analysis/limit-evidence.js';
import { type OwnTests, ownTestsIn, passesIn, unloaded } from '../../analysis/own-tests.js';
import type { Result } from '../../analysis/read/result.js';
import type { StopReason } from '../../analysis/read/stop.js';
import { ascending, mean, sum } from '../../core/groups.js';
import { isNarrow, nextLoad } from './limit-steering.js';
import type { Next } from './questions.js';
import { callsToReach, type OwnTest, type TestCall } from './test-calls.js';

export interface LimitGoal {
  /** In the order of asking, so the first few should be a fair sample. */
  tests: readonly OwnTest[];
  /** The load that the others are compared with. */
  control: number;
  /** The loads that may be asked, ascending. */
  loads: readonly number[];
  /** Stop when the load that broke is at most this many times the load that held. */
  precision: number;
  hold: number;
  /** The most draws of one test at one load. */
  mostDraws: number;
}

/** Two calls with no load show whether an application fails by chance. */
const UNLOADED_CALLS = 2;

/**
 * The loads from `least` to `top`, with two steps to each factor of `precision`. So if one load is too near the limit to
 * be judged, its two neighbours are still near enough to each other.
 */
export function loadsBetween(least: number, top: number, precision: number): number[] {
  const loads = [least, Math.round(Number((least * Math.sqrt(precision)).toPrecision(2)))];
  while ((loads.at(-1) as number) < top)
    loads.push(Math.max(Math.floor(precision * (loads.at(-2) as number)), 1 + (loads.at(-1) as number)));
  return ascending([...loads.filter((load) => load < top), top]);
}

/** The calls that bring a load to its next look. They leave out the tests that fail as written, or have broken. */
function callsAt(goal: LimitGoal, own: OwnTests, results: readonly Result[], load: number): TestCall[] {
  const sound = new Set(
    own.counted.filter((test) => !breakBelow(test, load, own.isNoisy)).map(([call]) => call?.row.sample),
  );
  // Where calls fail by chance, a test that has failed with no load may still pass.
  const tests = goal.tests.filter(({ sample }) => own.isNoisy || sound.has(sample));
  const made = results.filter(({ row }) => row.load === load && (own.isNoisy || sound.has(row.sample))).length;
  const look = LIMIT_LOOKS.find((calls) => calls > made) ?? 0;
  // A load holds only once every test has been seen there.
  const lacksOnlyTests =
    made < tests.length && tests.length >= steadyCalls(goal.hold) && (look === 0 || look > tests.length);
  const total = lacksOnlyTests ? tests.length : look;
  const loaded = callsToReach(tests, results, load, ({ positions }, place) =>
    Math.min(goal.mostDraws * positions, Math.ceil((total - place) / tests.length)),
  );
  if (loaded.length === 0) return [];
  // A verdict is only as sure as the pass rate with no load, and those calls are the cheapest.
  const unloadedCalls = Math.ceil(((own.isNoisy ? 2 : 0.5) * look) / tests.length);
  return [...callsToReach(tests, results, goal.control, () => unloadedCalls), ...loaded];
}

function whyItEnds(goal: LimitGoal, evidence: readonly LoadEvidence[]): StopReason {
  const { held, broke } = bracketOf(evidence, goal.control);
  if (broke !== null && isNarrow(held, broke, goal)) return 'precision';
  if (held === goal.loads.at(-1) || broke === goal.loads[0]) return 'range';
  const isBlocked = evidence.some(({ load, verdict }) => verdict === 'blocked' && load < (broke ?? Infinity));
  return isBlocked ? 'errors' : 'too close';
}

/** For one provider and prompt, on one axis. */
export function limitSearch(goal: LimitGoal, results: readonly Result[]): Next<TestCall> {
  const { tests, control, hold, mostDraws } = goal;
  const first = callsToReach(tests, results, control, () => UNLOADED_CALLS);
  if (first.length > 0) return first;
  const own = ownTestsIn(results);
  if (own.counted.length === 0) return own.failing.length > 0 ? 'no test' : 'errors';

  const evidence = weighLoads(own, control, hold);
  const baseline = mean(
    own.counted.map((test) => passesIn(unloaded(test))),
    ({ passed, calls }) => passed / calls,
  );
  const mostCalls = Math.min(LIMIT_LOOKS.at(-1) as number, mostDraws * sum(tests, ({ positions }) => positions));
  const callsFor = (load: number): TestCall[] => callsAt(goal, own, results, load);
  const load = nextLoad({ ...goal, baseline, mostCalls, evidence }, (each) => callsFor(each).length === 0);
  return load === undefined ? whyItEnds(goal, evidence) : callsFor(load);
}
