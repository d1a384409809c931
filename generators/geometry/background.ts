import { drawEvenly, pick, type Random, shuffled, stream } from '../../core/random.js';
import type { Dim } from './algebra.js';
import type { LengthRange } from './numbers.js';
import { ORIGIN, type PointType, parentCount } from './points.js';
import type { QueryType } from './queries.js';
import type { GeometryAxis } from './tasks.js';
import type { TransformType } from './transforms.js';

/** Everything but the load that shapes a scenario. */
export interface Shape {
  seed: string;
  axis: GeometryAxis;
  sample: number;
  dim: Dim;
  queries: readonly QueryType[];
  pointTypes: readonly PointType[];
  transformTypes: readonly TransformType[];
  noise: 'points' | 'filler';
  /** How many names there are to draw from. */
  namePool: number;
}

/** The random choices that a sample makes once and keeps at every level of its axis. */
export interface Background extends Shape {
  stream(...purpose: readonly (string | number)[]): Random;
  /** The point types that this sample draws from. */
  palette: readonly PointType[];
  /** A type that a chain of fixed depth must use. Samples take turns, so that every type appears. */
  featured: PointType;
  /** The range of lengths for one step. */
  reach: LengthRange;
  /** The share of noise points that are defined from a chain point rather than from other noise. */
  bushiness: number;
  /** Shuffled. The chain takes names from the front, and the noise from the back. */
  names: readonly string[];
}

const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].filter((letter) => letter !== ORIGIN);

const names: string[] = [];

/** A to Z without O, then A1 to Z1, and so on. */
function firstNames(count: number): string[] {
  for (let at = names.length; at < count; at++) {
    names.push(`${LETTERS[at % LETTERS.length]}${Math.floor(at / LETTERS.length) || ''}`);
  }
  return names.slice(0, count);
}

export function drawBackground(shape: Shape): Background {
  const { seed, axis, sample, pointTypes } = shape;
  const streamFor = (...purpose: readonly (string | number)[]): Random => stream(seed, axis, sample, ...purpose);
  const random = streamFor('background');
  const featured = drawEvenly(pointTypes, sample, seed, axis, 'featured');
  const step = pick(
    random,
    pointTypes.filter((type) => parentCount(type) === 1),
  );
  return {
    ...shape,
    stream: streamFor,
    palette: pointTypes.filter((type) => random() < 0.7 || type === featured || type === step),
    featured,
    reach: [3, pick(random, [7, 8, 10, 12])],
    bushiness: pick(random, [0.25, 0.4, 0.6]),
    names: shuffled(random, firstNames(shape.namePool)),
  };
}
