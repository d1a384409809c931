// A pool is a set of distractors. Each test draws from it in a different seeded order.
import { resolve } from 'node:path';
import { digest } from '../../core/identity.js';
import { InputError } from '../../core/input-error.js';
import { integer, range, stream } from '../../core/random.js';
import { inventNews } from '../../generators/distraction/invented-news.js';
import { fillerText } from '../../generators/filler.js';
import { type Distractor, distractorsOf, type PoolDocument } from './distractors.js';
import { readPool } from './pool-files.js';

/** A pool's distractors in one test's order, for one draw. */
export type Pool = (test: string, draw: number) => Iterable<Distractor>;

export interface PoolOptions {
  /** A file or a folder, or `filler`. Without it, the pool is invented news. */
  with: string | undefined;
  /** The var that holds a test's documents, which is a likely name for a record's text field. */
  var: string;
  seed: string;
  /** In ascending order. */
  loads: readonly number[];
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
        .map((distractor) => ({ distractor, hash: digest([seed, draw, distractor.text]) }))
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

function inventedPools(kind: 'news' | 'filler', { seed, loads }: PoolOptions): Pool[] {
  const documents = (batch: number): PoolDocument[] => {
    const random = stream(seed, 'stress', kind, batch);
    const paragraph = (): string =>
      range(4)
        .map(() => fillerText(random, integer(random, 30, 90)))
        .join(' ');
    const texts =
      kind === 'news'
        ? inventNews(random, BATCH).map(({ title, description }) => `${title}\n${description}`)
        : range(BATCH).map(paragraph);
    return texts.map((text, at) => ({
      id: `${kind === 'news' ? INVENTED_NEWS : kind}#${batch * BATCH + at + 1}`,
      text,
    }));
  };
  const batches = SPARE * Math.ceil((loads.at(-1) as number) / TOKENS_A_BATCH);
  return range(batches).map((batch) => poolOf(() => distractorsOf(documents(batch)), seed));
}

function filePool(path: string, options: PoolOptions, folder: string): Pool {
  const distractors = distractorsOf(readPool(resolve(folder, path), options.var));
  const needed = options.loads.at(-1) as number;
  let held = 0;
  for (const distractor of distractors) if (held < needed) held += distractor.tokens;
  if (held < needed)
    throw new InputError(
      `${path} holds about ${held.toLocaleString('en')} tokens of distinct text, and the heaviest load is ${needed.toLocaleString('en')}. Add documents, or lower the loads.`,
    );
  return poolOf(() => distractors, options.seed);
}

/** The pools that `--with` asks for, in the order that they are used up. */
export function commonPools(options: PoolOptions, folder: string): Pool[] {
  const { with: named } = options;
  return named === undefined || named === 'filler'
    ? inventedPools(named ?? 'news', options)
    : [filePool(named, options, folder)];
}
