import { groupBy, mean } from '../core/groups.js';
import { type Estimate, estimate } from '../stats/estimate.js';
import { type Difference, paired } from '../stats/paired.js';
import { type PassPair, passRateDrop } from '../stats/pass-rates.js';
import { type LoadedScore, spans, totalsByLoad } from '../stats/span.js';
import { withinScores } from '../stats/span-gap.js';
import type { Observation } from '../stats/stratified.js';
import { type Control, controlOf } from './control.js';
import { type ScoredRow, scoredRow } from './entries.js';
import { isBlocked, type Limit, limitOf, underLimit } from './limit.js';
import { withSparedFailures } from './limit-evidence.js';
import { ownTestsIn, passPairs } from './own-tests.js';
import type { Result } from './read/result.js';
import { isOwnTest, sampleOf } from './read/row-facts.js';
import { stopOf } from './read/stop.js';
import { type SizedSpan, withTokens } from './span-tokens.js';

/** How the score on one axis changes with its load. */
export interface LoadCurve {
  /** `added` is what a load added to a user's own test, on average. */
  points: (Estimate & { load: number; added?: { items: number; tokens: number } })[];
  /** The score at the lowest load minus that at the highest, paired by sample, or for a user's own tests by test. */
  drop: Difference | null;
  spans: SizedSpan[];
  /** The heaviest tested load at which it and every lighter one score `HOLDING_SCORE` or more. Null on a user's own tests, which have `LoadLimits`. */
  holds: number | null;
  control: Control | null;
  /** Loads at or above the limit are left out of every figure here. */
  limit: Limit | null;
  /** How many calls were truncated or overflowed. They are left out of every figure here. */
  leftOut: number;
}

export const HOLDING_SCORE = 0.8;

/** A row's value for fitting a span: the mean of its repeats' `spanValue`, or of their scores if they have none. */
export function spanScore(repeats: readonly Result[]): LoadedScore {
  const { cluster, load } = (repeats[0] as Result).row;
  return { cluster, load, value: mean(repeats, ({ grade }) => grade?.spanValue ?? grade?.score ?? 0) };
}

/** The rows at each load, lightest first. */
function levelsOf(calls: readonly Result[]): [load: number, rows: ScoredRow[]][] {
  const rows = [...groupBy(calls, ({ row }) => row.key).values()].map(scoredRow);
  return [...groupBy(rows, ({ load }) => load)].sort(([a], [b]) => a - b);
}

/** For one entry on one axis of a benchmark: each sample's score at the lowest load minus that at the highest. */
export function sampleDrops(results: readonly Result[]): Observation[] {
  const [lightest, ...heavier] = levelsOf(underLimit(results, limitOf(results)));
  const heavy = groupBy(heavier.at(-1)?.[1] ?? [], ({ row }) => sampleOf(row));
  return [...groupBy(lightest?.[1] ?? [], ({ row }) => sampleOf(row))].flatMap(([cluster, light]) => {
    const other = heavy.get(cluster);
    if (!other) return [];
    const drop = mean(light, ({ value }) => value) - mean(other, ({ value }) => value);
    return { task: '', load: 0, stratum: light[0]?.stratum ?? '', cluster, value: drop };
  });
}

function addedAt(rows: readonly ScoredRow[]): Pick<LoadCurve['points'][number], 'added'> {
  const sizes = rows.flatMap(({ row }) => row.added ?? []);
  const usual = (part: 'items' | 'tokens'): number => Math.round(mean(sizes, (size) => size[part]));
  return sizes.length > 0 ? { added: { items: usual('items'), tokens: usual('tokens') } } : {};
}

const sampleDrop = (drops: readonly Observation[]): Difference | null => (drops.length > 0 ? paired(drops) : null);

const testDrop = (pairs: readonly PassPair[]): Difference | null => (pairs.length > 0 ? passRateDrop(pairs) : null);

/** From one entry's calls on one axis, whose lightest load is `least`. */
export function loadCurve(results: readonly Result[], least: number): LoadCurve {
  const limit = limitOf(results);
  const own = results.some(({ row }) => isOwnTest(row)) ? ownTestsIn(results) : undefined;
  const tests = own && stopOf(results)?.goal === 'limit' ? withSparedFailures(own) : own?.counted;
  const calls = underLimit(tests?.flat() ?? results, limit);
  const levels = levelsOf(calls);
  const scores = levels.flatMap(([, rows]) => rows.map(({ repeats }) => spanScore(repeats)));
  const [heaviest = 0] = levels.at(-1) ?? [];
  const totals = totalsByLoad(scores);
  const points = levels.map(([load, rows]) => ({ load, ...estimate(rows), ...addedAt(rows) }));
  const fallen = points.findIndex(({ score }) => score < HOLDING_SCORE - 1e-9);
  return {
    points,
    holds: own ? null : (points.slice(0, fallen < 0 ? undefined : fallen).at(-1)?.load ?? null),
    drop: tests
      ? testDrop(heaviest > (results[0]?.row.control ?? 0) ? passPairs(tests, heaviest) : [])
      : sampleDrop(sampleDrops(results)),
    spans: withTokens(
      spans(scores).map((span) => withinScores(span, totals)),
      calls,
    ),
    control: controlOf(scores, least),
    limit,
    leftOut: results.filter(isBlocked).length,
  };
}
