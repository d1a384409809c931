import { drawEvenly } from './random.js';

/** Where in a prompt the text that holds an answer stands, in fifths. */
export const POSITIONS = ['start', 'early', 'middle', 'late', 'end'] as const;
export type Fifth = (typeof POSITIONS)[number];

/** One of those fifths, or a custom position that a stress axis defines. */
export type Position = string;

export const POSITION_NAME = /^[a-z][\w-]{0,30}$/;

/** The position in a row's metadata, where "none" stands for a row that has no position. */
export const asPosition = (value: unknown): Position | undefined =>
  typeof value === 'string' && value !== 'none' && POSITION_NAME.test(value) ? value : undefined;

/** The distinct positions: the fifths from first to last, and then any others by name. */
export function inOrder(positions: readonly (Position | undefined)[]): Position[] {
  const seen = new Set(positions.flatMap((position) => position ?? []));
  return [...new Set([...POSITIONS, ...[...seen].sort()])].filter((position) => seen.has(position));
}

/** A seeded, balanced draw of a position: turns 0 to 4 get each fifth once, as do turns 5 to 9, and so on. */
export const dealtPosition = (turn: number, ...key: readonly string[]): Fifth =>
  drawEvenly(POSITIONS, turn, 'positions', ...key);
