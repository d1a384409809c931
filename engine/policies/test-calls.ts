// How a policy spreads its calls over a user's own tests.
import type { Result } from '../../analysis/read/result.js';
import { groupBy } from '../../core/groups.js';
import { range } from '../../core/random.js';

export interface OwnTest {
  /** The `sample` of its rows. */
  sample: number;
  /** Its calls in one draw under load: one for each position. */
  positions: number;
}

/** A test's `turn`th call at a load, from 0. Under load, turns go through the positions, and then on to the next draw. */
export interface TestCall {
  sample: number;
  load: number;
  turn: number;
}

/** The calls still to be made, if each test is to have `wanted` of them at `load`. */
export function callsToReach(
  tests: readonly OwnTest[],
  results: readonly Result[],
  load: number,
  wanted: (test: OwnTest, place: number) => number,
): TestCall[] {
  const made = groupBy(
    results.filter(({ row }) => row.load === load),
    ({ row }) => row.sample,
  );
  return tests.flatMap((test, place) =>
    range(Math.max(0, wanted(test, place)))
      .slice(made.get(test.sample)?.length ?? 0)
      .map((turn) => ({ sample: test.sample, load, turn })),
  );
}
