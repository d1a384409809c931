// The drop in a pass rate between two loads, where each test is a stratum with a few calls at either load.
//
// The spread of so few calls cannot be measured: at load 0 a test often has one. So this uses the score test of
// Miettinen and Nurminen (1985), which takes the variance from the hypothesis instead. To ask whether the drop could
// be 0.2, it finds for each test the likeliest two pass rates that are 0.2 apart, and adds up their binomial variances.
import { groupBy, mean, sum } from '../core/groups.js';
import type { Difference } from './paired.js';
import { normalTail } from './student.js';

export interface Passes {
  passed: number;
  calls: number;
}

/** One test's calls at the two loads. */
export interface PassPair {
  light: Passes;
  heavy: Passes;
}

const Z_95 = 1.959964;
const HALVINGS = 40;

/** Where, between `low` and `high`, `isBelow` turns from true to false. */
function bisect(low: number, high: number, isBelow: (value: number) => boolean): number {
  const range = { low, high };
  for (let step = 0; step < HALVINGS; step++) {
    const middle = (range.low + range.high) / 2;
    range[isBelow(middle) ? 'low' : 'high'] = middle;
  }
  return (range.low + range.high) / 2;
}

/** The slope of the binomial log-likelihood at a pass rate. */
const slopeAt = ({ passed, calls }: Passes, rate: number): number =>
  (passed && passed / rate) - (calls - passed && (calls - passed) / (1 - rate));

/**
 * The variance of one test's `share × light − heavy`, at the maximum-likelihood pass rates for which that is `drop`.
 */
function varianceIf({ light, heavy }: PassPair, drop: number, share: number): number {
  const isTooLow = (rate: number): boolean => slopeAt(light, rate) + share * slopeAt(heavy, share * rate - drop) > 0;
  const lightRate = bisect(Math.max(0, drop / share), Math.min(1, (1 + drop) / share), isTooLow);
  const heavyRate = share * lightRate - drop;
  const calls = light.calls + heavy.calls;
  const binomial =
    (share ** 2 * lightRate * (1 - lightRate)) / light.calls + (heavyRate * (1 - heavyRate)) / heavy.calls;
  return (binomial * calls) / (calls - 1);
}

/** Each test counts equally. Rounded, so that a drop of exactly 0.1 is never over a limit of 0.1. */
export function dropIn(pairs: readonly PassPair[]): number {
  const drop = mean(pairs, ({ light, heavy }) => light.passed / light.calls - heavy.passed / heavy.calls);
  return Math.round(1e12 * drop) / 1e12;
}

/** The standard error of the observed drop, if the true drop is `drop`. */
export function standardErrorIf(pairs: readonly PassPair[], drop: number, share = 1): number {
  const alike = groupBy(pairs, ({ light, heavy }) => `${light.passed}/${light.calls} ${heavy.passed}/${heavy.calls}`);
  const variance = sum([...alike.values()], (same) => same.length * varianceIf(same[0] as PassPair, drop, share));
  return Math.sqrt(variance) / pairs.length;
}

/** The z statistic: how many standard errors the observed drop lies above `drop`. */
const zAbove = (pairs: readonly PassPair[], drop: number): number =>
  (dropIn(pairs) - drop) / Math.max(1e-9, standardErrorIf(pairs, drop));

/** The one-sided p-value for the null hypothesis that the true drop is `drop` or less. */
export const pDropAbove = (pairs: readonly PassPair[], drop: number): number => normalTail(zAbove(pairs, drop));

/** How far the heavy pass rate lies above `share` of the light one. */
export const marginOver = (pairs: readonly PassPair[], share: number): number =>
  mean(pairs, ({ light, heavy }) => heavy.passed / heavy.calls - (share * light.passed) / light.calls);

/** The z statistic of that margin, for the null hypothesis that the load keeps exactly that share. */
export const zOfMargin = (pairs: readonly PassPair[], share: number): number =>
  marginOver(pairs, share) / Math.max(1e-9, standardErrorIf(pairs, 0, share));

/** The drop, with a 95% confidence interval made by inverting the score test. */
export function passRateDrop(pairs: readonly PassPair[]): Difference {
  const difference = dropIn(pairs);
  return {
    difference,
    low: bisect(-1, difference, (drop) => zAbove(pairs, drop) > Z_95),
    high: bisect(difference, 1, (drop) => zAbove(pairs, drop) > -Z_95),
    rows: pairs.length,
    clusters: pairs.length,
    standardError: standardErrorIf(pairs, difference),
  };
}
