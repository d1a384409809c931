import seedrandom from 'seedrandom';

/** A seeded stream of numbers in [0, 1). */
export type Random = () => number;

/** One stream per purpose, keyed by text, so that neighbouring seeds and samples share nothing. */
export function stream(...key: readonly (string | number)[]): Random {
  return seedrandom.alea(JSON.stringify(key.map(String)));
}

/** A whole number from `low` to `high`, both included. */
export function integer(random: Random, low: number, high: number): number {
  return low + Math.floor(random() * (high - low + 1));
}

export function pick<T>(random: Random, items: readonly T[]): T {
  return items[Math.floor(random() * items.length)] as T;
}

export function shuffled<T>(random: Random, items: readonly T[]): T[] {
  const result = [...items];
  for (let last = result.length - 1; last > 0; last--) {
    const other = integer(random, 0, last);
    const held = result[last] as T;
    result[last] = result[other] as T;
    result[other] = held;
  }
  return result;
}

/**
 * The card at `turn` when a deck is dealt out and shuffled again each time it runs out.
 * Over any first n turns, the counts of two cards differ by one at most.
 */
export function drawEvenly<T>(deck: readonly T[], turn: number, ...key: readonly (string | number)[]): T {
  const round = Math.floor(turn / deck.length);
  return shuffled(stream(...key, round), deck)[turn % deck.length] as T;
}

export function range(length: number): number[] {
  return [...Array(length).keys()];
}
