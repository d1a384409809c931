// Simulated models for the span benchmark. Each family's mean score falls through 0.5 where the load is the span.
import { mean } from '../../core/groups.js';
import { type Random, range } from '../../core/random.js';

export interface Family {
  /** The mean score, by the load's share of the span. It never rises. */
  mean(share: number): number;
  /** Draws one row's score around a mean. Without it, a row is wholly right or wholly wrong. */
  draw?(mean: number, random: Random): number;
}

const shareRight = (questions: number, chance: number, random: Random): number =>
  mean(range(questions), () => Number(random() < chance));

export const TUNED_ON: Record<string, Family> = {
  'independent slips': { mean: (share) => 0.5 ** share },
  'gentle fall': { mean: (share) => 1 / (1 + share ** 2) },
  'steep fall': { mean: (share) => 1 / (1 + share ** 4) },
  'fall from 0.9': { mean: (share) => 0.9 / (1 + 0.8 * share ** 3) },
  // It keeps a fixed amount in mind, and is right if the answer is within that.
  'fixed memory': { mean: (share) => Math.min(1, 0.5 / share) },
  cliff: { mean: (share) => (share < 1 ? 0.98 : 0.02) },
  'floor of 0.25': { mean: (share) => 0.25 + 0.75 / (1 + 2 * share ** 3) },
  'cliff to a floor': { mean: (share) => (share < 1 ? 0.98 : 0.25) },
  'three questions': {
    mean: (share) => 1 / (1 + share ** 2),
    draw: (chance, random) => shareRight(3, chance, random),
  },
};

/** Never tune the search on these. A family that has guided a change belongs in `TUNED_ON`. */
export const HELD_OUT: Record<string, Family> = {
  'straight line': { mean: (share) => Math.max(0, 1 - share / 2) },
  // Three tests in ten are hard, and fail at a fifth of the span.
  'uneven tests': { mean: (share) => 0.3 / (1 + (5 * share) ** 6) + 0.7 / (1 + 0.4 * share ** 6) },
  'cliff, then a tail': { mean: (share) => (share < 0.7 ? 0.97 : 0.5 / share ** 0.7) },
  'slide, then a cliff': { mean: (share) => (share < 1.5 ? Math.min(1, 0.5 - 0.25 * Math.log(share)) : 0) },
  ripples: { mean: (share) => 1 / (1 + share ** 2.5 * Math.exp(0.45 * Math.sin(5 * Math.log(share + 1e-9)))) },
  // Most rows earn partial credit on eight questions, but in one row of four they all stand or fall together.
  'noisy partial credit': {
    mean: (share) => 0.5 ** (share ** 1.5),
    draw: (chance, random) => shareRight(random() < 0.25 ? 1 : 8, chance, random),
  },
};
