// Whether a load held or broke, in a run that searched for the limit.
//
// A fixed ladder takes its pass rates at face value. A search cannot, since it looks again and again, and stops when it
// likes what it sees. So here a load holds or breaks only if the calls rule out the opposite, at a level that allows for
// every look. A load that is very near the limit does neither, and stays open.

import { ascending, groupBy, maxOf, sum } from '../core/groups.js';
import { range } from '../core/random.js';
import { criticalZ, type Looks } from '../stats/looks.js';
import { marginOver, type PassPair, zOfMargin } from '../stats/pass-rates.js';
import { disagree, type OwnTests, passed, passesIn, positionOf, type TestCalls, unloaded } from './own-tests.js';
import type { Result } from './read/result.js';

/** The calls at one load after which the search looks. */
export const LIMIT_LOOKS: Looks = [4, 9, 18, 36, 72, 144, 288];
/** The chance of wrongly calling a load held, or broken, when it is exactly at the limit. */
const LEVEL = 0.05;
export const limitZ = (): number => criticalZ(LEVEL, LIMIT_LOOKS);

/** A test has broken at a load where it failed this many calls, and passed none. */
const BREAKING_CALLS = 3;

export interface LoadEvidence {
  load: number;
  /** A load is `blocked` if half or more of its calls got no reply. */
  verdict: 'held' | 'broke' | 'blocked' | 'open';
  calls: number;
  /** The pass rate, less the rate that would just hold. */
  margin: number;
  /** How many tests have no call here, and have not broken at a lighter load. */
  unseenTests: number;
}

const callsAt = (test: TestCalls, load: number): Result[] => test.filter(({ row }) => row.load === load);

/**
 * The calls with which a test broke at a lighter load, if it did and has passed at none since. It is not asked at `load`,
 * and counts as failing there. Where calls fail by chance, a few failures show no break.
 */
export function breakBelow(test: TestCalls, load: number, isNoisy: boolean): Result[] | undefined {
  const heaviestPass = maxOf(test.filter(passed), ({ row }) => row.load);
  const failures = isNoisy ? [] : test.filter(({ row, grade }) => grade && row.load > heaviestPass && row.load < load);
  return [...groupBy(failures, ({ row }) => row.load).values()].find(({ length }) => length >= BREAKING_CALLS);
}

/**
 * The tests, with copies of their failures at the loads that they were spared, so that a curve does not seem to recover.
 * The tests that have broken get as large a share of a load's calls as they are of all the tests.
 */
export function withSparedFailures({ counted, isNoisy }: OwnTests): TestCalls[] {
  const tests = counted.map((test) => [...test]);
  for (const load of ascending(counted.flat().map(({ row }) => row.load))) {
    const breaks = counted.map((test) => breakBelow(test, load, isNoisy)?.[0]);
    const broken = [...breaks.keys()].filter((at) => breaks[at]);
    const [own = 0, others = 0] = [true, false].map((isBroken) =>
      sum([...counted.entries()], ([at, test]) => (Boolean(breaks[at]) === isBroken ? callsAt(test, load).length : 0)),
    );
    const copies = Math.round((others * broken.length) / Math.max(1, counted.length - broken.length)) - own;
    for (const turn of range(Math.max(0, copies))) {
      const at = broken[turn % broken.length] as number;
      const failure = breaks[at] as Result;
      tests[at]?.push({
        ...failure,
        row: { ...failure.row, load, added: undefined, key: `${failure.row.key} ${load} ${turn}` },
      });
    }
  }
  return tests;
}

/** So many passes in a row have a chance of under 2.5% at a load that only just holds. They are from 36, for a share of 0.9 or less, to 72. */
export const steadyCalls = (share: number): number =>
  Math.ceil(Math.log(LEVEL / 2) / Math.log(Math.max(0.9, Math.min(share, 0.95))));

/** Whether a test's calls at one load show no sign of chance: they agree, or agree at each position. */
function isSteady(calls: readonly Result[]): boolean {
  const agree = (some: readonly Result[]): boolean => some.length > 1 && !disagree(some);
  return agree(calls) || [...groupBy(calls, positionOf).values()].every(agree);
}

function evidenceAt({ counted, isNoisy }: OwnTests, load: number, hold: number): LoadEvidence {
  const sound = counted.filter((test) => !breakBelow(test, load, isNoisy));
  const seen = sound.map((test) => ({ test, calls: callsAt(test, load) })).filter(({ calls }) => calls.length > 0);
  const asked = seen.flatMap(({ calls }) => calls);
  const facts = { load, calls: asked.length, unseenTests: sound.length - seen.length };
  if (sound.length === 0) return { ...facts, verdict: 'broke', margin: -hold };
  if (seen.length === 0) return { ...facts, verdict: 'open', margin: 0 };
  const failedCalls = asked.filter(({ grade }) => !grade).length;
  if (2 * failedCalls >= asked.length) return { ...facts, verdict: 'blocked', margin: -hold };

  // A call with no reply counts against whichever verdict is being weighed.
  const pairsIf = (failedCallsPass: boolean): PassPair[] =>
    seen.map(({ test, calls }) => ({
      light: passesIn(unloaded(test)),
      heavy: { passed: sum(calls, (call) => Number(call.grade ? passed(call) : failedCallsPass)), calls: calls.length },
    }));
  const [worst, best] = [pairsIf(false), pairsIf(true)];
  // The tests that have broken count as failing, so the others must keep a larger share.
  const share = (hold * counted.length) / sound.length;
  const margin = (marginOver(worst, share) * hold) / share;
  // The score test must allow that every test is flaky. It would need thousands of calls to accept 11 tests that always
  // pass and 1 that always fails. So where many calls show no chance at all, the pass rate is taken as it is.
  const isCertain =
    facts.unseenTests === 0 &&
    failedCalls === 0 &&
    asked.length >= steadyCalls(share) &&
    seen.every(({ calls }) => calls.every(passed) || (!isNoisy && isSteady(calls)));
  if (isCertain) return { ...facts, margin, verdict: margin > -1e-9 ? 'held' : 'broke' };
  const holds = facts.unseenTests === 0 && share < 1 && zOfMargin(worst, share) > limitZ();
  const breaks = zOfMargin(best, Math.min(1, share)) < -limitZ();
  return { ...facts, margin, verdict: holds ? 'held' : breaks ? 'broke' : 'open' };
}

/** For each load above `control` at which a test that counts was asked, lightest first. */
export function weighLoads(tests: OwnTests, control: number, hold: number): LoadEvidence[] {
  const loads = ascending(tests.counted.flatMap((test) => test.map(({ row }) => row.load)));
  return loads.filter((load) => load > control).map((load) => evidenceAt(tests, load, hold));
}

/** The lightest load that broke, and the heaviest under it that held. A load that holds vouches for the lighter ones. */
export function bracketOf(loads: readonly LoadEvidence[], control: number): { held: number; broke: number | null } {
  const broke = loads.find(({ verdict }) => verdict === 'broke')?.load ?? null;
  const held = loads.findLast(({ load, verdict }) => verdict === 'held' && load < (broke ?? Infinity));
  return { held: held?.load ?? control, broke };
}
