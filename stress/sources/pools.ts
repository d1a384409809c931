// A pool is a set of distractors. Each test draws from it in a different seeded order.
import { resolve } from 'node:path';
import { digest } from '../../core/identity.js';
import { InputError } from '../../core/input-error.js';
import { integer, range, stream } from '../../core/random.js';
import { plural } from '../../core/text.js';
import { inventNews } from '../../generators/distraction/invented-news.js';
import { fillerText } from '../../generators/filler.js';
import { CHUNK_LENGTH, type Distractor, distractorsOf, type PoolDocument } from './distractors.js';
import { readPool } from './pool-files.js';
import type { FieldOptions } from './pool-records.js';

/** A pool's distractors in one test's order, for one draw. */
export type Pool = (test: string, draw: number) => Iterable<Distractor>;

export interface PoolOptions extends FieldOptions {
  /** A file or a folder, or `filler`. Without it, the pool is invented news. */
  with: string | undefined;
  seed: string;
  /** In ascending order. */
  loads: readonly number[];
  /** The loads count whole items, and not tokens. */
  countsItems: boolean;
}

/** Where loads count documents, how long those should be, in characters. They are then as long as the tests' own. */
export interface DocumentLengths {
  usual: number;
  longest: number;
}

/**
 * The order comes from consistent hashing. The distractors stand on a ring by the hash of their text, and a test starts
 * at the hash of its identity. So when a document is added to the pool or taken out, the rest keep their order, and most
 * rows stay as they were. `make` is called on first use.
 */
export function poolOf(make: () => Distractor[], seed: string): Pool {
  let distractors: Distractor[] | undefined;
  const rings = new Map<number, { distractor: Distractor; hash: string }[]>();
  return function* deal(test, draw) {
    distractors ??= make();
    const ring =
      rings.get(draw) ??
      distractors
        .map((distractor) => ({ distractor, hash: digest([seed, draw, distractor.text.normalize('NFC')]) }))
        .sort((a, b) => (a.hash < b.hash ? -1 : 1));
    rings.set(draw, ring);
    const start = digest([seed, draw, test]);
    const first = Math.max(
      0,
      ring.findIndex(({ hash }) => hash >= start),
    );
    for (let step = 0; step < ring.length; step++)
      yield (ring[(first + step) % ring.length] as { distractor: Distractor }).distractor;
  };
}

/** Invented text comes in batches, each a separate pool, so that adding a heavier load changes no lighter row. */
const BATCH = 500;
const TOKENS_A_BATCH = 15_000;
/** This many times the heaviest load is made available, since the leak check may rule out most of a batch. */
const SPARE = 4;

/** How the id of an invented article starts. */
export const INVENTED_NEWS = 'invented news';

/** An invented text is at least this long. */
const SHORTEST_INVENTED = 100;

function inventedPools(
  kind: 'news' | 'filler',
  { seed, loads, countsItems }: PoolOptions,
  lengths?: DocumentLengths,
): Pool[] {
  const documents = (batch: number): PoolDocument[] => {
    const random = stream(seed, 'stress', kind, batch);
    const paragraph = (): string =>
      range(4)
        .map(() => fillerText(random, integer(random, 30, 90)))
        .join(' ');
    const texts: Omit<PoolDocument, 'id'>[] =
      kind === 'news'
        ? inventNews(random, BATCH).map(({ title, description }) => ({ title, text: `${title}\n${description}` }))
        : range(BATCH).map(() => ({ text: paragraph() }));
    const made: PoolDocument[] = [];
    for (const [at, { title, text }] of texts.entries()) {
      const last = made.at(-1);
      if (last && lengths && last.text.length + text.length / 2 < lengths.usual) last.text += `\n${text}`;
      else made.push({ id: `${kind === 'news' ? INVENTED_NEWS : kind}#${batch * BATCH + at + 1}`, title, text });
    }
    return made;
  };
  const heaviest = loads.at(-1) as number;
  const batches = countsItems
    ? (heaviest * Math.max(1, (lengths?.usual ?? 0) / SHORTEST_INVENTED)) / BATCH
    : heaviest / TOKENS_A_BATCH;
  return range(SPARE * Math.ceil(batches)).map((batch) =>
    poolOf(() => distractorsOf(documents(batch), Number.POSITIVE_INFINITY), seed),
  );
}

/** The length at which a pool's documents are split. */
export const chunkLength = (lengths: DocumentLengths | undefined): number =>
  Math.max(CHUNK_LENGTH, lengths?.longest ?? 0);

function requireEnough(path: string, distractors: readonly Distractor[], { loads, countsItems }: PoolOptions): void {
  const needed = loads.at(-1) as number;
  let held = 0;
  for (const distractor of distractors)
    if (held < needed) held += countsItems ? (distractor.exchanges?.length ?? 1) : distractor.tokens;
  if (held >= needed) return;
  const size = countsItems
    ? plural(held, distractors[0]?.exchanges ? 'exchange' : 'distinct document')
    : `about ${plural(held, 'token')} of distinct text`;
  throw new InputError(
    `${path} holds ${size}, and the heaviest load is ${needed.toLocaleString('en')}. Add documents, or lower the loads.`,
  );
}

/** The pools that a run's tests share. Each is made once, when a test first needs it. */
export interface CommonPools {
  /** Invented text, which is about none of the user's subjects. In the order that the pools are used up. */
  invented(kind: 'news' | 'filler'): Pool[];
  inFiles(path: string): Pool;
}

export function commonPools(
  options: PoolOptions,
  folder: string,
  note: (sentence: string) => void,
  lengths?: DocumentLengths,
): CommonPools {
  const invented = { news: inventedPools('news', options, lengths), filler: inventedPools('filler', options, lengths) };
  const byPath = new Map<string, Pool>();
  const inFiles = (path: string): Pool => {
    if (!byPath.has(path)) {
      const read = readPool(resolve(folder, path), options);
      const distractors = distractorsOf(read.documents, chunkLength(lengths));
      requireEnough(path, distractors, options);
      for (const sentence of read.notes) note(sentence);
      byPath.set(
        path,
        poolOf(() => distractors, options.seed),
      );
    }
    return byPath.get(path) as Pool;
  };
  return { invented: (kind) => invented[kind], inFiles };
}

/** A `with` option as it was written, as a path or `filler`. */
export const poolName = (written: string): string =>
  written
    .trim()
    .replace(/^file:\/\//, '')
    .replace(/^filler$/i, 'filler');
