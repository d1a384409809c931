// For each geometry axis, builds a sample's core: the chain and queries that its levels share, and what each load adds.
import { integer, range } from '../../core/random.js';
import { ask, TARGETS } from './ask.js';
import type { Background } from './background.js';
import { type Link, startChain } from './chain.js';
import { guaranteeError } from './guarantee-error.js';
import { noiseAround } from './noise.js';
import type { Point } from './points.js';
import type { Query } from './queries.js';
import { startShifts } from './shifts.js';
import type { Statement } from './space.js';
import type { GeometryAxis } from './tasks.js';

/** One level of a sample, before its keys and wording. */
export interface Draft {
  statements: readonly Statement[];
  chain: readonly Point[];
  queries: readonly Query[];
}

/** Gives a sample's draft at any load. A level comes out the same whichever other levels were asked for. */
export type Core = (load: number) => Draft;

const SELECTIVE_DEPTH = 5;
const SHIFTING_DEPTH = 6;
const SHIFTING_NOISE = 6;
/** A chain is redrawn unless it can take this many transforms, whichever level was asked for. */
const ASSURED_TRANSFORMS = 6;
const CHAIN_TRIES = 400;

interface Effort {
  draws: number;
  /** A transform of any type will do, once the planned type has failed for a while. */
  anyType: boolean;
}

/**
 * How hard to search for the next transform. A candidate chain is given up quickly, since another can be drawn. Once a
 * chain is accepted its light levels are fixed, so the search must go on.
 */
const ON_TRIAL: Effort = { draws: 300, anyType: false };
const COMMITTED: Effort = { draws: 20_000, anyType: true };

const pointsOf = (links: readonly Link[]): Point[] => links.map(({ point }) => point);

/** The fair chains of a fixed depth that a bounded search finds, each with its queries. */
function* fixedChains(background: Background, depth: number): Generator<{ links: Link[]; queries: Query[] }> {
  const random = background.stream('chain');
  for (let tries = 0; tries < CHAIN_TRIES; tries++) {
    const { links, grow } = startChain(background, random);
    const featuredAt = integer(random, depth - TARGETS, depth - 1);
    while (links.length < depth) {
      if (!grow(() => true, links.length === featuredAt ? background.featured : undefined)) break;
    }
    const queries = links.length === depth && ask(background, links);
    if (queries) yield { links, queries };
  }
}

function selective(background: Background): Core {
  for (const { links, queries } of fixedChains(background, SELECTIVE_DEPTH)) {
    const chain = pointsOf(links);
    const withNoise = noiseAround(background, background.stream('noise'), links);
    return (load) => ({
      statements: withNoise(load),
      chain,
      queries,
    });
  }
  throw guaranteeError('1, "Derivable"', background, `depth ${SELECTIVE_DEPTH}`);
}

/**
 * Whether every query type could be asked about the chain's newest point. This is checked as each point is drawn,
 * because it cannot be redrawn once later points depend on it. The first `TARGETS` points are checked together.
 */
function isAskable(background: Background, links: readonly Link[]): boolean {
  const onlyPositions = background.queries.every((type) => type === 'position');
  if (onlyPositions || links.length < TARGETS) return true;
  const stepsBack = links.length === TARGETS ? range(TARGETS) : [0];
  return stepsBack.every(
    (steps) =>
      ask(
        background,
        links,
        background.queries.map(() => steps),
      ) !== undefined,
  );
}

/** A chain of the first `TARGETS` points. No level is shorter than that, so a bad start can safely be redrawn. */
function askableStart(
  background: Background,
  askable: (links: readonly Link[]) => boolean,
): ReturnType<typeof startChain> {
  const random = background.stream('chain');
  let chain = startChain(background, random);
  for (let tries = 0; tries < CHAIN_TRIES && chain.links.length < TARGETS; tries++) {
    if (!chain.grow(askable)) chain = startChain(background, random);
  }
  return chain;
}

function sustained(background: Background): Core {
  const askable = (links: readonly Link[]): boolean => isAskable(background, links);
  const chain = askableStart(background, askable);
  return (depth) => {
    while (chain.links.length < depth) {
      if (!chain.grow(askable)) throw guaranteeError('1, "Derivable"', background, `depth ${chain.links.length + 1}`);
    }
    const links = chain.links.slice(0, depth);
    return {
      statements: noiseAround(background, background.stream('noise', depth), links)(Math.ceil(depth / 2)),
      chain: pointsOf(links),
      queries: ask(background, links) as Query[],
    };
  };
}

function shifting(background: Background): Core {
  const random = background.stream('transforms');
  const failure = (count: number): Error =>
    guaranteeError('4, "Every transform matters"', background, `${count} transforms`);
  for (const { links, queries } of fixedChains(background, SHIFTING_DEPTH)) {
    const chain = pointsOf(links);
    const points = noiseAround(background, random, links)(SHIFTING_NOISE);
    const { levels, grow } = startShifts(background, random, points, chain, queries);
    /** Adds transforms until there is a level with that many. False if one more cannot be found. */
    const growTo = (count: number, { draws, anyType }: Effort): boolean => {
      while (levels.length <= count) if (!grow(draws, anyType)) return false;
      return true;
    };
    if (!growTo(ASSURED_TRANSFORMS, ON_TRIAL)) continue;
    return (load) => {
      if (!growTo(load, COMMITTED)) throw failure(levels.length);
      return { statements: levels[load] as readonly Statement[], chain, queries };
    };
  }
  throw failure(ASSURED_TRANSFORMS);
}

export const CORES: Record<GeometryAxis, (background: Background) => Core> = { selective, sustained, shifting };
