// The lists of the swaps axis: points trade places, and the answer is where the asked point ends up.
import { integer, range, shuffled } from '../../core/random.js';
import type { Draw, List } from './layout.js';
import { isAt, swap } from './lines.js';

export const SWAPPERS = 24;
/**
 * Each answer is swapped at least this often, if the load allows. With fewer swaps, it would be the starting place of
 * the asked point or of its last partner.
 */
const FEWEST_SWAPS = 2;

/** Points are numbers here, and the asked ones come first. */
interface Swaps {
  pairs: [number, number][];
  /** For each query, the point that starts at its answer. */
  sources: number[];
}

/** Draws the swaps from last to first, tracing each answer back. Undefined if a shortcut would give any answer. */
function drawSwaps({ asked, load, random }: Draw): Swaps | undefined {
  const holders = range(asked.length);
  const due = range(FEWEST_SWAPS).flatMap(() => range(asked.length));
  const forced = new Map(
    shuffled(random, range(load))
      .slice(0, due.length)
      .map((turn, at) => [turn, due[at] as number]),
  );
  const lastPartners: (number | undefined)[] = [];
  const pairs = range(load).map((turn): [number, number] => {
    const one = holders[forced.get(turn) ?? -1] ?? integer(random, 0, SWAPPERS - 1);
    const other = (one + integer(random, 1, SWAPPERS - 1)) % SWAPPERS;
    for (const [query, holder] of holders.entries()) {
      if (holder !== one && holder !== other) continue;
      holders[query] = one + other - holder;
      lastPartners[query] ??= holders[query];
    }
    return random() < 0.5 ? [one, other] : [other, one];
  });
  const isShort = (source: number, query: number): boolean => source === query || source === lastPartners[query];
  return load >= due.length && holders.some(isShort) ? undefined : { pairs: pairs.reverse(), sources: holders };
}

/** Every answer stands among the opening lines, so it has no position to vary. */
export function swapsList(draw: Draw): List {
  const { asked, random, newPlace, otherNames } = draw;
  const names = [...asked.map(({ name }) => name), ...otherNames(SWAPPERS - asked.length)];
  let drawn: Swaps | undefined;
  while (!drawn) drawn = drawSwaps(draw);
  const { pairs, sources } = drawn;
  const opening = names.map((name, point) => isAt(name, asked[sources.indexOf(point)]?.place ?? newPlace()));
  const swaps = pairs.map(([one, other]) => swap(names[one] as string, names[other] as string));
  return { lines: [...shuffled(random, opening), ...swaps], slots: 0 };
}
