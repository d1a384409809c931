// Puts a geometry answer in a tier by its distance from the key.
import type Fraction from 'fraction.js';
import type { Answer } from '../../core/grade.js';
import { TIERS, type Tier } from '../../core/grade.js';
import { decimal } from '../../generators/geometry/exact.js';
import type { Comparison } from '../query-grade.js';

/** Each tier's score in tenths, so that sums are exact and three CLOSE answers meet a pass mark of 0.7. */
export const TENTHS: Record<Tier, number> = { EXACT: 10, CLOSE: 7, APPROX: 3, WRONG: 0, REFUSED: 0 };

const POSITION_BOUNDS = [0.5, 2, 5];
const DISTANCE_BOUNDS = [0.01, 0.05, 0.15];
/** Keeps a wild answer's error finite: promptfoo stores Infinity as null. */
const LARGEST_ERROR = 1e15;

/** Compares in floating point, but in exact fractions at a tier's bound, where 0.3² + 0.4² must equal 0.5². */
function tiered(error: number, bounds: readonly number[], exactSquare: () => Fraction): Comparison {
  const within = (bound: number): boolean =>
    Math.abs(error - bound) < 1e-9 ? exactSquare().lt(decimal(bound).mul(decimal(bound))) : error < bound;
  return { tier: TIERS[bounds.findIndex(within)] ?? 'WRONG', error: Math.min(error, LARGEST_ERROR) };
}

const squaredGap = (a: number, b: number): Fraction => decimal(a).sub(decimal(b)).pow(2);

export function compare(answer: Answer, key: Answer): Comparison {
  if (typeof key === 'string') return { tier: answer === key ? 'EXACT' : 'WRONG' };
  if (typeof key === 'number') {
    const scale = Math.max(key, 1);
    return tiered(Math.abs((answer as number) - key) / scale, DISTANCE_BOUNDS, () =>
      squaredGap(answer as number, key).div(squaredGap(scale, 0)),
    );
  }
  const said = answer as readonly number[];
  const squares = said.reduce((sum, value, axis) => sum + (value - (key[axis] as number)) ** 2, 0);
  return tiered(Math.sqrt(squares), POSITION_BOUNDS, () =>
    said.map((value, axis) => squaredGap(value, key[axis] as number)).reduce((a, b) => a.add(b)),
  );
}
