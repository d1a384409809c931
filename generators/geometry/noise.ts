// Adds noise points, the distractors that no query depends on, so that they look just like the chain's points.
import { integer, pick, type Random, range } from '../../core/random.js';
import { TARGETS } from './ask.js';
import type { Background } from './background.js';
import { apart } from './float.js';
import { guaranteeError } from './guarantee-error.js';
import { MARGINS } from './margins.js';
import { type Point, type PointType, parentCount } from './points.js';
import { drawStep, type Step } from './step.js';

/** A point with its place in the text, from 0 to 1. */
interface Placed {
  step: Step;
  time: number;
}

const TYPE_TRIES = 100;
const DRAWS_PER_TYPE = 12;

/**
 * Gives each chain point its place in the text. The inner points (all but the first and the targets) are spread over
 * the whole text, as the noise is, and the targets follow them. If they were spread together with the targets, the
 * inner points would tend to come early, which would give them away.
 */
function placeChain(random: Random, chain: readonly Step[]): Placed[] {
  const sortedFrom = (start: number, count: number): number[] =>
    range(count)
      .map(() => start + random() * (1 - start))
      .sort((a, b) => a - b);
  const inner = sortedFrom(0, Math.max(0, chain.length - 1 - TARGETS));
  const times = [-1, ...inner, ...sortedFrom(inner.at(-1) ?? 0, chain.length - 1 - inner.length)];
  return chain.map((step, index) => ({ step, time: times[index] as number }));
}

/** How many of the points, which are in text order, come before `time`. */
function countBefore(points: readonly Placed[], time: number): number {
  let low = 0;
  let high = points.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((points[middle] as Placed).time < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Draws a noise point's type with about the frequency that the type has among the chain's inner points. */
function drawType(background: Background, random: Random, inner: readonly Step[]): PointType {
  const copied = inner[integer(random, 0, inner.length + 2)];
  if (copied) return copied.point.type;
  const parents = inner.length === 0 ? 3 : integer(random, 2, inner.length + 1);
  return pick(
    random,
    background.palette.filter((type) => parentCount(type) <= parents),
  );
}

/**
 * Returns a function that gives the chain plus `count` noise points, in text order. A higher count keeps the noise of a
 * lower one.
 */
export function noiseAround(
  background: Background,
  random: Random,
  chain: readonly Step[],
): (count: number) => Point[] {
  const placedChain = placeChain(random, chain);
  const inner = chain.slice(1, -TARGETS);
  const targets = chain.slice(-TARGETS);
  const noise: Placed[] = [];

  const drawAt = (name: string, time: number): Step => {
    const chainBefore = countBefore(placedChain, time);
    const noiseBefore = countBefore(noise, time);
    for (let tries = 0; tries < TYPE_TRIES; tries++) {
      const type = drawType(background, random, inner);
      for (let draws = 0; draws < DRAWS_PER_TYPE; draws++) {
        // The first noise point hangs off the chain, and the second off the first where it can.
        const offChain = noiseBefore === 0 || (noise.length > 1 && random() < background.bushiness) || tries > 1;
        const [points, before] = offChain ? [placedChain, chainBefore] : [noise, noiseBefore];
        const anchor = points[integer(random, Math.max(0, before - 4), before - 1)] as Placed;
        const step = drawStep(background, random, anchor.step, name, type);
        if (step && targets.every(({ position }) => apart(position, step.position) >= MARGINS.betweenPoints))
          return step;
      }
    }
    throw guaranteeError('3, "Noise is noise, and the chain is needed"', background, `noise point ${noise.length + 1}`);
  };

  const inDrawOrder: Placed[] = [];
  return (count) => {
    while (noise.length < count) {
      const time = random();
      const placed = { step: drawAt(background.names.at(-1 - noise.length) as string, time), time };
      noise.splice(countBefore(noise, time), 0, placed);
      inDrawOrder.push(placed);
    }
    return [...placedChain, ...inDrawOrder.slice(0, count)]
      .sort((a, b) => a.time - b.time)
      .map(({ step }) => step.point);
  };
}
