import { describe, expect, test } from 'vitest';
import { fitCurve } from '../../stats/curve.js';
import { estimate } from '../../stats/estimate.js';
import { detectableDrop, holm, pAbove, paired } from '../../stats/paired.js';
import { spans } from '../../stats/span.js';
import { stratifiedMean } from '../../stats/stratified.js';
import { normalTail, tQuantile, tTail } from '../../stats/student.js';
import scipy from '../fixtures/statistics.json';

const near = (value, digits = 7) => expect.closeTo(value, digits);
const level = (clusters, value, each = 1) =>
  Array.from({ length: clusters * each }, (_, at) => ({
    task: 't',
    load: 0,
    stratum: 's',
    cluster: String(at % clusters),
    value,
  }));

describe('against SciPy and statsmodels', () => {
  test("Student's t and the normal tail", () => {
    for (const [p, freedom, t] of scipy.quantiles) expect(tQuantile(p, freedom) / t).toBeCloseTo(1, 7);
    for (const [t, freedom, p] of scipy.tails) expect(tTail(t, freedom) / p).toBeCloseTo(1, 7);
    for (const [z, p] of scipy.normalTails) expect(normalTail(z)).toBeCloseTo(p, 5);
  });

  test.each(scipy.scores)('a stratified interval around $mean', ({ rows, mean, low, high }) => {
    expect(estimate(rows)).toEqual({ score: near(mean), low: near(low), high: near(high), rows: rows.length });
  });

  test.each(scipy.differences)('a paired test of $mean', ({ rows, mean, low, high, p }) => {
    expect(paired(rows)).toMatchObject({ difference: near(mean), low: near(low), high: near(high) });
    expect(pAbove(rows, 0) / p).toBeCloseTo(1, 6);
  });

  test("two strata have the error and the degrees of freedom of Welch's test", () => {
    const { rows, standardError, freedom } = scipy.welch;
    expect(stratifiedMean(rows)).toMatchObject({ standardError: near(standardError), freedom: near(freedom) });
  });

  test.each(scipy.perfect)('a perfect or zero score on %d clusters has an exact binomial bound', (clusters, low) => {
    expect(estimate(level(clusters, 1, 6))).toMatchObject({ score: 1, low: near(low), high: 1 });
    expect(estimate(level(clusters, 0, 6))).toMatchObject({ score: 0, low: 0, high: near(1 - low) });
  });

  test("Holm's adjustment and the detectable drop", () => {
    expect(holm(scipy.holm[0])).toEqual(scipy.holm[1].map((p) => near(p)));
    expect(detectableDrop({ standardError: 1 / Math.sqrt(30), freedom: 29, rows: 180 }, 2)).toBeCloseTo(
      scipy.detectable,
      2,
    );
  });

  test.each(scipy.curves)('a curve of slope $slope', ({ totals, intercept, slope }) => {
    expect(fitCurve(totals)).toEqual({ intercept: near(intercept, 2), slope: near(slope, 3) });
  });
});

test('strata of one cluster are pooled, with each other or with a larger one', () => {
  const rows = (...pairs) =>
    pairs.map(([stratum, value], at) => ({ task: `t${at}`, load: 0, stratum, cluster: `${at}`, value }));
  // The variance of 0, 0.5 and 1 is 1/4.
  const expected = { mean: 0.5, standardError: near(Math.sqrt(1 / 4 / 3)), freedom: near(2) };
  expect(stratifiedMean(rows(['a', 0], ['b', 0.5], ['c', 1]))).toMatchObject(expected);
  expect(stratifiedMean(rows(['a', 0], ['b', 0.5], ['b', 1]))).toMatchObject(expected);
});

test('a few equal differences are not proof of a drop', () => {
  const onOneLevel = [...level(3, 1), ...level(3, 0, 5).map((row) => ({ ...row, load: 1 }))];
  expect(pAbove(onOneLevel, 0)).toBeCloseTo((5 / 6) ** 18);
});

test('with two clusters there is no interval, however many rows', () => {
  expect(estimate(level(2, 0.5, 50))).toEqual({ score: 0.5, low: null, high: null, rows: 100 });
  expect(paired(level(2, 0.5, 50)).low).toBeNull();
});

test('equal rows still give an interval some width, and a lower score never gets a higher bound', () => {
  expect(estimate(level(30, 0.5)).high).toBeGreaterThan(0.55);
  expect(paired(level(30, 0)).high).toBeGreaterThan(0.1);
  expect(estimate([...level(30, 1, 6), ...level(1, 0.9)]).low).toBeLessThanOrEqual(estimate(level(30, 1, 6)).low);
});

describe('a span', () => {
  const scores = (curve) =>
    [3, 7, 15, 31, 63].flatMap((load) =>
      level(10, 0).map(({ cluster }) => ({ cluster, load, value: curve(load, +cluster) })),
    );

  test('is where a known curve crosses', () => {
    // 1 / (1 + ((1 + load) / 20)²) is 0.8 at load 9, and 0.5 at load 19.
    const found = spans(scores((load) => 1 / (1 + ((1 + load) / 20) ** 2)));
    expect(found).toMatchObject([
      { level: 0.8, where: 'at', load: near(9, 2) },
      { level: 0.5, where: 'at', load: near(19, 2) },
    ]);
  });

  test('is never extrapolated', () => {
    expect(spans(scores((load) => 1 - load / 1000))[0]).toMatchObject({ where: 'above', load: 63 });
    expect(spans(scores(() => 0.2))[1]).toMatchObject({ where: 'below', load: 3 });
  });

  test('of a sheer drop is only known to lie between two loads', () => {
    expect(spans(scores((load) => +(load < 20)))[1]).toMatchObject({ low: { load: 15 }, high: { load: 31 } });
  });

  test('has the same interval in any order of rows', () => {
    const mixed = scores((load, cluster) => +(load < 6 * cluster));
    expect(spans(mixed.toReversed())).toEqual(spans(mixed));
    expect(spans(mixed)[1]).toSatisfy(({ low, load, high }) => low.load < load && load < high.load);
  });
});
