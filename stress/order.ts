// The order in which rows are asked, so that a provider's prefix cache can serve them. No prompt depends on it.
//
// A heavier load only adds to a lighter one. So where a test's own material stands first, each of its requests starts
// with most of the one before, and those rows make a chain from light to heavy. A cache has a request only once that call
// has ended, so the test's other chains take turns with it, up to as many as there are calls at once.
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
  const ownRows = sources.flatMap((source) =>
    [...groupBy(bySource.get(source) ?? [], ({ test }) => test.axis).values()].flatMap((rows) => {
      const loaded = rows.filter(({ addedItems }) => addedItems > 0);
      const chains = [...groupBy(loaded, ({ draw, position }) => `${draw} ${position}`).values()];
      return [...rows.filter(({ addedItems }) => addedItems === 0), ...inLanes(chains, evalSettings.maxConcurrency)];
    }),
  );
  const byDraw = groupBy(trials.filter(isShared), ({ test, load, draw, position }) =>
    [test.axis.name, load, draw, position].join(),
  );
  return [...ownRows, ...[...byDraw.values()].flat()];
}
