// Where added text comes from, and which of it a test gets.
import { resolve } from 'node:path';
import { sum } from '../core/groups.js';
import { digest } from '../core/identity.js';
import { InputError } from '../core/input-error.js';
import { integer, range, stream } from '../core/random.js';
import { inventNews } from '../generators/distraction/invented-news.js';
import { fillerText } from '../generators/filler.js';
import type { Audience } from './audience.js';
import { type Distractor, distractorsOf } from './distractors.js';
import type { Settings, StressAxis } from './options.js';
import { readPool } from './pool-files.js';

export interface Pool {
  kind: 'tests' | 'news' | 'filler' | 'files';
  /** Its distractors in one test's order. That order changes little when a distractor comes or goes. */
  deal(identity: string, draw: number): Iterable<Distractor>;
}

function poolOf(kind: Pool['kind'], make: () => Distractor[], seed: string): Pool {
  let distractors: Distractor[] | undefined;
  const rings = new Map<number, { distractor: Distractor; hash: string }[]>();
  function* deal(identity: string, draw: number): Iterable<Distractor> {
    distractors ??= make();
    const ring =
      rings.get(draw) ??
      distractors
        .map((distractor) => ({ distractor, hash: digest([seed, draw, distractor.text]) }))
        .sort((a, b) => (a.hash < b.hash ? -1 : 1));
    rings.set(draw, ring);
    const from = digest([seed, draw, identity]);
    const first = Math.max(
      0,
      ring.findIndex(({ hash }) => hash >= from),
    );
    for (let step = 0; step < ring.length; step++)
      yield (ring[(first + step) % ring.length] as { distractor: Distractor }).distractor;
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
  return range(batches).map((batch) => poolOf(kind, () => distractorsOf(documents(batch)), seed));
}

function filePool(path: string, settings: Settings, folder: string): Pool {
  const distractors = distractorsOf(readPool(resolve(folder, path), settings.var));
  const [held, needed] = [sum(distractors, ({ tokens }) => tokens), settings.loads.at(-1) as number];
  if (held < needed)
    throw new InputError(
      `${path} holds about ${held.toLocaleString('en')} tokens of distinct text, and the heaviest load is ${needed.toLocaleString('en')}. Add documents, or lower the loads.`,
    );
  return poolOf('files', () => distractors, settings.seed);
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
      const pools = byAudience.get(audience.join()) ?? [poolOf('tests', () => distractorsOf(lent()), seed), ...common];
      byAudience.set(audience.join(), pools);
      return pools;
    };
  };
}

/** Two, so that a document can stand between them. */
const FEWEST_DISTRACTORS = 2;

export interface Wanted {
  identity: string;
  draw: number;
  load: number;
  leaksAnswer(distractor: Distractor): boolean;
  /** The tokens that a distractor adds. */
  sizeOf(distractor: Distractor): number;
}

/** The distractors that come nearest to a load, and the last pool that it took. Nothing if the pools run out. */
export function choose(
  pools: readonly Pool[],
  wanted: Wanted,
): { distractors: Distractor[]; from: Pool['kind'] } | undefined {
  const { identity, draw, load, leaksAnswer, sizeOf } = wanted;
  const distractors: Distractor[] = [];
  let [tokens, from] = [0, (pools[0] as Pool).kind];
  for (const pool of pools) {
    for (const distractor of pool.deal(identity, draw)) {
      if (leaksAnswer(distractor)) continue;
      if (distractors.length >= FEWEST_DISTRACTORS && tokens + sizeOf(distractor) / 2 > load)
        return { distractors, from };
      distractors.push(distractor);
      [tokens, from] = [tokens + sizeOf(distractor), pool.kind];
    }
  }
  return distractors.length >= FEWEST_DISTRACTORS && tokens >= load ? { distractors, from } : undefined;
}
