// The four kinds of line in a tracking list. Their wording is a public format: baselines and users' tools parse it.
import { integer, type Random } from '../../core/random.js';

export type Place = [x: number, y: number];

export const formatPlace = ([x, y]: readonly number[]): string => `(${x}, ${y})`;

export const isAt = (name: string, place: Place): string => `Point ${name} is at ${formatPlace(place)}.`;
export const sameAs = (name: string, other: string): string => `Point ${name} is at the same place as Point ${other}.`;
export const movesTo = (name: string, place: Place): string => `Point ${name} moves to ${formatPlace(place)}.`;
export const swap = (name: string, other: string): string => `Point ${name} and Point ${other} swap places.`;

/** Returns a function that draws a random place, never repeating one or giving one of `taken`. */
export function placeDealer(random: Random, taken: readonly Place[] = []): () => Place {
  const codeOf = ([x, y]: Place): number => 1000 * x + y;
  const used = new Set(taken.map(codeOf));
  return () => {
    for (;;) {
      const place: Place = [integer(random, 10, 999), integer(random, 10, 999)];
      if (!used.has(codeOf(place)) && used.add(codeOf(place))) return place;
    }
  };
}
