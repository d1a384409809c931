import { sum } from '../core/groups.js';
import type { Result } from './read/result.js';

/** The cost and latency of some calls. */
export interface Spend {
  /** In US dollars. Null when no call reported one. */
  cost: number | null;
  /** The replies from promptfoo's cache that came without their price. */
  unpriced: number;
  /** The median of the replies that were not cached. */
  latencyMs: number | null;
}

export const isUnpriced = ({ cached, cost }: Result): boolean => cached && !cost;

export function spendOf(results: readonly Result[]): Spend {
  const priced = results.filter((each) => each.cost !== undefined && !isUnpriced(each));
  const times = Float64Array.from(
    results.filter(({ grade, cached, latencyMs }) => grade && !cached && latencyMs !== undefined),
    ({ latencyMs }) => latencyMs as number,
  ).sort();
  const middle = (times.length - 1) / 2;
  return {
    cost: priced.length > 0 ? sum(priced, ({ cost }) => cost as number) : null,
    unpriced: results.filter(isUnpriced).length,
    latencyMs:
      times.length > 0 ? ((times[Math.floor(middle)] as number) + (times[Math.ceil(middle)] as number)) / 2 : null,
  };
}
