// The floating-point arithmetic that the search for a fair scenario uses. Keys are computed by exact.ts.
import type { Algebra, Vector } from './algebra.js';
import { exact } from './exact.js';

export type FloatAlgebra = Algebra<Vector, number>;

export const ZERO: Vector = [0, 0, 0];

export function apart(a: Vector, b: Vector): number {
  const x = a[0] - b[0];
  const y = a[1] - b[1];
  const z = a[2] - b[2];
  return Math.sqrt(x * x + y * y + z * z);
}

const sines = new Map<number, number>();

function sin(degrees: number): number {
  const value = sines.get(degrees) ?? exact.sin(degrees).valueOf();
  sines.set(degrees, value);
  return value;
}

/** Uses only operations that IEEE 754 defines to the bit, so every platform accepts and rejects the same scenarios. */
export const float: FloatAlgebra = {
  scalar: (printed) => printed,
  vector: (printed) => printed,
  compose: (x, y, z) => [x, y, z],
  sin,
  cos: (degrees) => sin(degrees + 90),
  times: (a, b) => a * b,
  over: (a, b) => (Math.abs(b) < 1e-18 ? 0 : a / b),
  add: (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]],
  subtract: (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]],
  scale: (a, factor) => [a[0] * factor, a[1] * factor, a[2] * factor],
  dot: (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2],
  cross: (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]],
  length: (a) => apart(a, ZERO),
  settle: (a) => a,
};

const halfUp = (value: number): number => Math.floor(value * 100 + 0.500001) / 100;
const halfAway = (value: number): number => (value < 0 ? -halfUp(-value) : halfUp(value));

/**
 * Solvers that round each position to two decimals. Midpoints often end in a 5, and over a long chain the way such ties
 * are broken adds up, so both common rules are simulated: half up, and half away from zero.
 */
export const ROUNDING: readonly FloatAlgebra[] = [halfUp, halfAway].map((round) => ({
  ...float,
  settle: (a) => [round(a[0]), round(a[1]), round(a[2])],
}));
