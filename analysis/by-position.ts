import { groupBy, mean } from '../core/groups.js';
import { inOrder, type Position } from '../core/positions.js';
import { type Estimate, estimate } from '../stats/estimate.js';
import type { Observation } from '../stats/stratified.js';
import { isTelling } from './limit.js';
import type { Result } from './read/result.js';
import { isOwnTest } from './read/row-facts.js';

export type PositionScore = Estimate & { position: Position };

/** A row with one answer gives its score. One with several gives the share of them, at this position, that are right. */
function valueAt({ grade }: Result, position: Position): number {
  const { queries = [], score = 0 } = grade ?? {};
  const own = queries.filter((query) => query.position === position);
  return queries.length === 1 ? score : mean(own, ({ tier }) => Number(tier === 'EXACT'));
}

/** The score by where the answer stands in the prompt, over all loads. */
export function byPosition(results: readonly Result[]): PositionScore[] {
  const whole = results.filter((result) => isTelling(result) && result.grade?.queries[0]?.position);
  const seen = inOrder(whole.flatMap(({ grade }) => grade?.queries.map(({ position }) => position)));
  return seen.map((position) => {
    const own = whole.filter(({ grade }) => grade?.queries.some((query) => query.position === position));
    const rows = [...groupBy(own, ({ row }) => row.key).values()].map((repeats): Observation => {
      const { row } = repeats[0] as Result;
      // A position has too few rows of each level, or of each test, to measure a spread within it.
      const cluster = isOwnTest(row) ? row.key : row.cluster;
      return { task: '', load: 0, stratum: '', cluster, value: mean(repeats, (each) => valueAt(each, position)) };
    });
    return { position, ...estimate(rows) };
  });
}
