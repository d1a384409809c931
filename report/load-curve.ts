import { groupBy, mean } from '../core/groups.js';
import { passingUnloaded } from './broken-tests.js';
import { type Control, controlOf } from './control.js';
import { type ScoredRow, scoredRow } from './entries.js';
import type { Result } from './input/result.js';
import { sampleOf } from './input/row-facts.js';
import { isBlocked, type Limit, limitOf, underLimit } from './limit.js';
import { type SizedSpan, withTokens } from './span-tokens.js';
import { type Estimate, estimate } from './stats/estimate.js';
import { type Difference, paired } from './stats/paired.js';
import { type LoadedScore, spans } from './stats/span.js';
import type { Observation } from './stats/stratified.js';

/** How the score on one axis changes with its load. */
export interface LoadCurve {
  points: (Estimate & { load: number })[];
  /** The score at the lowest load minus that at the highest, paired by sample. */
  drop: Difference | null;
  spans: SizedSpan[];
  control: Control | null;
  /** No figure here rests on a load from this one up. */
  limit: Limit | null;
  /** The calls that were cut off or overflowed, which no figure here rests on. */
  leftOut: number;
}

/** What a span is fitted to. */
export function spanScore(repeats: readonly Result[]): LoadedScore {
  const { cluster, load } = (repeats[0] as Result).row;
  return { cluster, load, value: mean(repeats, ({ grade }) => grade?.spanValue ?? grade?.score ?? 0) };
}

function pairedDrop(lightest: readonly ScoredRow[], heaviest: readonly ScoredRow[]): Difference | null {
  const heavy = groupBy(heaviest, ({ row }) => sampleOf(row));
  const drops = [...groupBy(lightest, ({ row }) => sampleOf(row))].flatMap(([cluster, light]): Observation[] => {
    const other = heavy.get(cluster);
    return other
      ? [
          {
            task: '',
            load: 0,
            stratum: light[0]?.stratum ?? '',
            cluster,
            value: mean(light, ({ value }) => value) - mean(other, ({ value }) => value),
          },
        ]
      : [];
  });
  return drops.length > 0 ? paired(drops) : null;
}

/** From one entry's calls on one axis, whose lightest load is `least`. */
export function loadCurve(results: readonly Result[], least: number): LoadCurve {
  const limit = limitOf(results);
  const whole = underLimit(results, limit);
  const rows = [...groupBy(whole, ({ row }) => row.key).values()].map(scoredRow);
  const spanned = new Set(passingUnloaded(whole));
  const scores = rows
    .filter(({ repeats }) => spanned.has(repeats[0] as Result))
    .map(({ repeats }) => spanScore(repeats));
  const levels = [...groupBy(rows, ({ row }) => row.load)].sort(([a], [b]) => a - b);
  return {
    points: levels.map(([load, level]) => ({ load, ...estimate(level) })),
    drop: levels.length > 1 ? pairedDrop(levels[0]?.[1] ?? [], levels.at(-1)?.[1] ?? []) : null,
    spans: withTokens(spans(scores), whole),
    control: controlOf(scores, least),
    limit,
    leftOut: results.filter(isBlocked).length,
  };
}
