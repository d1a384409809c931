import type { Dim, Vector } from './algebra.js';
import { type ExactVector, exact, keyNumber } from './exact.js';
import { apart, ZERO } from './float.js';
import type { Positions } from './space.js';

export const QUERY_TYPES = ['position', 'distance', 'closer', 'farthest'] as const;
export type QueryType = (typeof QUERY_TYPES)[number];

/** `points` are the names in the order that the question gives them. */
export interface Query {
  kind: 'query';
  type: QueryType;
  id: string;
  points: readonly string[];
}

/** Coordinates, a distance or a point's name. */

export type QueryKey = { id: string; points: readonly string[] } & (
  | { type: 'position'; key: readonly number[] }
  | { type: 'distance'; key: number }
  | { type: 'closer' | 'farthest'; key: string }
);

export function queryId(index: number): string {
  return `q_${String(index + 1).padStart(3, '0')}`;
}

export function formatQuery({ type, id, points }: Query): string {
  const [a, b, c] = points.map((name) => `Point ${name}`);
  const questions: Record<QueryType, string> = {
    position: `What is the position of ${a}?`,
    distance: `What is the distance from ${a} to ${b}?`,
    closer: `Is ${a} closer to ${b} or ${c}?`,
    farthest: `Which of ${a}, ${b} and ${c} is farthest from the origin?`,
  };
  return `[Query ${id}] ${questions[type]}`;
}

type Asked = Pick<Query, 'type' | 'points'>;

/** The names that a choice offers. Empty for a query that asks for numbers. */
export function choices({ type, points }: Asked): readonly string[] {
  if (type === 'closer') return points.slice(1);
  return type === 'farthest' ? points : [];
}

/** A choice's names with the distances that decide it, the right one first. */
export function ranking(query: Asked, at: Positions<Vector>): { name: string; distance: number }[] {
  const closer = query.type === 'closer';
  const from = closer ? at(query.points[0] as string) : ZERO;
  return choices(query)
    .map((name) => ({ name, distance: apart(from, at(name)) }))
    .sort((a, b) => (closer ? a.distance - b.distance : b.distance - a.distance));
}

export function answerAt(query: Asked, at: Positions<Vector>): Vector | number | string {
  const [a = '', b = ''] = query.points;
  if (query.type === 'position') return at(a);
  if (query.type === 'distance') return apart(at(a), at(b));
  return ranking(query, at)[0]?.name ?? '';
}

export function keyOf(query: Query, at: Positions<ExactVector>, dim: Dim): QueryKey {
  const { id, type, points } = query;
  const [a = '', b = ''] = points;
  const plain = (name: string): Vector => at(name).map(keyNumber) as [number, number, number];
  if (type === 'position') return { id, type, points, key: plain(a).slice(0, dim) };
  if (type === 'distance') {
    return { id, type, points, key: keyNumber(exact.length(exact.subtract(at(a), at(b)))) };
  }
  return { id, type, points, key: answerAt(query, plain) as string };
}
