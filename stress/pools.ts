// Where added text comes from, and which of it a test gets.
import { resolve } from 'node:path';
import { sum } from '../core/groups.js';
import { digest } from '../core/identity.js';
import { InputError } from '../core/input-error.js';
import { integer, range, stream } from '../core/random.js';
import { inventNews } from '../generators/distraction/invented-news.js';
import { fillerText } from '../generators/filler.js';
import type { Audience } from './audience.js';
import type { Settings, StressAxis } from './options.js';
import { type Piece, piecesOf } from './pieces.js';
import { readPool } from './pool-files.js';

export interface Pool {
  kind: 'tests' | 'news' | 'filler' | 'files';
  /** Its pieces in one test's order. That order changes little when a piece comes or goes. */
  deal(identity: string, draw: number): Iterable<Piece>;
}

function poolOf(kind: Pool['kind'], make: () => Piece[], seed: string): Pool {
  let pieces: Piece[] | undefined;
  const rings = new Map<number, { piece: Piece; hash: string }[]>();
  function* deal(identity: string, draw: number): Iterable<Piece> {
    pieces ??= make();
    const ring =
      rings.get(draw) ??
      pieces
        .map((piece) => ({ piece, hash: digest([seed, draw, piece.text]) }))
        .sort((a, b) => (a.hash < b.hash ? -1 : 1));
    rings.set(draw, ring);
    const from = digest([seed, draw, identity]);
    const first = Math.max(
      0,
      ring.findIndex(({ hash }) => hash >= from),
    );
    for (let step = 0; step < ring.length; step++) yield (ring[(first + step) % ring.length] as { piece: Piece }).piece;
  }
  return { kind, deal };
}

/** Made text comes in batches, each a pool, so that a heavier load changes nothing in a lighter one. */
const BATCH = 500;
const TOKENS_A_BATCH = 15_000;
/** Assertions may bar much of it. */
const SPARE = 4;

function madePools(kind: 'news' | 'filler', { seed, loads }: Settings): Pool[] {
  const documents = (batch: number): string[] => {
    const random = stream(seed, 'stress', kind, batch);
    if (kind === 'news') return inventNews(random, BATCH).map(({ title, description }) => `${title}\n${description}`);
    return range(BATCH).map(() =>
      range(4)
        .map(() => fillerText(random, integer(random, 30, 90)))
        .join(' '),
    );
  };
  const batches = SPARE * Math.ceil((loads.at(-1) as number) / TOKENS_A_BATCH);
  return range(batches).map((batch) => poolOf(kind, () => piecesOf(documents(batch)), seed));
}

function filePool(path: string, settings: Settings, folder: string): Pool {
  const pieces = piecesOf(readPool(resolve(folder, path), settings.var));
  const [held, needed] = [sum(pieces, ({ tokens }) => tokens), settings.loads.at(-1) as number];
  if (held < needed)
    throw new InputError(
      `${path} holds about ${held.toLocaleString('en')} tokens of distinct text, and the heaviest load is ${needed.toLocaleString('en')}. Add documents, or lower the loads.`,
    );
  return poolOf('files', () => pieces, settings.seed);
}

/** A test's own documents, and who is sent them. */
export interface Lender {
  documents: readonly string[];
  audience: Audience;
}

/** The pools of a test with some audience, in the order that they are used up. */
type Pools = (audience: Audience) => Pool[];

export function poolsFor(settings: Settings, folder: string): (axis: StressAxis, tests: readonly Lender[]) => Pools {
  const { with: named, seed } = settings;
  const common =
    named === undefined || named === 'filler'
      ? madePools(named ?? 'news', settings)
      : [filePool(named, settings, folder)];
  return (axis, tests) => {
    if (named !== undefined || axis !== 'documents') return () => common;
    const byAudience = new Map<string, Pool[]>();
    return (audience) => {
      // A document may be private to some providers, so it is lent only to a test that has no others.
      const lent = (): string[] =>
        tests.flatMap((lender) => (audience.every((each) => lender.audience.includes(each)) ? lender.documents : []));
      const pools = byAudience.get(audience.join()) ?? [poolOf('tests', () => piecesOf(lent()), seed), ...common];
      byAudience.set(audience.join(), pools);
      return pools;
    };
  };
}

/** Two, so that a document can stand between them. */
const FEWEST_PIECES = 2;

export interface Wanted {
  identity: string;
  draw: number;
  load: number;
  isBarred(piece: Piece): boolean;
  /** The tokens that a piece adds. */
  sizeOf(piece: Piece): number;
}

/** The pieces that come nearest to a load, and the last pool that it took. Nothing if the pools run out. */
export function choose(pools: readonly Pool[], wanted: Wanted): { pieces: Piece[]; from: Pool['kind'] } | undefined {
  const { identity, draw, load, isBarred, sizeOf } = wanted;
  const pieces: Piece[] = [];
  let [tokens, from] = [0, (pools[0] as Pool).kind];
  for (const pool of pools) {
    for (const piece of pool.deal(identity, draw)) {
      if (isBarred(piece)) continue;
      if (pieces.length >= FEWEST_PIECES && tokens + sizeOf(piece) / 2 > load) return { pieces, from };
      pieces.push(piece);
      [tokens, from] = [tokens + sizeOf(piece), pool.kind];
    }
  }
  return pieces.length >= FEWEST_PIECES && tokens >= load ? { pieces, from } : undefined;
}
