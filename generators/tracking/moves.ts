// The lists of the moves axis: several points each move `load` times, and the answer is a point's last place.
import { range, shuffled } from '../../core/random.js';
import type { Draw, List } from './layout.js';
import { scattered } from './layout.js';
import { isAt, movesTo, type Place } from './lines.js';

const POINTS = 4;

/** How many points move: at least one more than are asked about, so that the list never ends on an answer. */
export const moverCount = (queries: number): number => Math.max(POINTS, queries + 1);

/**
 * Each point's last move (its stop), as an index among all the moves. The nth point to stop needs room for the moves of
 * n points, so no stop can come before index `load - 1`. The range from there is cut into equal parts. An asked point
 * stops at its depth in that range, and the other points stop in the parts that are left, so that stopping early does
 * not mark a point as the asked one. The point that moves last is never asked about.
 */
function lastMoves({ asked, load, random }: Draw, points: number): number[] {
  const parts = points - 1;
  const partOf = (depth: number): number => Math.floor(depth * parts);
  const free = range(parts).filter((part) => !asked.some(({ depth }) => partOf(depth) === part));
  const others = shuffled(random, free).slice(0, parts - asked.length);
  const depths = [...asked.map(({ depth }) => depth), ...others.map((part) => (part + random()) / parts)];

  const stops: number[] = [];
  let previous = -1;
  const inOrder = range(parts).sort((a, b) => (depths[a] as number) - (depths[b] as number));
  for (const [rank, point] of inOrder.entries()) {
    const wanted = load - 1 + Math.floor((depths[point] as number) * parts * load);
    previous = Math.min(Math.max(wanted, previous + 1, (rank + 1) * load - 1), points * load - 1 - parts + rank);
    stops[point] = previous;
  }
  return [...stops, points * load - 1];
}

/** Which point makes each move. A point's earlier moves take any free turns before its last. */
function turnsOf(stops: readonly number[], { load, random }: Draw): number[] {
  const turns: number[] = [];
  let free: number[] = [];
  for (const stop of stops.toSorted((a, b) => a - b)) {
    const point = stops.indexOf(stop);
    free = shuffled(random, [...free, ...range(stop - turns.length).map((at) => turns.length + at)]);
    turns[stop] = point;
    for (const turn of free.splice(0, load - 1)) turns[turn] = point;
  }
  return turns;
}

export function movesList(draw: Draw): List {
  const { asked, load, random, newPlace, otherNames } = draw;
  const points = moverCount(asked.length);
  const names = [...asked.map(({ name }) => name), ...otherNames(points - asked.length)];
  const lastPlace = (point: number): Place => asked[point]?.place ?? newPlace();
  if (load === 0) {
    const lines = names.map((name, point) => isAt(name, lastPlace(point)));
    return scattered(draw, lines.slice(0, asked.length), lines.slice(asked.length));
  }
  const stops = lastMoves(draw, points);
  const moves = turnsOf(stops, draw).map((point, turn) =>
    movesTo(names[point] as string, turn === stops[point] ? lastPlace(point) : newPlace()),
  );
  const opening = shuffled(random, names).map((name) => isAt(name, newPlace()));
  return { lines: [...opening, ...moves], slots: (points - 1) * load };
}
