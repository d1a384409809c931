// Whether a load held or broke, in a run that searched for the limit.
//
// A fixed ladder takes its pass rates at face value. A search cannot, since it looks again and again, and stops when it
// likes what it sees. So here a load holds or breaks only if the calls rule out the opposite, at a level that allows for
// every look. A load that is very near the limit does neither, and stays open.
import { ascending, groupBy, sum } from '../core/groups.js';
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
 * The calls with which a test broke at a lighter load, if it did. It is not asked at `load`, and those calls stand for it
 * there. Where calls fail by chance, a few failures show no break.
 */
export function breakBelow(test: TestCalls, load: number, isNoisy: boolean): Result[] | undefined {
  const lighter = isNoisy ? [] : test.filter(({ row, grade }) => grade && row.load < load);
  const heaviestPass = Math.max(...lighter.filter(passed).map(({ row }) => row.load));
  const failures = lighter.filter(({ row }) => row.load > heaviestPass);
  return [...groupBy(failures, ({ row }) => row.load).values()].find(({ length }) => length >= BREAKING_CALLS);
}

/** So many passes in a row have a chance of under 2.5% at a load that only just holds. It is 36 for a share of 0.9. */
export const steadyCalls = (hold: number): number => Math.ceil(Math.log(LEVEL / 2) / Math.log(Math.min(hold, 0.95)));

/** Whether a test's calls at one load show no sign of chance: they agree, or agree at each position. */
function isSteady(calls: readonly Result[]): boolean {
  const agree = (some: readonly Result[]): boolean => some.length > 1 && !disagree(some);
  return agree(calls) || [...groupBy(calls, positionOf).values()].every(agree);
}

function evidenceAt({ counted, isNoisy }: OwnTests, load: number, hold: number): LoadEvidence {
  const seen = counted.flatMap((test) => {
    const own = callsAt(test, load);
    const calls = own.length > 0 ? own : breakBelow(test, load, isNoisy);
    return calls ? { test, calls, own } : [];
  });
  const asked = seen.flatMap(({ own }) => own);
  const unseenTests = counted.length - seen.length;
  const failedCalls = asked.filter(({ grade }) => !grade).length;
  if (2 * failedCalls >= asked.length && failedCalls > 0)
    return { load, verdict: 'blocked', calls: asked.length, margin: -hold, unseenTests };

  // A call with no reply counts against whichever verdict is being weighed.
  const pairsIf = (failedCallsPass: boolean): PassPair[] =>
    seen.map(({ test, calls }) => ({
      light: passesIn(unloaded(test)),
      heavy: { passed: sum(calls, (call) => Number(call.grade ? passed(call) : failedCallsPass)), calls: calls.length },
    }));
  const [worst, best] = [pairsIf(false), pairsIf(true)];
  const margin = seen.length > 0 ? marginOver(worst, hold) : 0;
  // The score test must allow that every test is flaky. It would need thousands of calls to accept 11 tests that always
  // pass and 1 that always fails. So where many calls show no chance at all, the pass rate is taken as it is.
  const isCertain =
    failedCalls === 0 &&
    sum(seen, ({ calls }) => calls.length) >= steadyCalls(hold) &&
    seen.every(({ calls }) => calls.every(passed) || (!isNoisy && isSteady(calls)));
  const isOver = margin > -1e-9;
  const holds = unseenTests === 0 && (isCertain ? isOver : zOfMargin(worst, hold) > limitZ());
  const breaks = seen.length > 0 && (isCertain && unseenTests === 0 ? !isOver : zOfMargin(best, hold) < -limitZ());
  return { load, verdict: holds ? 'held' : breaks ? 'broke' : 'open', calls: asked.length, margin, unseenTests };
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
