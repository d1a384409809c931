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

/** A load, or the end of the tested range that the true one lies beyond. Never extrapolated. */
export interface Crossing {
  where: 'at' | 'above' | 'below';
  load: number;
}

/** The load at which the fitted score falls to `level`, with a 95% interval if there are enough clusters. */
export interface Span extends Crossing {
  level: number;
  low: Crossing | null;
  high: Crossing | null;
}

const SPAN_LEVELS: readonly number[] = [0.8, 0.5];
const RESAMPLES = 1000;
/** With fewer, one level's score is too unsure to overrule the curve. */
export const TELLING_ROWS = 5;

export function totalsByLoad(scores: readonly LoadedScore[]): LoadTotal[] {
  return [...groupBy(scores, ({ load }) => load)]
    .map(([load, rows]) => ({ load, rows: rows.length, total: sum(rows, ({ value }) => value) }))
    .sort((a, b) => a.load - b.load);
}

/** A load whose score is on the slope, and not on the flat before or after it. */
export const isMiddling = ({ rows, total }: LoadTotal): boolean => total > 0.1 * rows && total < 0.9 * rows;

interface Fit {
  totals: readonly LoadTotal[];
  curve: Curve;
}

let lastCounts = new Uint16Array();

/** How often each resample draws each cluster. One report's curves mostly have as many clusters, and so the same counts. */
function drawCounts(clusters: number): Uint16Array {
  if (lastCounts.length === RESAMPLES * clusters) return lastCounts;
  const [random, counts] = [stream('span bootstrap'), new Uint16Array(RESAMPLES * clusters)];
  for (let draw = 0; draw < counts.length; draw++) {
    const at = draw - (draw % clusters) + integer(random, 0, clusters - 1);
    counts[at] = (counts[at] as number) + 1;
  }
  lastCounts = counts;
  return counts;
}

/** One figure of each cluster, added up over a resample. This is the hottest loop of a large report. */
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
  // From a gentle fit, a resample's own is a few steps away. From a steep one, Newton's method can overshoot.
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

/** Where the line between two neighbouring levels' scores passes `level`. */
export function between(over: LoadTotal, under: LoadTotal, level: number): number {
  const share = (over.total / over.rows - level) / (over.total / over.rows - under.total / under.rows);
  return Math.expm1((1 - share) * Math.log1p(over.load) + share * Math.log1p(under.load));
}

/**
 * The load at which the score falls to `level`, or one outside the tested range. A curve can miss a sudden fall at an
 * end of the range. Where it would put the crossing past a level whose own score denies that, the scores decide.
 */
function crossing({ totals, curve }: Fit, level: number): number {
  const [first, last] = [totals[0] as LoadTotal, totals.at(-1) as LoadTotal];
  const isOver = ({ rows, total }: LoadTotal): boolean => total >= level * rows;
  const [startsUnder, endsOver] = [scoreAt(curve, first.load) < level, scoreAt(curve, last.load) >= level];
  if (!startsUnder && !endsOver) return loadAt(curve, level);
  const seen = totals.filter(({ rows }) => rows > 0);
  const fall = startsUnder
    ? first.rows >= TELLING_ROWS && seen.findIndex((each) => !isOver(each))
    : last.rows >= TELLING_ROWS && seen.findLastIndex(isOver) + 1;
  const [over, under] = fall ? [seen[fall - 1], seen[fall]] : [];
  if (over && under) return between(over, under, level);
  return startsUnder ? -1 : last.load + 1;
}

/** The spans at 0.8 and 0.5, by a seeded cluster bootstrap. None with fewer than two loads. */
export function spans(scores: readonly LoadedScore[], confidence = 0.95): Span[] {
  const totals = totalsByLoad(scores);
  if (totals.length < 2) return [];
  const [least, most] = [(totals[0] as LoadTotal).load, (totals.at(-1) as LoadTotal).load];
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
    const tail = normalTail(Math.sqrt(count / (count - 1)) * tQuantile((1 + confidence) / 2, count - 1));
    const loads = fits.map((fit) => crossing(fit, level)).sort((a, b) => a - b);
    const skipped = Math.floor(tail * RESAMPLES);
    let [low, high] = [Math.min(load, loads[skipped] as number), Math.max(load, loads.at(-1 - skipped) as number)];
    // Without two loads of middling score, only the step between two tested loads is known.
    const middling = totals.filter(isMiddling);
    if (middling.length < 2 && bounded(load).where === 'at') {
      low = Math.min(low, totals.findLast((level) => level.load < load && !middling.includes(level))?.load ?? least);
      high = Math.max(high, totals.find((level) => level.load > load && !middling.includes(level))?.load ?? most);
    }
    return { level, ...bounded(load), low: bounded(low), high: bounded(high) };
  });
}
