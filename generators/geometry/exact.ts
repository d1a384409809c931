// The rational arithmetic that answer keys are computed in, so that they are the same on every platform.
import Fraction from 'fraction.js';
import type { Algebra } from './algebra.js';

export type ExactVector = readonly [Fraction, Fraction, Fraction];

/** Positions, roots and sines are multiples of 1 / GRID, which bounds every denominator. */
const GRID = 10n ** 12n;
const SERIES_GRID = 10n ** 24n;
const PI = 3_141_592_653_589_793_238_462_643n;
const ZERO = new Fraction(0n);

/** The fraction that a number's shortest decimal form spells: 0.1 is 1/10. */
export function decimal(value: number): Fraction {
  const [digits = '', exponent = ''] = value.toExponential().split('e');
  const [whole = '', tail = ''] = digits.split('.');
  const shift = Number(exponent) - tail.length;
  const numerator = BigInt(whole + tail);
  return shift < 0 ? new Fraction(numerator, 10n ** BigInt(-shift)) : new Fraction(numerator * 10n ** BigInt(shift));
}

const tenths = new Map<number, Fraction>();

/**
 * A number printed in the prompt, as a fraction. These are small and have one decimal, so the cache stays at a few
 * hundred entries.
 */
function printed(value: number): Fraction {
  const fraction = tenths.get(value) ?? decimal(value);
  tenths.set(value, fraction);
  return fraction;
}

function steps(value: Fraction, grid: bigint): bigint {
  return value.s * ((2n * value.n * grid + value.d) / (2n * value.d));
}

function onGrid(value: Fraction): Fraction {
  return value.d <= GRID ? value : new Fraction(steps(value, GRID), GRID);
}

/** A key's number: rounded to seven decimals, and never -0. */
export function keyNumber(value: Fraction): number {
  return Number(steps(value, 10_000_000n)) / 1e7;
}

function squareRoot(value: Fraction): Fraction {
  const square = (value.n * GRID * GRID) / value.d;
  if (square === 0n) return ZERO;
  // Newton's method falls to the integer root from any start above it.
  let root = BigInt(Math.ceil(Math.sqrt(Number(square)) * 1.000001)) + 1n;
  for (;;) {
    const next = (root + square / root) >> 1n;
    if (next >= root) return new Fraction(root, GRID);
    root = next;
  }
}

const sines = new Map<number, Fraction>();

/** By its Taylor series in integers: Math.sin may differ in the last bit between platforms. */
function sine(degrees: number): Fraction {
  const turn = ((Math.round(degrees) % 360) + 360) % 360;
  const known = sines.get(turn);
  if (known) return known;
  const radians = (BigInt(turn > 180 ? turn - 360 : turn) * PI) / 180n;
  let sum = 0n;
  for (let term = radians, order = 1n; term !== 0n; order += 2n) {
    sum += term;
    term = (-term * radians * radians) / (SERIES_GRID * SERIES_GRID * (order + 1n) * (order + 2n));
  }
  const value = onGrid(new Fraction(sum, SERIES_GRID));
  sines.set(turn, value);
  return value;
}

/**
 * Adds or subtracts. For values on the grid a common denominator is already known, which is twice as fast as reducing
 * the product of denominators that `Fraction.add` would use.
 */
function sum(a: Fraction, b: Fraction, sign: bigint): Fraction {
  if (b.n === 0n) return a;
  if (GRID % a.d !== 0n || GRID % b.d !== 0n) return sign > 0n ? a.add(b) : a.sub(b);
  const common = a.d % b.d === 0n ? a.d : b.d % a.d === 0n ? b.d : GRID;
  return new Fraction(a.s * a.n * (common / a.d) + sign * b.s * b.n * (common / b.d), common);
}

const plus = (a: Fraction, b: Fraction): Fraction => (a.n === 0n ? b : sum(a, b, 1n));
const minus = (a: Fraction, b: Fraction): Fraction => sum(a, b, -1n);

function times(a: Fraction, b: Fraction): Fraction {
  if (a.n === 0n || b.n === 0n) return ZERO;
  if (b.n === b.d && b.s > 0n) return a;
  const denominator = a.d * b.d;
  if (denominator <= GRID) return a.mul(b);
  return new Fraction(a.s * b.s * ((2n * a.n * b.n * GRID + denominator) / (2n * denominator)), GRID);
}

const dot = (a: ExactVector, b: ExactVector): Fraction =>
  plus(plus(times(a[0], b[0]), times(a[1], b[1])), times(a[2], b[2]));

/** Rational arithmetic. A product is exact until its denominator would pass the grid. */
export const exact: Algebra<ExactVector, Fraction> = {
  scalar: printed,
  vector: (v) => [printed(v[0]), printed(v[1]), printed(v[2])],
  compose: (x, y, z) => [x, y, z],
  sin: sine,
  cos: (degrees) => sine(degrees + 90),
  times,
  over: (a, b) => (b.n === 0n ? ZERO : a.div(b)),
  add: (a, b) => [plus(a[0], b[0]), plus(a[1], b[1]), plus(a[2], b[2])],
  subtract: (a, b) => [minus(a[0], b[0]), minus(a[1], b[1]), minus(a[2], b[2])],
  scale: (a, factor) => [times(a[0], factor), times(a[1], factor), times(a[2], factor)],
  dot,
  cross: (a, b) => [
    minus(times(a[1], b[2]), times(a[2], b[1])),
    minus(times(a[2], b[0]), times(a[0], b[2])),
    minus(times(a[0], b[1]), times(a[1], b[0])),
  ],
  length: (a) => squareRoot(dot(a, a)),
  settle: (a) => [onGrid(a[0]), onGrid(a[1]), onGrid(a[2])],
};
