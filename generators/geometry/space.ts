// Works out where every point ends up, by applying a scenario's definitions and transforms in order.
import type { Algebra } from './algebra.js';
import { type Placer, type Point, placer } from './points.js';
import { mover, type Transform } from './transforms.js';

export type Statement = Point | Transform;

/** Where each point stands. */
export type Positions<V> = (name: string) => V;

export interface Watch<V> {
  /** False simulates the slip of moving only the listed points, and not the points that are defined from them. */
  propagate?: boolean;
  /** Called each time a statement places or moves a point. */
  onMove?(point: string, at: Positions<V>, cause: Statement, definition?: Point): void;
}

/** Plays statements in order, and gives the final positions. */
export type Resolver<V> = (statements: readonly Statement[], watch?: Watch<V>) => Positions<V>;

/** Memoises a statement: given the same position objects as in the last call, it returns the last result. */
function remembering<V, S>(statement: Statement, algebra: Algebra<V, S>): Placer<V> {
  const step: Placer<V> = statement.kind === 'point' ? placer(statement, algebra) : mover(statement, algebra);
  let last: [first: V, second: V, third: V, result: V] | undefined;
  return (first, second, third) => {
    if (!last || last[0] !== first || last[1] !== second || last[2] !== third) {
      last = [first, second, third, algebra.settle(step(first, second, third))];
    }
    return last[3];
  };
}

/** A resolver caches each statement's result, so resolving many variants of one scenario is cheap. */
export function resolver<V, S>(algebra: Algebra<V, S>): Resolver<V> {
  const origin = algebra.vector([0, 0, 0]);
  const prepared = new Map<Statement, Placer<V>>();
  const prepare = (statement: Statement): Placer<V> => {
    let step = prepared.get(statement);
    if (!step) {
      step = remembering(statement, algebra);
      prepared.set(statement, step);
    }
    return step;
  };

  return (statements, watch) => {
    const positions = new Map<string, V>();
    const at = (name?: string): V => (name !== undefined && positions.get(name)) || origin;
    const place = (point: Point, cause: Statement): void => {
      const { from } = point;
      positions.set(point.name, prepare(point)(at(from[0]), at(from[1]), at(from[2])));
      watch?.onMove?.(point.name, at, cause, point);
    };
    let following: Point[] = [];

    for (const statement of statements) {
      if (statement.kind === 'point') {
        place(statement, statement);
        following.push(statement);
        continue;
      }
      const move = prepare(statement);
      for (const name of statement.points) {
        positions.set(name, move(at(name), origin, origin));
        watch?.onMove?.(name, at, statement);
      }
      if (watch?.propagate === false) continue;
      following = following.filter((point) => !statement.points.includes(point.name));
      const moved = [...statement.points];
      for (const point of following) {
        if (!point.from.some((parent) => moved.includes(parent))) continue;
        place(point, statement);
        moved.push(point.name);
      }
    }
    return at;
  };
}

export const isPoint = (statement: Statement): statement is Point => statement.kind === 'point';

/** The given points and all their ancestors: every point that they are defined from, directly or not. */
export function ancestry(statements: readonly Statement[], names: readonly string[]): Set<string> {
  const needed = new Set(names);
  for (const point of statements.filter(isPoint).reverse()) {
    if (needed.has(point.name)) for (const parent of point.from) needed.add(parent);
  }
  return needed;
}
