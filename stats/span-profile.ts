// A confidence interval for the load at which a score falls to a level, by profile quasi-likelihood.
//
// For each candidate load, this fits the best falling curve that passes through the level at that load. The interval
// holds the candidates whose fit is not much worse than the best of all. The curve is logistic in ln(1 + load), with one
// slope before the crossing and another after it, so that a plateau, a floor or a long tail on one side does not drag
// the crossing with it. A slope can be as steep as the scores ask, so on a cliff every load in the gap fits equally well.
import { groupBy, sum } from '../core/groups.js';
import { range } from '../core/random.js';
import type { LoadTotal } from './curve.js';
import type { Crossing, LoadedScore, Span } from './span.js';
import { FEWEST_CLUSTERS } from './stratified.js';

/** The curves to try: they pass through `level`, and neither slope is more than `slopeRatio` times the other. */
export interface CurveShape {
  level: number;
  slopeRatio: number;
}

/** Candidates are first tried this far apart in ln(1 + load). */
const GRID_STEP = 0.2;
/** Candidates this far outside the tested loads stand for a score that does not cross within them. */
const OUTSIDE: readonly number[] = [0.01, 0.25, 1, 4, 16];
const TOLERANCE = 1e-4;
/** Fits whose deviances are this close are equally good. */
const TIE = 1e-3;
/** The dispersion is estimated as if this many more rows had been all or nothing, since a few can agree by luck. */
const PRIOR_ROWS = 2;

/** The rows at one load, which is given as `x` = ln(1 + load). */
interface Point extends LoadTotal {
  x: number;
}

/** A curve that passes through a level at `x`. `before` and `after` are how fast its log-odds fall on each side. */
interface Fit {
  x: number;
  before: number;
  after: number;
  deviance: number;
}

const logistic = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));
const logit = (chance: number): number => Math.log(chance / (1 - chance));
const softplus = (value: number): number => Math.max(0, value) + Math.log1p(Math.exp(-Math.abs(value)));

/** The slope, 0 or more, that best fits log-odds = `offset` + slope × distance. By Newton's method in a bracket. */
function bestSlope(points: readonly Point[], offset: number, distanceOf: (point: Point) => number): number {
  const distances = points.map(distanceOf);
  let low = 0;
  let high = Number.POSITIVE_INFINITY;
  let slope = 0;
  for (let round = 0; round < 100; round++) {
    let gradient = 0;
    let curvature = 0;
    for (let at = 0; at < points.length; at++) {
      const { rows, total } = points[at] as Point;
      const distance = distances[at] as number;
      const fitted = logistic(offset + slope * distance);
      gradient += (total - rows * fitted) * distance;
      curvature += rows * fitted * (1 - fitted) * distance * distance;
    }
    if (gradient * gradient <= 1e-8 * curvature || (slope === 0 && gradient < 0)) break;
    if (gradient > 0) low = slope;
    else high = slope;
    const next = slope + gradient / curvature;
    slope = next > low && next < high ? next : (low + Math.min(high, 3 * low + 1)) / 2;
  }
  return slope;
}

const logOddsAt = ({ x, before, after }: Omit<Fit, 'deviance'>, offset: number, at: number): number =>
  offset + (at < x ? before : after) * (x - at);

/** The best curve that passes through the level at `x`. */
function fitThrough(points: readonly Point[], { level, slopeRatio }: CurveShape, x: number): Fit {
  const offset = logit(level);
  const distance = (point: Point): number => x - point.x;
  const lighter = points.filter((point) => point.x < x);
  const heavier = points.filter((point) => point.x > x);
  let before = bestSlope(lighter, offset, distance);
  let after = bestSlope(heavier, offset, distance);
  // The likelihood is concave in the slopes, so if the best pair is out of bounds, the best allowed pair is on the bound.
  if (before > slopeRatio * after || after > slopeRatio * before) {
    const ratio = before > after ? slopeRatio : 1 / slopeRatio;
    after = bestSlope(points, offset, (point) => distance(point) * (point.x < x ? ratio : 1));
    before = ratio * after;
  }
  const curve = { x, before, after };
  const deviance = sum(points, (point) => {
    const logOdds = logOddsAt(curve, offset, point.x);
    return 2 * (point.rows * softplus(logOdds) - point.total * logOdds);
  });
  return { x, before, after, deviance };
}

const bestOf = (fits: readonly Fit[]): Fit => fits.reduce((best, fit) => (fit.deviance < best.deviance ? fit : best));

/** The fits through a grid of candidates, lightest first, with more around the best one to pin it down. */
function profile(points: readonly Point[], fitAt: (x: number) => Fit): Fit[] {
  const first = (points[0] as Point).x;
  const last = (points.at(-1) as Point).x;
  const steps = Math.ceil((last - first) / GRID_STEP);
  const fits = [
    ...OUTSIDE.toReversed().map((distance) => first - distance),
    ...range(steps).map((step) => first + ((last - first) * step) / steps),
    last,
    ...OUTSIDE.map((distance) => last + distance),
  ].map(fitAt);
  for (let step = GRID_STEP; step > TOLERANCE; step /= 2) {
    const best = bestOf(fits);
    const at = fits.indexOf(best);
    const towards = (neighbour: Fit | undefined): Fit[] => (neighbour ? [fitAt((best.x + neighbour.x) / 2)] : []);
    fits.splice(at, 1, ...towards(fits[at - 1]), best, ...towards(fits[at + 1]));
  }
  return fits;
}

/** The bounds on x of all the candidates with a deviance up to `limit`. A bound at a tested load is exact. */
function boundsWithin(
  limit: number,
  points: readonly Point[],
  fits: readonly Fit[],
  fitAt: (x: number) => Fit,
): [low: number, high: number] {
  const isWithin = ({ deviance }: Fit): boolean => deviance <= limit;
  const edge = (at: number, outwards: number): number => {
    let inside = (fits[at] as Fit).x;
    let outside = fits[at + outwards]?.x ?? inside;
    while (Math.abs(outside - inside) > TOLERANCE) {
      const middle = (inside + outside) / 2;
      if (isWithin(fitAt(middle))) inside = middle;
      else outside = middle;
    }
    return points.find(({ x }) => (x - inside) * (x - outside) <= 0)?.x ?? outside;
  };
  return [edge(fits.findIndex(isWithin), -1), edge(fits.findLastIndex(isWithin), 1)];
}

type WeightedScore = LoadedScore & { weight: number };

/**
 * The variance of a score, as a share of what it would be if each row were all or nothing. For a score y with mean p,
 * p(1 − p) = E(y − p)² + E y(1 − y). So this is exactly 1 for scores of 0 and 1, and less with partial credit.
 */
function dispersion(scores: readonly WeightedScore[], fittedAt: (load: number) => number): number {
  const squares = PRIOR_ROWS / 4 + sum(scores, ({ load, value, weight }) => weight * (value - fittedAt(load)) ** 2);
  return squares / (squares + sum(scores, ({ value, weight }) => weight * value * (1 - value)));
}

/**
 * The load at which the score falls to the shape's level, with the interval that reaches `z` standard errors each way.
 * Undefined with fewer than two loads. Rows of one cluster may be alike, so together they count as one row.
 */
export function profileSpan(scores: readonly LoadedScore[], shape: CurveShape, z: number): Span | undefined {
  const clusters = [...groupBy(scores, ({ cluster }) => cluster).values()];
  const weighted = clusters.flatMap((rows) =>
    rows.map(({ cluster, load, value }) => ({ cluster, load, value, weight: 1 / rows.length })),
  );
  const points = [...groupBy(weighted, ({ load }) => load)]
    .sort(([a], [b]) => a - b)
    .map(([load, rows]) => ({
      load,
      x: Math.log1p(load),
      rows: sum(rows, ({ weight }) => weight),
      total: sum(rows, ({ value, weight }) => weight * value),
    }));
  if (points.length < 2) return undefined;
  const lightest = points[0] as Point;
  const heaviest = points.at(-1) as Point;
  const crossingAt = (x: number): Crossing => {
    if (x < lightest.x) return { where: 'below', load: lightest.load };
    if (x > heaviest.x) return { where: 'above', load: heaviest.load };
    return { where: 'at', load: points.find((point) => point.x === x)?.load ?? Math.expm1(x) };
  };

  const { level } = shape;
  const fitAt = (x: number): Fit => fitThrough(points, shape, x);
  const fits = profile(points, fitAt);
  const best = bestOf(fits);
  // Where many candidates fit equally well, as on a cliff, the span is the middle one.
  const [firstBest, lastBest] = boundsWithin(best.deviance + TIE, points, fits, fitAt);
  const span = { level, ...crossingAt((firstBest + lastBest) / 2) };
  if (clusters.length < FEWEST_CLUSTERS) return { ...span, low: null, high: null };
  const scale = dispersion(weighted, (load) => logistic(logOddsAt(best, logit(level), Math.log1p(load))));
  const [low, high] = boundsWithin(best.deviance + scale * z * z, points, fits, fitAt);
  // A bound is itself ruled out, so a lower bound at the heaviest load puts the whole interval above the tested loads.
  return {
    ...span,
    low: crossingAt(low === heaviest.x ? Number.POSITIVE_INFINITY : low),
    high: crossingAt(high === lightest.x ? Number.NEGATIVE_INFINITY : high),
  };
}
