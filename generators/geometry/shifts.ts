// Builds the levels of the shifting axis, by inserting one fair transform at a time.
import { integer, pick, type Random, shuffled } from '../../core/random.js';
import type { Background } from './background.js';
import { fairShift } from './fair-shift.js';
import type { Point } from './points.js';
import type { Query } from './queries.js';
import type { Statement } from './space.js';
import { drawTransform, type TransformType } from './transforms.js';

/** One set of points under more and more transforms. */
export interface Shifts {
  /** The statements with no transform, with one, with two, and so on. */
  levels: (readonly Statement[])[];
  /** Adds the next level. False when none of the draws was fair. */
  grow(draws: number, anyType: boolean): boolean;
}

export function startShifts(
  background: Background,
  random: Random,
  points: readonly Point[],
  chain: readonly Point[],
  queries: readonly Query[],
): Shifts {
  const isFair = fairShift(chain, queries);
  const levels: (readonly Statement[])[] = [points];
  // Types are dealt from a shuffled deck. Otherwise the easiest type to place would crowd out the rest.
  let deck: TransformType[] = [];

  const grow: Shifts['grow'] = (draws, anyType) => {
    if (deck.length === 0) deck = shuffled(random, background.transformTypes);
    const planned = deck.pop() as TransformType;
    const statements = levels.at(-1) as readonly Statement[];
    const lineOf = chain.map((point) => statements.indexOf(point));
    for (let draw = 0; draw < draws; draw++) {
      const type = anyType && draw > draws / 10 ? pick(random, background.transformTypes) : planned;
      // The deepest point is never listed, so that there is always a dependent to work out again.
      const last = integer(random, 0, chain.length - 2);
      const first = random() < 0.4 ? integer(random, 0, last) : last;
      const listed = [...new Set([first, last])].map((index) => (chain[index] as Point).name);
      const line = integer(random, (lineOf[last] as number) + 1, statements.length);
      const transform = drawTransform(type, listed, random, background.dim);
      const next = statements.toSpliced(line, 0, transform);
      if (isFair(next)) {
        levels.push(next);
        return true;
      }
    }
    return false;
  };

  return { levels, grow };
}
