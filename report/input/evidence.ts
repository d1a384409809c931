import type { Result } from './result.js';
import { isSearchRow } from './row-facts.js';

export const MISSES_SHOWN = 5;

/** The lowest score first, and then the lightest row: failing an easy one says the most. */
export function worstFirst(a: Result, b: Result): number {
  return (a.grade?.score ?? 0) - (b.grade?.score ?? 0) || a.row.load - b.row.load || (a.row.id < b.row.id ? -1 : 1);
}

/** A user's own test can pass with less than a full score. */
export const isFlawless = ({ grade, row }: Result): boolean =>
  (row.sourceTest === undefined ? grade?.score : grade?.spanValue) === 1;

/** Of a user's own test, only the replies with no load and the lightest failure keep their text. */
function lightestFailureKeeper(): (result: Result) => void {
  const lightest = new Map<string, Result>();
  return (result) => {
    const { provider, prompt, column, row, outcome } = result;
    if (row.load === 0) return;
    const key = JSON.stringify([provider, prompt, column, row.cluster, row.variant]);
    const kept = lightest.get(key);
    const isLighter = !kept || (row.load - kept.row.load || (row.id < kept.row.id ? -1 : 1)) < 0;
    const dropped =
      outcome === 'answered' && !isFlawless(result) && isLighter ? lightest.set(key, result) && kept : result;
    if (dropped) dropped.said = undefined;
  };
}

/** Returns a function that takes each result in turn, and lets only the worst keep their text. */
export function worstEvidenceKeeper(): (result: Result) => Result {
  const worst = new Map<string, Result[]>();
  const keepSaid = lightestFailureKeeper();
  return (result) => {
    if (result.said) keepSaid(result);
    if (!result.grade || isFlawless(result) || isSearchRow(result.row)) result.evidence = undefined;
    if (!result.evidence) return result;
    const key = JSON.stringify([result.provider, result.prompt, result.column, result.row.suite, result.row.variant]);
    const kept = worst.get(key) ?? [];
    worst.set(key, kept);
    if (kept.some((other) => other.row.id === result.row.id && other.grade?.score === result.grade?.score)) {
      result.evidence = undefined;
      return result;
    }
    kept.push(result);
    for (const dropped of kept.sort(worstFirst).splice(MISSES_SHOWN)) dropped.evidence = undefined;
    return result;
  };
}
