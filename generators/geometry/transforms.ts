// The transforms. Each type has one rule for drawing it, wording it, parsing it and moving a point.
import { pick, type Random } from '../../core/random.js';
import { type Algebra, type Dim, unit, type Vector } from './algebra.js';
import { ZERO } from './float.js';
import { drawVector, formatVector, vectorAt } from './numbers.js';

interface Definitions {
  rotation: { angle: number; center: Vector; axis: Vector };
  translation: { by: Vector };
  reflection: { through: Vector; normal: Vector };
  scaling: { factor: number; center: Vector };
}

export type TransformType = keyof Definitions;

/** Moves the listed `points` at once. From then on they no longer follow their definitions. */
export type Transform<T extends TransformType = TransformType> = {
  [K in T]: { kind: 'transform'; type: K; points: readonly string[] } & Definitions[K];
}[T];

export type Mover<V> = (position: V) => V;

interface Rule<T extends TransformType> {
  verb: string;
  draw(random: Random, dim: Dim): Definitions[T];
  /** The inverse of `say`, from the numbers on the line. */
  read(numbers: readonly number[], dim: Dim): Definitions[T];
  say(transform: Transform<T>, dim: Dim): string;
  mover<V, S>(transform: Transform<T>, algebra: Algebra<V, S>): Mover<V>;
}

const Z_AXIS: Vector = [0, 0, 1];

const drawCenter = (random: Random, dim: Dim): Vector => (random() < 0.4 ? ZERO : drawVector(random, dim, [1, 9], 1));

const drawHeading = (random: Random, dim: Dim): Vector => drawVector(random, dim, [1, random() < 0.6 ? 1 : 2], 1);

const RULES: { [T in TransformType]: Rule<T> } = {
  rotation: {
    verb: 'Rotate',
    draw: (random, dim) => ({
      angle: pick(random, [30, 45, 60, 90, 120, 135, 150, 180, 210, 240, 270, 300]),
      center: drawCenter(random, dim),
      axis: dim === 3 ? drawHeading(random, dim) : Z_AXIS,
    }),
    read: (numbers, dim) => ({
      angle: numbers[0] ?? 0,
      center: vectorAt(numbers, 1, dim),
      axis: dim === 3 ? vectorAt(numbers, 4, dim) : Z_AXIS,
    }),
    say: ({ angle, center, axis }, dim) =>
      `by ${angle}° around ${formatVector(center, dim, 0)}${dim === 3 ? ` on axis ${formatVector(axis, dim, 0)}` : ''}`,
    mover: (transform, algebra) => {
      const center = algebra.vector(transform.center);
      const axis = unit(algebra, transform.axis);
      const sin = algebra.sin(transform.angle);
      const cos = algebra.cos(transform.angle);
      return (position) => {
        const arm = algebra.subtract(position, center);
        const along = algebra.scale(axis, algebra.dot(axis, arm));
        const across = algebra.subtract(arm, along);
        const turned = algebra.add(algebra.scale(across, cos), algebra.scale(algebra.cross(axis, across), sin));
        return algebra.add(algebra.add(center, along), turned);
      };
    },
  },
  translation: {
    verb: 'Translate',
    draw: (random, dim) => ({ by: drawVector(random, dim, [3, 14], 2) }),
    read: (numbers, dim) => ({ by: vectorAt(numbers, 0, dim) }),
    say: ({ by }, dim) => `by ${formatVector(by, dim, 1)}`,
    mover: (transform, algebra) => {
      const by = algebra.vector(transform.by);
      return (position) => algebra.add(position, by);
    },
  },
  reflection: {
    verb: 'Reflect',
    draw: (random, dim) => ({ through: drawCenter(random, dim), normal: drawHeading(random, dim) }),
    read: (numbers, dim) => ({
      through: vectorAt(numbers, 0, dim),
      normal: vectorAt(numbers, dim, dim),
    }),
    say: ({ through, normal }, dim) =>
      `across the ${dim === 3 ? 'plane' : 'line'} through ${formatVector(through, dim, 0)} with normal ${formatVector(normal, dim, 0)}`,
    mover: (transform, algebra) => {
      const through = algebra.vector(transform.through);
      const normal = algebra.vector(transform.normal);
      const push = algebra.scale(normal, algebra.over(algebra.scalar(2), algebra.dot(normal, normal)));
      return (position) =>
        algebra.subtract(position, algebra.scale(push, algebra.dot(algebra.subtract(position, through), normal)));
    },
  },
  scaling: {
    verb: 'Scale',
    draw: (random, dim) => ({
      factor: pick(random, [0.4, 0.5, 0.6, 0.8, 1.2, 1.5, 2, 2.5]),
      center: drawCenter(random, dim),
    }),
    read: (numbers, dim) => ({ factor: numbers[0] ?? 0, center: vectorAt(numbers, 1, dim) }),
    say: ({ factor, center }, dim) => `by a factor of ${factor.toFixed(1)} about ${formatVector(center, dim, 0)}`,
    mover: (transform, algebra) => {
      const center = algebra.vector(transform.center);
      const factor = algebra.scalar(transform.factor);
      return (position) => algebra.add(center, algebra.scale(algebra.subtract(position, center), factor));
    },
  },
};

export const TRANSFORM_TYPES = Object.keys(RULES) as [TransformType, ...TransformType[]];

export function drawTransform(type: TransformType, points: readonly string[], random: Random, dim: Dim): Transform {
  return Object.assign({ kind: 'transform', type, points }, RULES[type].draw(random, dim)) as Transform;
}

/** The transform that a line states, given the names and numbers on it. */
export function readTransform(
  text: string,
  points: readonly string[],
  numbers: readonly number[],
  dim: Dim,
): Transform | undefined {
  const type = TRANSFORM_TYPES.find((each) => text.startsWith(RULES[each].verb));
  return type && (Object.assign({ kind: 'transform', type, points }, RULES[type].read(numbers, dim)) as Transform);
}

export function formatTransform<T extends TransformType>(transform: Transform<T>, dim: Dim): string {
  const rule = RULES[transform.type];
  const listed = transform.points.map((name) => `Point ${name}`).join(', ');
  return `${rule.verb} ${listed} ${rule.say(transform, dim)}.`;
}

export function mover<T extends TransformType, V, S>(transform: Transform<T>, algebra: Algebra<V, S>): Mover<V> {
  return RULES[transform.type].mover(transform, algebra);
}
