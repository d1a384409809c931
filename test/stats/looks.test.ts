import { describe, expect, it } from 'vitest';
import { criticalZ, repeatedP } from '../../stats/looks.js';

const evenly = (count) => Array.from({ length: count }, (_, at) => at + 1);

describe('planned looks', () => {
  // Pocock (1977), table 1, at a two-sided 5%.
  it.each([
    [1, 1.96],
    [2, 2.178],
    [3, 2.289],
    [4, 2.361],
    [5, 2.413],
    [10, 2.555],
  ])("has Pocock's bound for %i even looks", (count, bound) => {
    expect(criticalZ(0.025, evenly(count))).toBeCloseTo(bound, 2);
  });

  // One less scipy.stats.multivariate_normal.cdf, with a correlation of sqrt(earlier / later) between looks.
  it.each([
    [0.01, [1, 2, 4, 8, 16], 0.037273],
    [0.002, [1, 3, 5, 6.5], 0.006292],
    [0.05, [1, 2, 3, 4, 5], 0.12997],
    [0.0005, [4, 9, 18, 36, 72, 144], 0.002612],
  ])('agrees with SciPy on a p of %f at the looks %j', (p, looks, expected) => {
    expect(repeatedP(p, looks) / expected).toBeCloseTo(1, 2);
  });

  it('leaves the p of a single look as it is, and never lowers another', () => {
    expect(repeatedP(0.03, [1])).toBe(0.03);
    for (const p of [0, 1e-9, 1e-4, 0.3, 0.5, 1]) expect(repeatedP(p, [1, 2, 4])).toBeGreaterThanOrEqual(p);
  });
});
