import { groupBy, sum } from '../../core/groups.js';
import { integer, stream } from '../../core/random.js';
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

export function totalsByLoad(scores: readonly LoadedScore[]): LoadTotal[] {
  return [...groupBy(scores, ({ load }) => load)]
    .map(([load, rows]) => ({ load, rows: rows.length, total: sum(rows, ({ value }) => value) }))
    .sort((a, b) => a.load - b.load);
}

function resampledCurves(clusters: readonly LoadedScore[][], totals: readonly LoadTotal[]): Curve[] {
  const random = stream('span bootstrap');
  const indexOf = new Map(totals.map(({ load }, index) => [load, index]));
  const indexed = clusters.map((rows) => rows.map(({ load, value }) => ({ at: indexOf.get(load) as number, value })));
  return Array.from({ length: RESAMPLES }, () => {
    const drawn = totals.map(({ load }) => ({ load, rows: 0, total: 0 }));
    for (let draw = 0; draw < indexed.length; draw++) {
      for (const { at, value } of indexed[integer(random, 0, indexed.length - 1)] ?? []) {
        const level = drawn[at] as LoadTotal;
        level.rows++;
        level.total += value;
      }
    }
    return fitCurve(drawn);
  });
}

/** The spans at 0.8 and 0.5, by a seeded cluster bootstrap. None with fewer than two loads. */
export function spans(scores: readonly LoadedScore[], confidence = 0.95): Span[] {
  const totals = totalsByLoad(scores);
  if (totals.length < 2) return [];
  const [least, most] = [(totals[0] as LoadTotal).load, (totals.at(-1) as LoadTotal).load];
  const crossing = (curve: Curve, level: number): number => {
    if (scoreAt(curve, least) < level) return -1;
    return scoreAt(curve, most) >= level ? most + 1 : loadAt(curve, level);
  };
  const bounded = (load: number): Crossing => {
    if (load < least) return { where: 'below', load: least };
    return load > most ? { where: 'above', load: most } : { where: 'at', load };
  };

  // Sorted, so that the interval does not depend on the order of the results.
  const clusters = [...groupBy(scores, ({ cluster }) => cluster)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, rows]) => rows);
  const count = clusters.length;
  const curves = count < FEWEST_CLUSTERS ? [] : resampledCurves(clusters, totals);
  const fitted = fitCurve(totals);

  return SPAN_LEVELS.map((level) => {
    const load = crossing(fitted, level);
    if (curves.length === 0) return { level, ...bounded(load), low: null, high: null };
    // Hesterberg's (2015) expanded percentiles: plain ones are too narrow with few clusters.
    const tail = normalTail(Math.sqrt(count / (count - 1)) * tQuantile((1 + confidence) / 2, count - 1));
    const loads = curves.map((curve) => crossing(curve, level)).sort((a, b) => a - b);
    const skipped = Math.floor(tail * RESAMPLES);
    let [low, high] = [Math.min(load, loads[skipped] as number), Math.max(load, loads.at(-1 - skipped) as number)];
    // Without two loads of middling score, only the step between two tested loads is known.
    const middling = totals.filter(({ rows, total }) => total > 0.1 * rows && total < 0.9 * rows);
    if (middling.length < 2 && bounded(load).where === 'at') {
      low = Math.min(low, totals.findLast((level) => level.load < load && !middling.includes(level))?.load ?? least);
      high = Math.max(high, totals.find((level) => level.load > load && !middling.includes(level))?.load ?? most);
    }
    return { level, ...bounded(load), low: bounded(low), high: bounded(high) };
  });
}
