// A scripted geometry player. It shares no code with the generator, so its agreement with the keys is evidence.
import type { Ask, Definition, Instruction } from './geometry-reader.js';
import { between, type Vec } from './vectors.js';

/** The ways in which a player departs from the rules. With none, it is flawless. */
export interface GeometryHabits {
  /** A skipped transform moves nothing. A skipped definition leaves its point on the first parent. */
  skips?(instruction: Instruction): boolean;
  leavesDependents?: boolean;
  /** What the player writes down for a position that it has worked out. */
  notes?(position: Vec): Vec;
  /** Told of each definition that is worked out, with its parents' positions. */
  observer?(definition: Definition, parents: Vec[]): void;
}

export interface Played {
  ask: Ask;
  /** Where the points that the query names stand. */
  positions: Vec[];
  /** For a choice, each option and its distance, the winner first. */
  options: { name: string; distance: number }[];
  /** A tie between options is undefined. */
  answer: Vec | number | string | undefined;
}

const ORIGIN: Vec = [0, 0, 0];

function answered(ask: Ask, positions: Vec[]): Played {
  const [first = ORIGIN, second = ORIGIN] = positions;
  if (ask.type === 'position') return { ask, positions, options: [], answer: first };
  if (ask.type === 'distance') return { ask, positions, options: [], answer: between(first, second) };
  const closer = ask.type === 'closer';
  const options = ask.names
    .map((name, at) => ({ name, distance: between(positions[at] as Vec, closer ? first : ORIGIN) }))
    .slice(closer ? 1 : 0)
    .sort((a, b) => (a.distance - b.distance) * (closer ? 1 : -1));
  return {
    ask,
    positions,
    options,
    answer: options[0]?.distance === options[1]?.distance ? undefined : options[0]?.name,
  };
}

/** Follows the instructions from top to bottom, and answers each query where it stands. */
export function playGeometry(instructions: readonly Instruction[], habits: GeometryHabits = {}): Played[] {
  const notes = new Map<string, Vec>();
  const following = new Set<Definition>();
  const skipped = new Set<Instruction>();
  const where = (name: string): Vec => notes.get(name) ?? ORIGIN;
  const note = (name: string, position: Vec): void => {
    notes.set(name, habits.notes?.(position) ?? position);
  };
  const workOut = (definition: Definition): void => {
    const parents = definition.parents.map(where);
    habits.observer?.(definition, parents);
    note(definition.name, skipped.has(definition) ? (parents[0] as Vec) : definition.locate(parents));
  };

  const played: Played[] = [];
  for (const instruction of instructions) {
    if (instruction.does === 'ask') {
      played.push(answered(instruction, instruction.names.map(where)));
      continue;
    }
    if (habits.skips?.(instruction)) skipped.add(instruction);
    if (instruction.does === 'define') {
      following.add(instruction);
      workOut(instruction);
    } else if (!skipped.has(instruction)) {
      for (const name of instruction.names) note(name, instruction.move(where(name)));
      for (const definition of following) {
        if (instruction.names.includes(definition.name)) following.delete(definition);
        else if (!habits.leavesDependents) workOut(definition);
      }
    }
  }
  return played;
}
