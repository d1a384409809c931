// Two ways to find the items that a failure needs. `fails` asks whether a set of them, by index, still gives it.
import type { Inquiry } from './inquiry.js';
import type { Variant } from './repeats.js';

export type Fails = (kept: readonly number[]) => Inquiry<Variant, boolean>;

/** More items than this are a crowd, and no short list of culprits. */
export const MOST_CULPRITS = 5;

/**
 * Bets that one item is enough. If one half passes, it goes into the other without asking. So it takes about log2(n)
 * steps, and their requests add up to the size of one load. The caller must check the item that it ends on.
 */
export function* halve(candidates: readonly number[], fails: Fails): Inquiry<Variant, number | undefined> {
  let left = candidates;
  while (left.length > 1) {
    const half = left.slice(0, left.length >> 1);
    left = (yield* fails(half)) ? half : left.slice(half.length);
  }
  return left[0];
}

/**
 * Finds items that fail only together. The shortest start of the list that still fails ends with an item that is needed.
 * That item is kept, and the search goes on among those before it, until the kept ones fail by themselves. Every step
 * starts from a set that was seen to fail, so it also works where more items can make a failure go away.
 */
export function* neededItems(
  candidates: readonly number[],
  fails: Fails,
): Inquiry<Variant, { needed: number[]; areEnough: boolean }> {
  const needed: number[] = [];
  let length = candidates.length;
  const failsWithFirst = (count: number): Inquiry<Variant, boolean> =>
    fails([...needed, ...candidates.slice(0, count)]);
  while (length > 0 && needed.length < MOST_CULPRITS) {
    let passing = 0;
    // In a crowd, each item is needed in turn. Trying the last one first shows that in one step.
    for (
      let count = needed.length > 0 ? length - 1 : length >> 1;
      length - passing > 1;
      count = (passing + length) >> 1
    ) {
      if (yield* failsWithFirst(count)) length = count;
      else passing = count;
    }
    needed.push(candidates[--length] as number);
    if (yield* fails(needed)) return { needed, areEnough: true };
  }
  return { needed, areEnough: false };
}
