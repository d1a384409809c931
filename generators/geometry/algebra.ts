export type Dim = 2 | 3;

/** Coordinates as plain numbers. In 2D the third is 0. */
export type Vector = readonly [number, number, number];

/**
 * The arithmetic that points and transforms are written in, over vectors `V` and scalars `S`.
 * Keys use the exact one; the search for a fair scenario uses the floating-point one.
 */
export interface Algebra<V, S> {
  /** A number as the prompt prints it. */
  scalar(printed: number): S;
  vector(printed: Vector): V;
  compose(x: S, y: S, z: S): V;
  sin(degrees: number): S;
  cos(degrees: number): S;
  times(a: S, b: S): S;
  /** 0 when the divisor is 0, so that a line through one point projects onto that point. */
  over(a: S, b: S): S;
  add(a: V, b: V): V;
  subtract(a: V, b: V): V;
  scale(a: V, factor: S): V;
  dot(a: V, b: V): S;
  cross(a: V, b: V): V;
  length(a: V): S;
  /** Applied to each position before it is stored. */
  settle(a: V): V;
}

export function unit<V, S>(algebra: Algebra<V, S>, printed: Vector): V {
  const vector = algebra.vector(printed);
  return algebra.scale(vector, algebra.over(algebra.scalar(1), algebra.length(vector)));
}
