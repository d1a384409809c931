// Grows the chain: the points that the answers depend on, each defined from the one before. A step is accepted only if
// it is fair: leaving out any earlier step must change its position, and rounding must barely move it.
import { pick, type Random } from '../../core/random.js';
import type { Vector } from './algebra.js';
import type { Background } from './background.js';
import { apart, float, ROUNDING, ZERO } from './float.js';
import { MARGINS } from './margins.js';
import { type PointType, parentCount } from './points.js';
import { drawStep, type Node, placeAfter, START, type Step, WINDOW } from './step.js';

export interface Link extends Step {
  /** The point's position according to each solver in `ROUNDING`, which round to two decimals. */
  rounded: readonly Vector[];
}

/** A chain that grows one point at a time. Every prefix of it is a fair chain too. */
export interface Chain {
  links: Link[];
  /** Adds a point, of the given type if there is one. Returns false if no attempt gave a fair step. */
  grow(accept: (links: readonly Link[]) => boolean, type?: PointType): boolean;
}

/** The last few positions according to one solver (exact, rounding or step-skipping), the latest first. */
type Recent = readonly Vector[];

const TYPE_TRIES = 200;
const PATIENT_TRIES = 20;
const DRAWS_PER_TYPE = 6;

const advanced = (recent: Recent, position: Vector): Recent => [position, ...recent.slice(0, WINDOW - 1)];

/**
 * Whether the error from a skipped step has become one constant offset across the recent points. Every later point then
 * inherits that offset, so the skip needs no more checking, which keeps the chain's growth linear in time.
 */
function settled(recent: Recent, truth: Recent): boolean {
  const shift = float.subtract(recent[0] as Vector, truth[0] as Vector);
  return recent.every((position, at) => apart(position, float.add(truth[at] as Vector, shift)) < 1e-9);
}

export function startChain(background: Background, random: Random): Chain {
  const links: Link[] = [];
  let truth: Recent = [ZERO];
  let rounding: Recent[] = ROUNDING.map(() => truth);
  let omissions: Recent[] = [];

  const tryStep = (step: Step, accept: (links: readonly Link[]) => boolean, slack: number): boolean => {
    const omitted = omissions.map((recent) => placeAfter(step, recent));
    if (omitted.some((position) => apart(position, step.position) < MARGINS.stepEffect)) return false;
    const rounded = ROUNDING.map((algebra, at) => algebra.settle(placeAfter(step, rounding[at] as Recent)));
    const drifts = (position: Vector, at: number): boolean => {
      const before = apart(rounding[at]?.[0] as Vector, truth[0] as Vector);
      return apart(position, step.position) > Math.min(MARGINS.driftAtWorst, Math.max(MARGINS.drift, before) + slack);
    };
    if (rounded.some(drifts)) return false;
    links.push(Object.assign(step, { rounded }));
    if (!accept(links)) {
      links.pop();
      return false;
    }
    const withoutThis = advanced(truth, truth[0] as Vector);
    truth = advanced(truth, step.position);
    rounding = rounding.map((recent, at) => advanced(recent, rounded[at] as Vector));
    omissions = omissions
      .map((recent, at) => advanced(recent, omitted[at] as Vector))
      .filter((recent) => !settled(recent, truth));
    omissions.push(withoutThis);
    return true;
  };

  const grow: Chain['grow'] = (accept, required) => {
    const anchor: Node = links.at(-1) ?? START;
    const name = background.names[links.length] as string;
    const types = background.palette.filter((type) => parentCount(type) <= links.length + 1);
    for (let tries = 0; tries < (required ? 1 : TYPE_TRIES); tries++) {
      // Two rounding solvers that have drifted opposite ways can leave no step that suits both, so the limit is
      // relaxed.
      const slack = tries < PATIENT_TRIES ? 0 : 0.0001 * tries;
      const type = required ?? pick(random, types);
      for (let draws = 0; draws < DRAWS_PER_TYPE; draws++) {
        const step = drawStep(background, random, anchor, name, type);
        if (step && tryStep(step, accept, slack)) return true;
      }
    }
    return false;
  };

  return { links, grow };
}
