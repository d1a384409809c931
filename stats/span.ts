import { groupBy, sum } from '../core/groups.js';
import { integer, stream } from '../core/random.js';
import { type Curve, fitCurve, type LoadTotal, loadAt, scoreAt } from './curve.js';
import { FEWEST_CLUSTERS } from './stratified.js';
import { normalTail, tQuantile } from './student.js';

export interface LoadedScore {
  cluster: string;
  load: number;
  value: number;
}

/** Where a score crosses a level: `at` a load, or `above` or `below` the tested range, whose end is then `load`. */
export interface Crossing {
  where: 'at' | 'above' | 'below';
  load: number;
}

/**
 * A span is the load at which the fitted score falls to `level`: how much load a model can take. It is never
 * extrapolated past the tested loads. `low` and `high` bound its confidence interval, and are null with too few
 * clusters.
 */
export interface Span extends Crossing {
  level: number;
  low: Crossing | null;
  high: Crossing | null;
}

const SPAN_LEVELS: readonly number[] = [0.8, 0.5];
const CONFIDENCE = 0.95;
const RESAMPLES = 1000;
/** The fewest rows at one load whose mean score is reliable enough to overrule the fitted curve. */
export const TELLING_ROWS = 5;

export function totalsByLoad(scores: readonly LoadedScore[]): LoadTotal[] {
  return [...groupBy(scores, ({ load }) => load)]
    .map(([load, rows]) => ({ load, rows: rows.length, total: sum(rows, ({ value }) => value) }))
    .sort((a, b) => a.load - b.load);
}

/** Whether a load's mean score is on the slope of the curve, and not on the plateau before or after it. */
export const isMiddling = ({ rows, total }: LoadTotal): boolean => total > 0.1 * rows && total < 0.9 * rows;

interface Fit {
  totals: readonly LoadTotal[];
  curve: Curve;
}

let lastCounts = new Uint16Array();

/**
 * How often each bootstrap resample draws each cluster. Cached, since most curves of a report have as many clusters.
 */
function drawCounts(clusters: number): Uint16Array {
  if (lastCounts.length === RESAMPLES * clusters) return lastCounts;
  const random = stream('span bootstrap');
  const counts = new Uint16Array(RESAMPLES * clusters);
  for (let draw = 0; draw < counts.length; draw++) {
    const at = draw - (draw % clusters) + integer(random, 0, clusters - 1);
    counts[at] = (counts[at] as number) + 1;
  }
  lastCounts = counts;
  return counts;
}

/** Sums one number per cluster, weighted by a resample's draw counts. This is the hottest loop of a large report. */
function resampledSum(figures: Float64Array): (counts: Uint16Array, from: number) => number {
  if (figures.every((figure) => figure === figures[0])) return () => figures.length * (figures[0] as number);
  return (counts, from) => {
    let total = 0;
    for (let at = 0; at < figures.length; at++) total += (counts[from + at] as number) * (figures[at] as number);
    return total;
  };
}

function resampledFits(clusters: readonly LoadedScore[][], { totals, curve }: Fit): Fit[] {
  const columns = new Map(totals.map(({ load }) => [load, [0, 1].map(() => new Float64Array(clusters.length))]));
  for (const [at, scores] of clusters.entries()) {
    for (const { load, value } of scores) {
      const [rows, values] = columns.get(load) as [Float64Array, Float64Array];
      rows[at] = (rows[at] as number) + 1;
      values[at] = (values[at] as number) + value;
    }
  }
  const levels = [...columns].map(([load, [rows, values]]) => ({
    load,
    rows: resampledSum(rows as Float64Array),
    total: resampledSum(values as Float64Array),
  }));
  const counts = drawCounts(clusters.length);
  // Starting at the full data's fit saves steps. But from a steep fit Newton's method can overshoot, so start afresh.
  const start = Math.abs(curve.slope) < 5 ? curve : undefined;
  return Array.from({ length: RESAMPLES }, (_, resample) => {
    const from = resample * clusters.length;
    const drawn = levels.map(({ load, rows, total }) => ({
      load,
      rows: rows(counts, from),
      total: total(counts, from),
    }));
    return { totals: drawn, curve: fitCurve(drawn, start) };
  });
}

/** The load at which the score passes `level`, interpolated on a log scale between two neighbouring tested loads. */
export function between(over: LoadTotal, under: LoadTotal, level: number): number {
  const share = (over.total / over.rows - level) / (over.total / over.rows - under.total / under.rows);
  return Math.expm1((1 - share) * Math.log1p(over.load) + share * Math.log1p(under.load));
}

/**
 * The load at which the score falls to `level`, or a load outside the tested range if it does not cross there.
 *
 * A smooth curve can miss a sudden fall at either end of the range. So where the curve puts the crossing outside the
 * range, but the observed score at that end contradicts it, the crossing is interpolated from the observed scores.
 */
function crossing({ totals, curve }: Fit, level: number): number {
  const first = totals[0] as LoadTotal;
  const last = totals.at(-1) as LoadTotal;
  const isOver = ({ rows, total }: LoadTotal): boolean => total >= level * rows;
  const startsUnder = scoreAt(curve, first.load) < level;
  const endsOver = scoreAt(curve, last.load) >= level;
  if (!startsUnder && !endsOver) return loadAt(curve, level);
  const seen = totals.filter(({ rows }) => rows > 0);
  const fall = startsUnder
    ? first.rows >= TELLING_ROWS && seen.findIndex((each) => !isOver(each))
    : last.rows >= TELLING_ROWS && seen.findLastIndex(isOver) + 1;
  const [over, under] = fall ? [seen[fall - 1], seen[fall]] : [];
  if (over && under) return between(over, under, level);
  return startsUnder ? -1 : last.load + 1;
}

/** A fixed ladder's spans at 0.8 and 0.5, by a seeded cluster bootstrap. None with fewer than two loads. */
export function spans(scores: readonly LoadedScore[]): Span[] {
  const totals = totalsByLoad(scores);
  if (totals.length < 2) return [];
  const least = (totals[0] as LoadTotal).load;
  const most = (totals.at(-1) as LoadTotal).load;
  const bounded = (load: number): Crossing => {
    if (load < least) return { where: 'below', load: least };
    return load > most ? { where: 'above', load: most } : { where: 'at', load };
  };

  // Sorted, so that the interval does not depend on the order of the results.
  const clusters = [...groupBy(scores, ({ cluster }) => cluster)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, rows]) => rows);
  const count = clusters.length;
  const fitted = { totals, curve: fitCurve(totals) };
  const fits = count < FEWEST_CLUSTERS ? [] : resampledFits(clusters, fitted);

  return SPAN_LEVELS.map((level) => {
    const load = crossing(fitted, level);
    if (fits.length === 0) return { level, ...bounded(load), low: null, high: null };
    // Hesterberg's (2015) expanded percentiles: plain ones are too narrow with few clusters.
    const tail = normalTail(Math.sqrt(count / (count - 1)) * tQuantile((1 + CONFIDENCE) / 2, count - 1));
    const loads = fits.map((fit) => crossing(fit, level)).sort((a, b) => a - b);
    const skipped = Math.floor(tail * RESAMPLES);
    let low = Math.min(load, loads[skipped] as number);
    let high = Math.max(load, loads.at(-1 - skipped) as number);
    // With fewer than two loads on the slope, the curve's shape is unknown. Widen the interval to the loads around the
    // fall.
    const middling = totals.filter(isMiddling);
    if (middling.length < 2 && bounded(load).where === 'at') {
      low = Math.min(low, totals.findLast((level) => level.load < load && !middling.includes(level))?.load ?? least);
      high = Math.max(high, totals.find((level) => level.load > load && !middling.includes(level))?.load ?? most);
    }
    return { level, ...bounded(load), low: bounded(low), high: bounded(high) };
  });
}
