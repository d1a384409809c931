// Arranges the lines of a tracking list, so that each answer's line is at the depth that its sample chose.
import { type Fifth, POSITIONS } from '../../core/positions.js';
import { type Random, shuffled } from '../../core/random.js';
import type { Place } from './lines.js';

/** A point that a sample asks about at every load. */
export interface Asked {
  name: string;
  place: Place;
  /** How far down the list the line with its answer is, from 0 to under 1. */
  depth: number;
}

/** The inputs for building one list. `random` and `newPlace` are seeded for this level alone. */
export interface Draw {
  asked: readonly Asked[];
  load: number;
  random: Random;
  newPlace(): Place;
  otherNames(count: number): string[];
}

export interface List {
  lines: string[];
  /** The number of lines that an answer could have stood on. */
  slots: number;
}

export const depthIn = (position: Fifth, random: Random): number =>
  (POSITIONS.indexOf(position) + random()) / POSITIONS.length;

export const positionAt = (depth: number): Fifth => POSITIONS[Math.floor(depth * POSITIONS.length)] as Fifth;

/** The line index, out of `count`, for each depth. If two depths collide, the later takes the nearest free line. */
export function slotsAt(depths: readonly number[], count: number): number[] {
  const taken: number[] = [];
  for (const depth of depths) {
    const wanted = Math.floor(depth * count);
    const isFree = (slot: number): boolean => slot >= 0 && slot < count && !taken.includes(slot);
    let away = 0;
    while (!isFree(wanted + away)) away = away > 0 ? -away : 1 - away;
    taken.push(wanted + away);
  }
  return taken;
}

/** The other lines shuffled, with each answer's line inserted at its depth. */
export function scattered({ asked, random }: Draw, answers: readonly string[], others: readonly string[]): List {
  const lines = shuffled(random, others);
  const slots = slotsAt(
    asked.map(({ depth }) => depth),
    answers.length + others.length,
  );
  for (const slot of slots.toSorted((a, b) => a - b)) lines.splice(slot, 0, answers[slots.indexOf(slot)] as string);
  return { lines, slots: lines.length };
}
