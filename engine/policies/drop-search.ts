// The gate on a drop under load, as a policy. It asks a user's own tests with no load and at the heaviest, and doubles
// its draws until the gate can pass or fail.

import { entriesOf } from '../../analysis/entries.js';
import { gate } from '../../analysis/gate/gate.js';
import type { GateOptions } from '../../analysis/gate/gate-options.js';
import type { Finding } from '../../analysis/gate/verdict.js';
import { ownTestsIn } from '../../analysis/own-tests.js';
import type { Result } from '../../analysis/read/result.js';
import { maxOf } from '../../core/groups.js';
import type { Looks } from '../../stats/looks.js';
import { type Next, withStop } from './questions.js';
import { callsToReach, type OwnTest, type TestCall } from './test-calls.js';

export interface DropGoal {
  tests: readonly OwnTest[];
  control: number;
  load: number;
  /** With limits only on this axis, and on metrics that its tests have. */
  options: GateOptions;
  mostDraws: number;
}

/** Until then, a low pass rate with no load may be chance. */
const DRAWS_TO_BE_UNABLE = 4;
const LOW_BASELINE: readonly Finding['kind'][] = ['unable', 'few passing tests'];

/** In draws. The first look asks each test at just one of its positions, which is enough to find a large drop. */
export function dropLooks({ tests, mostDraws }: Pick<DropGoal, 'tests' | 'mostDraws'>): Looks {
  const positions = maxOf(tests, (test) => test.positions);
  const looks = positions > 1 ? [Number((1 / positions).toFixed(2))] : [];
  for (let draws = 1; draws < mostDraws; draws *= 2) looks.push(draws);
  return [...looks, mostDraws];
}

/** For one provider and prompt, on one axis. */
export function dropSearch(goal: DropGoal, results: readonly Result[]): Next<TestCall> {
  const { tests, control, load, options } = goal;
  const looks = dropLooks(goal);
  const loadedCalls = ({ positions }: OwnTest, draws: number): number => Math.max(1, Math.round(draws * positions));
  const callsFor = (draws: number): TestCall[] =>
    callsToReach(tests, results, load, (test) => loadedCalls(test, draws));
  const done = looks.findLast((draws) => callsFor(draws).length === 0);

  if (done !== undefined) {
    const entries = entriesOf(withStop(results, { goal: 'drop', why: 'verdict', looks: [...looks] }));
    const { findings } = gate(entries, undefined, { ...options, allowCached: true, allowPartial: true }, []);
    const doubts = new Set(findings.filter(({ status }) => status === 'unjudged').map(({ kind }) => kind));
    const passesLittle = LOW_BASELINE.some((kind) => doubts.has(kind));
    if (doubts.has('no passing test') || (passesLittle && done >= DRAWS_TO_BE_UNABLE)) return 'no test';
    if ([...doubts].some((kind) => kind !== 'unsettled drop' && !LOW_BASELINE.includes(kind))) return 'errors';
    // Nothing passes until each test has been seen at every position.
    if (doubts.size === 0 && (done >= 1 || findings.some(({ status }) => status === 'fail'))) return 'verdict';
  }
  const draws = looks.find((each) => each > (done ?? 0));
  if (draws === undefined) return 'rows';
  // Where calls fail by chance, the rate with no load is half of the drop's error, and its calls are the cheapest.
  const { isNoisy } = ownTestsIn(results);
  const unloaded = callsToReach(tests, results, control, (test) =>
    isNoisy ? loadedCalls(test, draws) : Math.ceil(draws),
  );
  return [...unloaded, ...callsFor(draws)];
}
