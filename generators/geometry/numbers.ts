import { integer, type Random } from '../../core/random.js';
import type { Dim, Vector } from './algebra.js';
import { apart, ZERO } from './float.js';

/** The shortest and longest a drawn length may be. */
export type LengthRange = readonly [low: number, high: number];

/** A length with one decimal. */
export function drawLength(random: Random, [low, high]: LengthRange): number {
  return integer(random, low * 10, high * 10) / 10;
}

/** A vector whose coordinates are multiples of 1 / `parts`, with a length from `low` to `high`. */
export function drawVector(random: Random, dim: Dim, [low, high]: LengthRange, parts: number): Vector {
  const coordinate = (): number => integer(random, -high * parts, high * parts) / parts + 0;
  for (;;) {
    const vector: Vector = [coordinate(), coordinate(), dim === 3 ? coordinate() : 0];
    const length = apart(vector, ZERO);
    if (length >= low && length <= high) return vector;
  }
}

export function formatVector(vector: Vector, dim: Dim, decimals: number): string {
  const plane = `${vector[0].toFixed(decimals)}, ${vector[1].toFixed(decimals)}`;
  return dim === 3 ? `(${plane}, ${vector[2].toFixed(decimals)})` : `(${plane})`;
}

/** The vector that starts at `start` in a line's numbers. */
export function vectorAt(numbers: readonly number[], start: number, dim: Dim): Vector {
  return [numbers[start] ?? 0, numbers[start + 1] ?? 0, dim === 3 ? (numbers[start + 2] ?? 0) : 0];
}
