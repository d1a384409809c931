import { groupBy, mean } from '../core/groups.js';
import { inOrder, type Position } from '../core/positions.js';
import { type Estimate, estimate } from '../stats/estimate.js';
import type { Observation } from '../stats/stratified.js';
import { isTelling } from './limit.js';
import type { Result } from './read/result.js';
import { isOwnTest } from './read/row-facts.js';

export type PositionScore = Estimate & { position: Position };

/** A row's score at one position. With several answers, it is the share of those at that position that are exact. */
function valueAt({ grade }: Result, position: Position): number {
  const { queries = [], score = 0 } = grade ?? {};
  const queriesThere = queries.filter((query) => query.position === position);
  return queries.length === 1 ? score : mean(queriesThere, ({ tier }) => Number(tier === 'EXACT'));
}

/** The score by where the answer stands in the prompt, over all loads. */
export function byPosition(results: readonly Result[]): PositionScore[] {
  const usable = results.filter((result) => isTelling(result) && result.grade?.queries[0]?.position);
  const seen = inOrder(usable.flatMap(({ grade }) => grade?.queries.map(({ position }) => position)));
  return seen.map((position) => {
    const resultsThere = usable.filter(({ grade }) => grade?.queries.some((query) => query.position === position));
    const rows = [...groupBy(resultsThere, ({ row }) => row.key).values()].map((repeats): Observation => {
      const { row } = repeats[0] as Result;
      // A position has too few rows per level, or per test, to estimate a variance within each. So all form one
      // stratum.
      const cluster = isOwnTest(row) ? row.key : row.cluster;
      return { task: '', load: 0, stratum: '', cluster, value: mean(repeats, (each) => valueAt(each, position)) };
    });
    return { position, ...estimate(rows) };
  });
}
