// Chooses a scenario's queries, so that each has one clear answer and needs the whole chain to be worked out.
import { drawEvenly, integer, range, shuffled } from '../../core/random.js';
import type { Vector } from './algebra.js';
import type { Background } from './background.js';
import type { Link } from './chain.js';
import { apart, ROUNDING } from './float.js';
import { MARGINS } from './margins.js';
import { answerAt, choices, type Query, type QueryType, queryId, ranking } from './queries.js';
import type { Positions } from './space.js';

/** The queries ask about this many of the chain's deepest points. */
export const TARGETS = 3;

/** Whether a query has one unambiguous answer, which a solver that rounds to two decimals at each step also reaches. */
export function isClear(query: Query, at: Positions<Vector>, rounded: readonly Positions<Vector>[]): boolean {
  const positions = query.points.map(at);
  const crowded = positions.some((a, index) =>
    positions.some((b, other) => other < index && apart(a, b) < MARGINS.betweenPoints),
  );
  if (crowded) return false;
  if (query.type === 'position') return true;
  if (query.type === 'distance') {
    const key = answerAt(query, at) as number;
    const drifts = rounded.map((other) => Math.abs((answerAt(query, other) as number) - key));
    return key >= MARGINS.fromOrigin && Math.max(...drifts) < key * MARGINS.driftShare;
  }
  const [first = 0, second = 0] = ranking(query, at).map(({ distance }) => distance);
  const right = answerAt(query, at);
  return (
    Math.max(first, second) >= MARGINS.choiceRatio * Math.min(first, second) &&
    rounded.every((other) => answerAt(query, other) === right)
  );
}

/**
 * For each query, how many steps its target is from the end of the chain. The last query asks about the deepest point.
 */
function targetLags(types: readonly QueryType[]): number[] {
  const taken: { type: QueryType; lag: number }[] = [];
  const uses = (lag: number): number => taken.filter((other) => other.lag === lag).length;
  for (const type of [...types].reverse()) {
    const free = range(TARGETS).filter((lag) => !taken.some((other) => other.type === type && other.lag === lag));
    taken.unshift({ type, lag: free.sort((a, b) => uses(a) - uses(b))[0] as number });
  }
  return taken.map(({ lag }) => lag);
}

const pairs = (items: readonly number[]): number[][] =>
  items.flatMap((a, index) => items.slice(index + 1).map((b) => [a, b]));

/**
 * The lists of chain indexes that a query could name. Distances are measured from early points, because the distance
 * between two of the deepest could be worked out from the last lines alone. A deeper chain only adds to a target's
 * candidates, so a target that has a clear query keeps it.
 */
function candidates(type: QueryType, target: number, depth: number): number[][] {
  const others = (indexes: number[]): number[] =>
    [...new Set(indexes)].filter((index) => index >= 0 && index < depth && index !== target);
  switch (type) {
    case 'position':
      return [[target]];
    case 'distance': {
      const later = [256, 128, 64, 32, 16, 8, 4, 3].map((lag) => target - lag);
      return others([0, 1, 2, ...later]).map((from) => [from, target]);
    }
    case 'closer':
      return pairs(others([0, 1, 2, target >> 1, target - 4])).map((pair) => [target, ...pair]);
    case 'farthest':
      return pairs(others(range(6).map((lag) => target + 2 - lag))).map((pair) =>
        [target, ...pair].sort((a, b) => a - b),
      );
  }
}

/** Whether a distance is long enough for its 1% tolerance to cover three standard deviations of rounding drift. */
const outlastsDrift = (steps: number, distance: number): boolean => 0.012 * Math.sqrt(steps) < 0.01 * distance;

/** Unambiguous queries about the end of a chain, or undefined if any query has no unambiguous form. */
export function ask(
  background: Background,
  links: readonly Link[],
  lags: readonly number[] = targetLags(background.queries),
): Query[] | undefined {
  const queries: Query[] = [];
  for (const [index, type] of background.queries.entries()) {
    const clear = candidates(type, links.length - 1 - (lags[index] as number), links.length).flatMap((indexes) => {
      const named = indexes.map((at) => links[at] as Link);
      const link = (name: string): Link => named.find((other) => other.name === name) as Link;
      const at = (name: string): Vector => link(name).position;
      const rounded = ROUNDING.map((_, world) => (name: string) => link(name).rounded[world] as Vector);
      const query: Query = { kind: 'query', type, id: queryId(index), points: named.map(({ name }) => name) };
      const answer = answerAt(query, at);
      const steps = Math.max(...indexes) - Math.min(...indexes);
      if (typeof answer === 'number' && !outlastsDrift(steps, answer)) return [];
      return isClear(query, at, rounded) ? [{ query, rank: choices(query).indexOf(answer as string) }] : [];
    });
    const isNew = ({ query }: { query: Query }): boolean =>
      !queries.some((other) => other.type === type && String(other.points) === String(query.points));
    let pool = clear.some(isNew) ? clear.filter(isNew) : clear;
    if (pool[0] && pool[0].rank >= 0) {
      // Left to chance, the point that was defined last would be the right choice too often.
      const random = background.stream('ask', index, links.length);
      const wanted = integer(random, 0, choices(pool[0].query).length - 1);
      pool = shuffled(random, pool).sort((a, b) => Math.abs(a.rank - wanted) - Math.abs(b.rank - wanted));
    }
    if (!pool[0]) return undefined;
    queries.push(pool[0].query);
  }
  return queries;
}

/** Reorders a choice's options so that, across samples, the right answer appears equally often in each place. */
export function balanced(background: Background, query: Query, right: string): Query {
  const offered = choices(query);
  const { seed, axis, sample } = background;
  const order = shuffled(background.stream('order', query.id), offered).filter((name) => name !== right);
  order.splice(drawEvenly(range(offered.length), sample, seed, axis, 'place', query.id), 0, right);
  return { ...query, points: [...query.points.slice(0, -offered.length), ...order] };
}
