import { capAdvice, windowAdvice } from '../host/families.js';
import type { Result } from './input/result.js';

/** A load from which a provider cannot be tested, for a reason other than attention. */
export interface Limit {
  cause: 'context overflow' | 'cut-off replies';
  load: number;
  /** The setting that would lift it. */
  advice: string;
}

export const isBlocked = ({ outcome }: Result): boolean => outcome === 'cut off' || outcome === 'overflow';

/** On one axis, the lowest load with an overflow, or from which half the replies or more were cut off. */
export function limitOf(results: readonly Result[]): Limit | null {
  const sorted = results.filter(({ outcome }) => outcome !== 'error').sort((a, b) => a.row.load - b.row.load);
  const loads = new Set(sorted.filter(isBlocked).map(({ row }) => row.load));
  for (const load of loads) {
    const from = sorted.filter(({ row }) => row.load >= load);
    const { providerId } = from[0] as Result;
    if (from.some(({ row, outcome }) => row.load === load && outcome === 'overflow'))
      return { cause: 'context overflow', load, advice: windowAdvice(providerId) };
    const blocked = from.filter(isBlocked).length;
    if (blocked === from.length || (blocked >= 2 && blocked >= from.length / 2))
      return { cause: 'cut-off replies', load, advice: capAdvice(providerId) };
  }
  return null;
}

/** Only whole replies under the limit say anything about attention. */
export function underLimit(results: readonly Result[], limit: Limit | null): Result[] {
  return results.filter(({ outcome, row }) => outcome === 'answered' && (!limit || row.load < limit.load));
}
