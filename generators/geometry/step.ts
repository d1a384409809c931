import { type Random, shuffled } from '../../core/random.js';
import type { Vector } from './algebra.js';
import type { Background } from './background.js';
import { apart, float, ZERO } from './float.js';
import { MARGINS } from './margins.js';
import type { LengthRange } from './numbers.js';
import { drawPoint, ORIGIN, type Placer, type Point, type PointType, parentCount, placer } from './points.js';

/** A point of the chain or of the noise, where it stands before any transform. */
export interface Node {
  name: string;
  position: Vector;
  /** The point's most recent ancestors, the latest first. A next point may use only these and this point as parents. */
  behind: readonly Node[];
}

export interface Step extends Node {
  point: Point;
  place: Placer<Vector>;
  /** For each parent, how many steps back it lies: 0 is the point stepped from. */
  lags: readonly number[];
}

/** A definition draws on the last four points at most, so an early step cannot be averaged away. */
export const WINDOW = 4;

export const START: Node = { name: ORIGIN, position: ZERO, behind: [] };

/** The first step is long, so that even its midpoint with O is clear of the origin. */
const FIRST_LENGTHS: LengthRange = [11, 15];

/** Applies a step to `recent`, the last few positions with the latest first. */
export function placeAfter(step: Pick<Step, 'place' | 'lags'>, recent: readonly Vector[]): Vector {
  const { lags } = step;
  return step.place(recent[0] as Vector, recent[lags[1] ?? 0] as Vector, recent[lags[2] ?? 0] as Vector);
}

/**
 * One try at a point that steps from `anchor`. Chain and noise both come from here,
 * under the same limits, so that their lines look alike.
 */
export function drawStep(
  background: Background,
  random: Random,
  anchor: Node,
  name: string,
  type: PointType,
): Step | undefined {
  const window = [anchor, ...anchor.behind];
  const count = parentCount(type);
  if (count > window.length) return undefined;
  const others = count > 1 ? shuffled(random, [1, 2, 3].slice(0, window.length - 1)) : [];
  const lags = [0, ...others.slice(0, count - 1)];
  const from = lags.map((lag) => (window[lag] as Node).name);
  const reach = anchor === START ? FIRST_LENGTHS : background.reach;
  const point = drawPoint({ type, name, from }, random, background.dim, reach);
  const place = placer(point, float);
  const recent = window.map((node) => node.position);
  const position = placeAfter({ place, lags }, recent);

  const radius = apart(position, ZERO);
  if (radius < MARGINS.fromOrigin || radius > MARGINS.radius) return undefined;
  // Staying clear of all the recent points keeps the targets apart, and any line through two of them well defined.
  if (recent.some((other) => apart(other, position) < MARGINS.betweenPoints)) return undefined;
  return { name, position, behind: window.slice(0, WINDOW - 1), point, place, lags };
}
