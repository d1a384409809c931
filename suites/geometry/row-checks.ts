// The geometry guarantees that can be checked on one row alone. measures.ts lists them.
import type { Ledger } from '../../core/ledger.js';
import type { Row } from '../../core/row.js';
import type { GeometryKey } from '../../generators/geometry/scenario.js';
import { type GeometryHabits, type Played, playGeometry } from '../../providers/baseline/geometry-player.js';
import { type Definition, type Instruction, readInstructions } from '../../providers/baseline/geometry-reader.js';
import { between, size, type Vec } from '../../providers/baseline/vectors.js';
import { MEASURES } from './measures.js';

/** A geometry row as the baselines' reader sees it. Nothing here comes from the generator. */
export interface ReadRow {
  row: Row<GeometryKey>;
  lines: string[];
  instructions: Instruction[];
  /** The definitions that the queries depend on, and the others. */
  chain: Definition[];
  noise: Definition[];
  played: Played[];
}

export function readGeometryRow(row: Row<GeometryKey>): ReadRow {
  const instructions = readInstructions(row.vars.prompt);
  const definitions = instructions.filter((each) => each.does === 'define');
  const needed = new Set(instructions.flatMap((each) => (each.does === 'ask' ? each.names : [])));
  for (const { name, parents } of definitions.toReversed()) {
    if (needed.has(name)) for (const parent of parents) needed.add(parent);
  }
  return {
    row,
    lines: row.vars.prompt.split('\n'),
    instructions,
    chain: definitions.filter(({ name }) => needed.has(name)),
    noise: definitions.filter(({ name }) => !needed.has(name)),
    played: playGeometry(instructions),
  };
}

/** How far apart two answers are. Different labels count as infinitely far. */
function gap(a: Played['answer'], b: Played['answer']): number {
  if (typeof a === 'object' && typeof b === 'object') return between(a, b);
  if (typeof a === 'number' && typeof b === 'number') return Math.abs(a - b);
  return a === b ? 0 : Number.POSITIVE_INFINITY;
}

const gaps = (played: readonly Played[], others: readonly Played[]): number[] =>
  played.map(({ answer }, at) => gap(answer, others[at]?.answer));
const withoutNoise = ({ instructions, noise }: ReadRow): Instruction[] => {
  const dropped = new Set<Instruction>(noise);
  return instructions.filter((each) => !dropped.has(each));
};
const toTwoDecimals = (position: Vec): Vec =>
  position.map((value) => (Math.sign(value) * Math.round(Math.abs(value) * 100 + 1e-6)) / 100);

function checkDerivable({ row, instructions, played }: ReadRow, ledger: Ledger): void {
  const { id } = row.metadata;
  const keys = row.assert[0].config.queries;
  const observer: GeometryHabits['observer'] = ({ type, line }, [, a = [], b = []]) => {
    if (type === 'projection') ledger.record(MEASURES.lineLength, between(a, b), id, `line ${line}`);
  };
  playGeometry(instructions, { observer });
  const rounded = playGeometry(instructions, { notes: toTwoDecimals });
  for (let at = 0; at < Math.max(keys.length, played.length); at++) {
    const { key, id: query } = keys[at] ?? {};
    ledger.record(MEASURES.keyError, gap(played[at]?.answer, key), id, query);
    const bound = typeof key === 'number' ? 0.01 * Math.max(1, key) : 0.5;
    ledger.record(MEASURES.roundingError, gap(rounded[at]?.answer, played[at]?.answer) / bound, id, query);
    const [first, second] = played[at]?.options.map(({ distance }) => distance) ?? [];
    if (first !== undefined && second !== undefined) {
      ledger.record(MEASURES.choiceMargin, Math.abs(first - second) / Math.max(first, second), id, query);
    }
  }
}

function checkLoad({ row, lines, instructions, chain, noise }: ReadRow, ledger: Ledger): void {
  const { id, axis } = row.metadata;
  const load = Number(row.metadata.load);
  const read = new Set(instructions.map(({ line }) => line));
  const unread = lines.filter((_, at) => at >= (instructions[0]?.line ?? 0) && !read.has(at + 1));
  const filler = unread.filter((line) => !/\d|Point/.test(line)).length;
  const defined = new Set(['O']);
  const misnamed = instructions.filter((each) => {
    const used = each.does === 'define' ? each.parents : each.names;
    const sound = used.every((name) => defined.has(name)) && !(each.does === 'define' && defined.has(each.name));
    if (each.does === 'define') defined.add(each.name);
    return !sound;
  });
  const negativeZeros = lines.filter((line) => /-0(\.0+)?(?![.\d])/.test(line)).length;
  ledger.record(MEASURES.malformed, unread.length - filler + misnamed.length + negativeZeros, id);

  const stated = { selective: [5, load, 0], sustained: [load, Math.ceil(load / 2), 0], shifting: [6, 6, load] }[
    axis as 'selective'
  ];
  const found = [chain.length, noise.length + filler, instructions.filter(({ does }) => does === 'move').length];
  const off = found.reduce((total, count, at) => total + Math.abs(count - (stated[at] as number)), 0);
  ledger.record(
    MEASURES.miscounted,
    off,
    id,
    `chain, noise and transforms are ${found.join(', ')}, and should be ${stated.join(', ')}`,
  );
}

function checkChain(read: ReadRow, ledger: Ledger): void {
  const { row, chain, played } = read;
  const core = withoutNoise(read);
  const noiseNames = new Set(read.noise.map(({ name }) => name));
  const listsNoise = core.some((each) => each.does === 'move' && each.names.some((name) => noiseNames.has(name)));
  const changed = gaps(played, playGeometry(core)).filter((change) => change !== 0).length;
  ledger.record(MEASURES.noiseEffect, changed + Number(listsNoise), row.metadata.id);

  const probe: Instruction[] = [
    ...core,
    { does: 'ask', line: 0, type: 'position', id: '', names: [chain.at(-1)?.name ?? ''] },
  ];
  const deepest = (left?: Definition): Played['answer'] =>
    playGeometry(probe, { skips: (each) => each === left }).at(-1)?.answer;
  const whole = deepest();
  ledger.record(
    MEASURES.neededSteps,
    chain.filter((step) => gap(deepest(step), whole) >= 0.5).length / chain.length,
    row.metadata.id,
  );
}

function checkTransforms(read: ReadRow, ledger: Ledger): void {
  const { row, played } = read;
  const { id } = row.metadata;
  const core = withoutNoise(read);
  const moves = core.filter(({ does }) => does === 'move');
  if (moves.length === 0) return;
  const onlyChoices = played.every(({ options }) => options.length > 0);
  for (const move of moves) {
    const without = playGeometry(core, { skips: (each) => each === move });
    const effects = onlyChoices
      ? played.flatMap(({ positions }, at) =>
          positions.map((position, point) => gap(position, without[at]?.positions[point])),
        )
      : gaps(played, without);
    ledger.record(MEASURES.oneSkipped, Math.max(...effects), id, `line ${move.line}`);
  }
  ledger.record(
    MEASURES.allSkipped,
    Math.min(...gaps(played, playGeometry(core, { skips: ({ does }) => does === 'move' }))),
    id,
  );
  ledger.record(MEASURES.leftBehind, Math.max(...gaps(played, playGeometry(core, { leavesDependents: true }))), id);
}

function checkTargets({ row, played }: ReadRow, ledger: Ledger): void {
  const { id } = row.metadata;
  const asked = played.filter(({ ask }) => ask.type === 'position').flatMap(({ positions }) => positions);
  for (const group of [
    asked,
    ...played.filter(({ ask }) => ask.type !== 'position').map(({ positions }) => positions),
  ]) {
    for (const [at, position] of group.entries()) {
      ledger.record(MEASURES.fromOrigin, size(position), id);
      for (const other of group.slice(0, at)) ledger.record(MEASURES.betweenTargets, between(position, other), id);
    }
  }
}

/** The guarantees that one row can break by itself. */
export function checkGeometryRow(read: ReadRow, ledger: Ledger): void {
  for (const check of [checkDerivable, checkLoad, checkChain, checkTransforms, checkTargets]) check(read, ledger);
}
