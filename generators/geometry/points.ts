// The ways to define a point. Each type has one rule for drawing it, wording it, parsing it and finding its position.
import { integer, type Random } from '../../core/random.js';
import { type Algebra, type Dim, unit, type Vector } from './algebra.js';
import { drawLength, drawVector, formatVector, type LengthRange, vectorAt } from './numbers.js';

export const ORIGIN = 'O';

interface Definitions {
  offset: { offset: Vector };
  direction: { distance: number; direction: Vector };
  polar: { distance: number; angle: number };
  spherical: { distance: number; polar: number; azimuth: number };
  midpoint: object;
  centroid: { weights: Vector };
  projection: object;
}

export type PointType = keyof Definitions;

/** A point's definition. `from` lists its parents; the first is the point that it steps from. */
export type Point<T extends PointType = PointType> = {
  [K in T]: { kind: 'point'; type: K; name: string; from: readonly string[] } & Definitions[K];
}[T];

/** Works out a position from the positions of the parents. */
export type Placer<V> = (first: V, second: V, third: V) => V;

interface Rule<T extends PointType> {
  /** Words that only this type's line has. */
  cue: string;
  parents: number;
  onlyIn?: Dim;
  draw(random: Random, dim: Dim, reach: LengthRange): Definitions[T];
  /** The inverse of `say`, from the numbers on the line. */
  read(numbers: readonly number[], dim: Dim): Definitions[T];
  say(point: Point<T>, dim: Dim): string;
  placer<V, S>(point: Point<T>, algebra: Algebra<V, S>): Placer<V>;
}

function stepping<V, S>(algebra: Algebra<V, S>, heading: V, distance: number): Placer<V> {
  const step = algebra.scale(heading, algebra.scalar(distance));
  return (from) => algebra.add(from, step);
}

const units = (point: { distance: number; from: readonly string[] }): string =>
  `${point.distance.toFixed(1)} units from Point ${point.from[0]}`;

const RULES: { [T in PointType]: Rule<T> } = {
  offset: {
    cue: ' at offset ',
    parents: 1,
    draw: (random, dim, reach) => ({ offset: drawVector(random, dim, reach, 10) }),
    read: (numbers, dim) => ({ offset: vectorAt(numbers, 0, dim) }),
    say: (point, dim) => `at offset ${formatVector(point.offset, dim, 1)} from Point ${point.from[0]}`,
    placer: (point, algebra) => {
      const offset = algebra.vector(point.offset);
      return (from) => algebra.add(from, offset);
    },
  },
  direction: {
    cue: ' in the direction ',
    parents: 1,
    draw: (random, dim, reach) => ({
      distance: drawLength(random, reach),
      direction: drawVector(random, dim, [0.5, 2], 10),
    }),
    read: (numbers, dim) => ({ distance: numbers[0] ?? 0, direction: vectorAt(numbers, 1, dim) }),
    say: (point, dim) => `${units(point)} in the direction ${formatVector(point.direction, dim, 1)}`,
    placer: (point, algebra) => stepping(algebra, unit(algebra, point.direction), point.distance),
  },
  polar: {
    cue: ' at angle ',
    parents: 1,
    onlyIn: 2,
    draw: (random, _dim, reach) => ({
      distance: drawLength(random, reach),
      angle: 15 * integer(random, 0, 23),
    }),
    read: ([distance = 0, angle = 0]) => ({ distance, angle }),
    say: (point) => `${units(point)} at angle ${point.angle}°`,
    placer: ({ angle, distance }, algebra) =>
      stepping(algebra, algebra.compose(algebra.cos(angle), algebra.sin(angle), algebra.scalar(0)), distance),
  },
  spherical: {
    cue: ' at polar angle ',
    parents: 1,
    onlyIn: 3,
    draw: (random, _dim, reach) => ({
      distance: drawLength(random, reach),
      polar: 15 * integer(random, 1, 11),
      azimuth: 15 * integer(random, 0, 23),
    }),
    read: ([distance = 0, polar = 0, azimuth = 0]) => ({ distance, polar, azimuth }),
    say: (point) => `${units(point)} at polar angle ${point.polar}° and azimuth ${point.azimuth}°`,
    placer: ({ polar, azimuth, distance }, algebra) => {
      const x = algebra.times(algebra.sin(polar), algebra.cos(azimuth));
      const y = algebra.times(algebra.sin(polar), algebra.sin(azimuth));
      return stepping(algebra, algebra.compose(x, y, algebra.cos(polar)), distance);
    },
  },
  midpoint: {
    cue: ' midpoint ',
    parents: 2,
    draw: () => ({}),
    read: () => ({}),
    say: ({ from }) => `the midpoint of Point ${from[0]} and Point ${from[1]}`,
    placer: (_point, algebra) => {
      const half = algebra.scalar(0.5);
      return (a, b) => algebra.scale(algebra.add(a, b), half);
    },
  },
  centroid: {
    cue: ' centroid ',
    parents: 3,
    draw: (random) => ({
      weights: [integer(random, 1, 4), integer(random, 1, 4), integer(random, 1, 4)],
    }),
    read: (numbers) => ({ weights: vectorAt(numbers, 0, 3) }),
    say: ({ from, weights }) => {
      const [a, b, c] = weights.map((weight, at) => `Point ${from[at]} (weight ${weight})`);
      return `the weighted centroid of ${a}, ${b} and ${c}`;
    },
    placer: ({ weights }, algebra) => {
      const total = algebra.scalar(weights[0] + weights[1] + weights[2]);
      const share = (weight: number) => algebra.over(algebra.scalar(weight), total);
      const x = share(weights[0]);
      const y = share(weights[1]);
      const z = share(weights[2]);
      return (a, b, c) => algebra.add(algebra.add(algebra.scale(a, x), algebra.scale(b, y)), algebra.scale(c, z));
    },
  },
  projection: {
    cue: ' projection ',
    parents: 3,
    draw: () => ({}),
    read: () => ({}),
    say: ({ from }) => `the projection of Point ${from[0]} onto the line through Point ${from[1]} and Point ${from[2]}`,
    placer: (_point, algebra) => (point, start, end) => {
      const line = algebra.subtract(end, start);
      const along = algebra.dot(algebra.subtract(point, start), line);
      return algebra.add(start, algebra.scale(line, algebra.over(along, algebra.dot(line, line))));
    },
  },
};

export const POINT_TYPES = Object.keys(RULES) as [PointType, ...PointType[]];

export function pointTypesIn(dim: Dim): PointType[] {
  return POINT_TYPES.filter((type) => (RULES[type].onlyIn ?? dim) === dim);
}

export function parentCount(type: PointType): number {
  return RULES[type].parents;
}

export function drawPoint(
  head: Pick<Point, 'type' | 'name' | 'from'>,
  random: Random,
  dim: Dim,
  reach: LengthRange,
): Point {
  const { type, name, from } = head;
  return Object.assign({ kind: 'point', type, name, from }, RULES[type].draw(random, dim, reach)) as Point;
}

/** The point that a line defines, given the names and numbers on it. */
export function readPoint(
  text: string,
  names: readonly string[],
  numbers: readonly number[],
  dim: Dim,
): Point | undefined {
  const type = POINT_TYPES.find((each) => text.includes(RULES[each].cue));
  return (
    type &&
    (Object.assign(
      { kind: 'point', type, name: names[0], from: names.slice(1) },
      RULES[type].read(numbers, dim),
    ) as Point)
  );
}

export function formatPoint<T extends PointType>(point: Point<T>, dim: Dim): string {
  return `Point ${point.name} is ${RULES[point.type].say(point, dim)}.`;
}

export function placer<T extends PointType, V, S>(point: Point<T>, algebra: Algebra<V, S>): Placer<V> {
  return RULES[point.type].placer(point, algebra);
}

/** The definition that results from skipping a point's step: the point stays on its first parent. */
export function withoutStep(point: Point): Point {
  const from = point.from.slice(0, 1);
  return { kind: 'point', type: 'offset', name: point.name, from, offset: [0, 0, 0] };
}
