// Decides which of a user's own tests count toward a curve.
//
// A test that fails with no load "fails as written". Load cannot break it, so it is listed separately, and is in no
// curve.
//
// That needs care when an application is flaky. Keeping only the tests that happened to pass at load 0 would score the
// baseline at 100%, and the same random failures at every other load would then look like a drop. So where the run
// shows flakiness, a test is left out only if it fails at every load.
//
// A test that fails with no load and passes under load then counts, and offsets a test that broke. That is fair only if
// it failed by chance. So if more tests do that than chance can explain, all that fail with no load are left out again.

import { groupBy, mean } from '../core/groups.js';
import type { Position } from '../core/positions.js';
import { byName } from '../core/text.js';
import type { Passes, PassPair } from '../stats/pass-rates.js';
import { chanceOfAtLeast } from '../stats/poisson-binomial.js';
import { isFlawless } from './read/evidence.js';
import type { Result } from './read/result.js';
import { isBaseline } from './read/row-facts.js';

/** One test's calls on one axis, failed ones too. */
export type TestCalls = readonly Result[];

export interface OwnTests {
  /** The tests that count toward a curve. */
  counted: TestCalls[];
  /** The names of those that fail as written. */
  failing: string[];
  /** How many of those pass at some load. */
  helped: number;
  /** Some calls seem to fail by chance, and not for their load. */
  isNoisy: boolean;
}

/** A user's own test scores 1 or 0, so a flawless call is one that passed. */
export const passed = isFlawless;

export const positionOf = ({ grade }: Result): Position | undefined => grade?.queries[0]?.position;

export const unloaded = (test: TestCalls): Result[] => test.filter(({ row, grade }) => grade && isBaseline(row));
const loaded = (test: TestCalls): Result[] => test.filter(({ row, grade }) => grade && !isBaseline(row));
export const disagree = (calls: readonly Result[]): boolean => calls.some(passed) && !calls.every(passed);

/** Whether, at some position, the test passes more often at a heavier load. Load alone would not cause that. */
function recovers(test: TestCalls): boolean {
  return [...groupBy(loaded(test), positionOf).values()].some((calls) => {
    const rates = [...groupBy(calls, ({ row }) => row.load)]
      .sort(([a], [b]) => a - b)
      .map(([, callsAtLoad]) => mean(callsAtLoad, (call) => Number(passed(call))));
    return rates.some((rate, at) => rate > (rates[at - 1] ?? 1));
  });
}

/** A heavier setting can help, by retrieving what a lighter one missed. But it does not pass, fail and pass again. */
function wavers(test: TestCalls): boolean {
  const byLoad = [...groupBy([...unloaded(test), ...loaded(test)], ({ row }) => row.load)].sort(([a], [b]) => a - b);
  return (
    byLoad.some(([, calls]) => disagree(calls)) ||
    /10+1/.test(byLoad.map(([, calls]) => Number(calls.some(passed))).join(''))
  );
}

function looksFlaky(tests: readonly TestCalls[]): boolean {
  if (tests[0]?.[0]?.row.control !== undefined) return tests.some(wavers);
  // Repeated calls at load 0 settle the question: the application is flaky if, and only if, they disagree.
  if (tests.some((test) => unloaded(test).length > 1)) return tests.some((test) => disagree(unloaded(test)));
  if (tests.some(recovers)) return true;
  // A test that fails only at load 0 may be flaky. Assume so, unless tests have several calls under load, and the calls
  // at each load all agree.
  const failsOnlyUnloaded = tests.some((test) => !unloaded(test).some(passed) && loaded(test).some(passed));
  const isSplit = (test: TestCalls): boolean =>
    [...groupBy(loaded(test), ({ row }) => row.load).values()].some(disagree);
  return failsOnlyUnloaded && (tests.some(isSplit) || tests.every((test) => loaded(test).length < 2));
}

/** The significance level for deciding that the failures at load 0 are too many to be chance. */
const UNLIKELY = 0.005;

/** The chance that all of a test's calls at load 0 fail, if its failures fall at random among its calls. */
function chanceOfFailingUnloaded(test: TestCalls): number {
  const { passed: passes, calls } = passesIn(test);
  return unloaded(test).reduce((chance, _, at) => (chance * Math.max(0, calls - passes - at)) / (calls - at), 1);
}

/** Among the tests that mostly pass, more fail with no load than would if their failures fell at random. */
function failsUnloadedBeyondChance(tests: readonly TestCalls[]): boolean {
  const mostlyPass = tests.filter((test) => 2 * passesIn(test).passed > passesIn(test).calls);
  const failing = mostlyPass.filter((test) => !unloaded(test).some(passed));
  return chanceOfAtLeast(failing.length, mostlyPass.map(chanceOfFailingUnloaded)) < UNLIKELY;
}

/** From one entry's calls on one axis. A test with no reply at load 0 has nothing to be compared with. */
export function ownTestsIn(results: readonly Result[]): OwnTests {
  const tests = [...groupBy(results, ({ row }) => row.cluster).values()].filter((test) => unloaded(test).length > 0);
  const isNoisy = tests.some((test) => unloaded(test).some(passed)) && looksFlaky(tests);
  const isLoad0Chance = isNoisy && !failsUnloadedBeyondChance(tests);
  const counts = (test: TestCalls): boolean => (isLoad0Chance ? test : unloaded(test)).some(passed);
  const failing = tests.filter((test) => !counts(test)).map(([call]) => call?.row.sourceTest ?? '');
  return {
    counted: tests.filter(counts),
    failing: failing.sort(byName),
    helped: tests.filter((test) => !counts(test) && test.some(passed)).length,
    isNoisy,
  };
}

/** The few tests that pass in a mostly broken application may be ones that any reply would pass, such as a refusal. */
export const mostFailAsWritten = (counted: number, failing: number): boolean => failing > counted;

/** Counts passes among the calls that have a grade. */
export const passesIn = (calls: readonly Result[]): Passes => ({
  passed: calls.filter(passed).length,
  calls: calls.filter(({ grade }) => grade).length,
});

const passesAt = (test: TestCalls, load: number): Passes => passesIn(test.filter(({ row }) => row.load === load));

/** Each test at load 0 and at a heavier load, if it has a reply there. */
export function passPairs(tests: readonly TestCalls[], load: number): PassPair[] {
  return tests
    .map((test) => ({ light: passesIn(unloaded(test)), heavy: passesAt(test, load) }))
    .filter(({ heavy }) => heavy.calls > 0);
}
