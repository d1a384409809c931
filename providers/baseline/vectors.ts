export type Vec = readonly number[];

const each = (make: (axis: number) => number): Vec => [make(0), make(1), make(2)];
const of = (vector: Vec, axis: number): number => vector[axis] ?? 0;

export const plus = (a: Vec, b: Vec): Vec => each((axis) => of(a, axis) + of(b, axis));
export const minus = (a: Vec, b: Vec): Vec => each((axis) => of(a, axis) - of(b, axis));
export const times = (a: Vec, factor: number): Vec => each((axis) => of(a, axis) * factor);
export const inner = (a: Vec, b: Vec): number => of(a, 0) * of(b, 0) + of(a, 1) * of(b, 1) + of(a, 2) * of(b, 2);
export const size = (a: Vec): number => Math.sqrt(inner(a, a));
export const between = (a: Vec, b: Vec): number => size(minus(a, b));
export const heading = (a: Vec): Vec => times(a, 1 / size(a));

export const outer = (a: Vec, b: Vec): Vec =>
  each((axis) => of(a, (axis + 1) % 3) * of(b, (axis + 2) % 3) - of(a, (axis + 2) % 3) * of(b, (axis + 1) % 3));
