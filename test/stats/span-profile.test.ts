import { describe, expect, it } from 'vitest';
import { pSpanFell } from '../../stats/span-drop.js';
import { searchSpans, searchZ } from '../../stats/span-looks.js';
import { profileSpan } from '../../stats/span-profile.js';

/** Independent rows, from each load's scores. */
const rowsOf = (scores) =>
  Object.entries(scores).flatMap(([load, values]) =>
    values.map((value, at) => ({ cluster: `${load} ${at}`, load: Number(load), value })),
  );
const right = (count, rows = 20) => Array.from({ length: rows }, (_, at) => Number(at < count));
const at = (load) => ({ where: 'at', load });
const near = (load) => at(expect.closeTo(load, 1));

const HALF = { level: 0.5, slopeRatio: 2 };
const UPPER = { level: 0.8, slopeRatio: 8 };
const CURVES = {
  smooth: rowsOf({ 4: right(20), 8: right(18), 16: right(15), 32: right(9), 64: right(4), 128: right(1) }),
  kinked: rowsOf({
    4: right(20),
    8: right(20),
    16: right(19),
    32: right(9),
    64: right(7),
    128: right(5),
    256: right(3),
  }),
  'partial credit': rowsOf({
    4: [1, 1, 0.75, 1],
    8: [1, 0.75, 0.75, 1],
    16: [0.75, 0.5, 0.75, 1],
    32: [0.5, 0.25, 0.5, 0.5],
    64: [0.25, 0, 0.25, 0.5],
    128: [0, 0, 0.25, 0],
  }),
};

describe('a profile interval', () => {
  // The slopes by scipy.optimize.minimize (SLSQP, with the ratio as a constraint), and the bounds by brentq.
  it.each([
    ['smooth', HALF, 27.74, 17.05, 49.88],
    ['smooth', UPPER, 12.5, 5.99, 24.6],
    ['kinked', HALF, 38.42, 27.51, 59.69],
    ['kinked', UPPER, 17.89, 9.73, 26.72],
    ['partial credit', HALF, 29.98, 15.81, 56.52],
    ['partial credit', UPPER, 12.98, 4.49, 27.1],
  ])('agrees with SciPy on a %s curve at %j', (curve, shape, load, low, high) => {
    expect(profileSpan(CURVES[curve], shape, 2.5)).toMatchObject({ ...near(load), low: near(low), high: near(high) });
  });

  // The loads at which a binomial GLM with no intercept, on the distance from that load, loses 1.96² of deviance.
  it('agrees with the logistic regression of statsmodels when the slopes must be equal', () => {
    expect(profileSpan(CURVES.smooth, { level: 0.5, slopeRatio: 1 }, 1.96)).toMatchObject({
      ...near(29.47),
      low: near(22.56),
      high: near(38.75),
    });
  });

  it.each([
    [15, 63],
    [1000, 1001],
  ])('is the whole gap on a cliff between %i and %i', (over, under) => {
    const scores = rowsOf({ 2: right(20), [over]: right(20), [under]: right(0), 4000: right(0) });
    const middle = Math.sqrt((1 + over) * (1 + under)) - 1;
    for (const shape of [HALF, UPPER])
      expect(profileSpan(scores, shape, 2.5)).toMatchObject({ ...near(middle), low: at(over), high: at(under) });
  });

  it('gains nothing from copies of a row', () => {
    const copied = [...CURVES.smooth, ...CURVES.smooth, ...CURVES.smooth];
    expect(profileSpan(copied, HALF, 2.5)).toMatchObject({ low: near(17.05), high: near(49.88) });
  });

  it('is every load when the score is a half at each', () => {
    expect(profileSpan(rowsOf({ 4: right(10), 64: right(10) }), HALF, 2.5)).toMatchObject({
      low: { where: 'below', load: 4 },
      high: { where: 'above', load: 64 },
    });
  });

  it('is absent with two rows, and the span is too with one load', () => {
    expect(profileSpan(rowsOf({ 3: [1], 15: [0] }), HALF, 2.5)).toMatchObject({ ...near(7), low: null, high: null });
    expect(searchSpans(rowsOf({ 4: right(10) }))).toEqual([]);
  });
});

describe("a search's intervals", () => {
  // By scipy.stats.multivariate_normal.cdf, with a correlation of sqrt(earlier / later) between looks.
  it('reach as far as SciPy says that its looks need', () => {
    expect(searchZ()).toBeCloseTo(2.748, 2);
  });

  // At a score of a half, n rows that all agree have a deviance of 2n ln 2. That first passes 2.748² at n = 6.
  it.each([
    [5, 'at'],
    [6, 'above'],
  ])('with %i right rows at the heaviest load, start %s a tested load', (rows, where) => {
    const [, half] = searchSpans(rowsOf({ 4: right(20), 64: right(rows, rows) }));
    expect(half).toMatchObject({ where: 'above', load: 64, low: { where }, high: { where: 'above', load: 64 } });
  });

  it('lie below the lightest load when six rows there are wrong', () => {
    const below = { where: 'below', load: 4 };
    expect(searchSpans(rowsOf({ 4: right(0, 6), 64: right(0) }))[1]).toEqual({
      level: 0.5,
      ...below,
      low: below,
      high: below,
    });
  });

  // z = 2.748 × ln((1 + 100 × share) / 61) / hypot(ln(101 / 71), ln(91 / 61)), and SciPy's chance that any look passes it.
  it.each([
    [1, 0.0371],
    [0.9, 0.1258],
  ])('give the repeated p-value of a fall to under %f of the span', (share, p) => {
    const old = { level: 0.5, ...at(100), low: at(70), high: at(150) };
    const now = { level: 0.5, ...at(60), low: at(45), high: at(90) };
    expect(pSpanFell(old, now, share) / p).toBeCloseTo(1, 1);
  });
});
