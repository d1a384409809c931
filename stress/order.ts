// The order in which rows are asked, so that a provider's prefix cache can serve them. No prompt depends on it.
//
// A heavier load only adds to a lighter one. So where a test's own material stands first, each of its requests starts
// with most of the one before, and those rows make a chain from light to heavy. A cache has a request only once that call
// has ended, so a chain's rows are set as far apart as there are calls at once.
import { groupBy, maxOf } from '../core/groups.js';
import { range } from '../core/random.js';
import type { StressRun } from './axes/axis.js';
import type { StressTrial } from './plan.js';

/** Takes `lanes` chains at a time, and deals out their rows in turn. */
function inLanes(chains: readonly StressTrial[][], lanes: number): StressTrial[] {
  return range(Math.ceil(chains.length / lanes)).flatMap((batch) => {
    const abreast = chains.slice(batch * lanes, (batch + 1) * lanes);
    return range(maxOf(abreast, ({ length }) => length)).flatMap((step) =>
      abreast.flatMap((chain) => chain[step] ?? []),
    );
  });
}

/**
 * Test by test, so that a run that stops early has whole curves. Rows that share their items with other tests come
 * last, with those of one draw side by side.
 */
export function inOrderOfAsking(trials: readonly StressTrial[], { sources, evalSettings }: StressRun): StressTrial[] {
  const isShared = ({ test }: StressTrial): boolean => test.axis.sharesItems === true;
  const bySource = groupBy(
    trials.filter((trial) => !isShared(trial)),
    ({ test }) => test.source,
  );
  const chainOf = ({ test: { axis }, draw, position = axis.positions[0] }: StressTrial): string =>
    [axis.name, draw, position].join();
  const chains = sources.flatMap((source) => [...groupBy(bySource.get(source) ?? [], chainOf).values()]);
  const byDraw = groupBy(trials.filter(isShared), ({ test, load, draw, position }) =>
    [test.axis.name, load, draw, position].join(),
  );
  return [...inLanes(chains, evalSettings.maxConcurrency), ...[...byDraw.values()].flat()];
}
