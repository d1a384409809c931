import { drawEvenly } from './random.js';

/** Where in a prompt the text that holds an answer stands, in fifths. */
export const POSITIONS = ['start', 'early', 'middle', 'late', 'end'] as const;
export type Position = (typeof POSITIONS)[number];

export const asPosition = (value: unknown): Position | undefined => POSITIONS.find((position) => position === value);

/** Any five turns in a row, from a multiple of five, get one position each. */
export const dealtPosition = (turn: number, ...key: readonly string[]): Position =>
  drawEvenly(POSITIONS, turn, 'positions', ...key);
