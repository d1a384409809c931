// Which of a user's own tests a curve rests on.
//
// A test that fails with no load "fails as written". Load cannot break it, so it is named apart and is in no curve.
//
// That needs care when an application fails some calls by chance. Keeping only the tests that happened to pass their
// call at load 0 would score load 0 at 100%, and the same chance failures at every other load would then look like a
// drop. So where the run shows such chance, a test is left out only if it fails at every load.
//
// A test that fails with no load and passes with one then counts, and offsets a test that broke. That is fair if it
// failed by chance. So where more tests do that than chance can explain, all that fail with no load are left out again.
import { groupBy, mean } from '../core/groups.js';
import type { Position } from '../core/positions.js';
import type { Passes, PassPair } from '../stats/pass-rates.js';
import { chanceOfAtLeast } from '../stats/poisson-binomial.js';
import { isFlawless } from './read/evidence.js';
import type { Result } from './read/result.js';

/** One test's calls on one axis, failed ones too. */
export type TestCalls = readonly Result[];

export interface OwnTests {
  /** The tests that a curve rests on. */
  counted: TestCalls[];
  /** The names of those that fail as written. */
  failing: string[];
  /** Some calls seem to fail by chance, and not for their load. */
  isNoisy: boolean;
}

/** A user's own test scores 1 or 0, so a flawless call is one that passed. */
export const passed = isFlawless;

export const positionOf = ({ grade }: Result): Position | undefined => grade?.queries[0]?.position;

const unloaded = (test: TestCalls): Result[] => test.filter(({ row, grade }) => grade && row.load === 0);
const loaded = (test: TestCalls): Result[] => test.filter(({ row, grade }) => grade && row.load > 0);
const disagree = (calls: readonly Result[]): boolean => calls.some(passed) && !calls.every(passed);

/** In one position, it passes more often at a heavier load than at a lighter one. Load alone would not do that. */
function recovers(test: TestCalls): boolean {
  return [...groupBy(loaded(test), positionOf).values()].some((calls) => {
    const rates = [...groupBy(calls, ({ row }) => row.load)]
      .sort(([a], [b]) => a - b)
      .map(([, own]) => mean(own, (call) => Number(passed(call))));
    return rates.some((rate, at) => rate > (rates[at - 1] ?? 1));
  });
}

function showsChance(tests: readonly TestCalls[]): boolean {
  // Load 0 asked more than once is direct evidence, either way.
  if (tests.some((test) => unloaded(test).length > 1)) return tests.some((test) => disagree(unloaded(test)));
  if (tests.some(recovers)) return true;
  // A test that fails only with no load may be chance. It is taken for that unless every load's calls agree.
  const failsOnlyUnloaded = tests.some((test) => !unloaded(test).some(passed) && loaded(test).some(passed));
  const isSplit = (test: TestCalls): boolean =>
    [...groupBy(loaded(test), ({ row }) => row.load).values()].some(disagree);
  return failsOnlyUnloaded && (tests.some(isSplit) || tests.every((test) => loaded(test).length < 2));
}

/** How seldom chance alone may put so many failures at load 0. */
const UNLIKELY = 0.005;

/** If a test's calls are all alike, the chance that its failures take up every one of its calls at load 0. */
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
  const isNoisy = tests.some((test) => unloaded(test).some(passed)) && showsChance(tests);
  const isLoad0Chance = isNoisy && !failsUnloadedBeyondChance(tests);
  const counts = (test: TestCalls): boolean => (isLoad0Chance ? test : unloaded(test)).some(passed);
  const failing = tests.filter((test) => !counts(test)).map(([call]) => call?.row.sourceTest ?? '');
  return {
    counted: tests.filter(counts),
    failing: failing.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })),
    isNoisy,
  };
}

/** Of the calls that got a reply. */
export const passesIn = (calls: readonly Result[]): Passes => ({
  passed: calls.filter(passed).length,
  calls: calls.filter(({ grade }) => grade).length,
});

const passesAt = (test: TestCalls, load: number): Passes => passesIn(test.filter(({ row }) => row.load === load));

/** Each test at load 0 and at a heavier load, if it has a reply there. */
export function passPairs(tests: readonly TestCalls[], load: number): PassPair[] {
  return tests
    .map((test) => ({ light: passesAt(test, 0), heavy: passesAt(test, load) }))
    .filter(({ heavy }) => heavy.calls > 0);
}
