// A test that is repeated as rows come in, at planned looks.
//
// Each look is another chance of a false alarm: five tests at 5% raise one in 13% of runs. Pocock's (1977) remedy holds
// every look to the same stricter level. The looks share their early rows, so that level is milder than Bonferroni's. It
// is found by the numerical integration of Armitage, McPherson and Rowe (1969), which follows the distribution of the
// running sum of the evidence over the runs that have not yet stopped.
import { sum } from '../core/groups.js';
import { range } from '../core/random.js';
import { normalTail, tQuantile } from './student.js';

/** The evidence at each planned look, ascending, in any unit, such as rows. Only the ratios matter. */
export type Looks = readonly number[];

/** An even number, as Simpson's rule needs. */
const STEPS = 80;
/** No run is this many standard errors below its mean. */
const FLOOR = -6;
/** Below this, the integral's own error would show, and Bonferroni's bound is nearly exact. */
const TINY = 1e-4;

const normalDensity = (x: number, variance: number): number =>
  Math.exp(-(x * x) / (2 * variance)) / Math.sqrt(2 * Math.PI * variance);

const simpsonWeight = (step: number): number => (step === 0 || step === STEPS ? 1 : step % 2 ? 4 : 2) / 3;

/** With no true effect, the chance that the z statistic is above `z` at one look or more. */
function chanceOfCrossing(z: number, looks: Looks): number {
  let running = [{ total: 0, chance: 1 }];
  for (const [at, look] of looks.entries()) {
    const [before, added] = [running, look - (looks[at - 1] ?? 0)];
    const width = ((z - FLOOR) * Math.sqrt(look)) / STEPS;
    running = range(STEPS + 1).map((step) => {
      const total = FLOOR * Math.sqrt(look) + step * width;
      const density = sum(before, (run) => run.chance * normalDensity(total - run.total, added));
      return { total, chance: simpsonWeight(step) * width * density };
    });
  }
  return 1 - sum(running, ({ chance }) => chance);
}

/**
 * Jennison and Turnbull's repeated p-value: the chance that any look shows what this one does, given this look's own
 * one-sided `p`. It can be set against the usual level, whenever the run stopped.
 */
export function repeatedP(p: number, looks: Looks): number {
  if (looks.length < 2) return p;
  if (p < TINY) return looks.length * p;
  return p >= 0.5 ? 1 : chanceOfCrossing(tQuantile(1 - p, 1e6), looks);
}

const bounds = new Map<string, number>();

/** The z that one look must pass, for a one-sided error of `level` over all of them. */
export function criticalZ(level: number, looks: Looks): number {
  const key = `${level} ${looks}`;
  if (!bounds.has(key)) {
    let [low, high] = [0, 5];
    while (high - low > 1e-5) {
      const middle = (low + high) / 2;
      if (chanceOfCrossing(middle, looks) > level) low = middle;
      else high = middle;
    }
    bounds.set(key, high);
  }
  return bounds.get(key) as number;
}

/** The level at which each look is tested, for a one-sided error of `level` over all of them. */
export const levelAtEachLook = (level: number, looks: Looks): number =>
  looks.length < 2 ? level : normalTail(criticalZ(level, looks));
