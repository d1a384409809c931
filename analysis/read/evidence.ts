// Decides, while results are read, which keep their prompt and reply for the report. The rest drop them to save memory.
import type { Result } from './result.js';
import { isAdaptive, isBaseline } from './row-facts.js';

export const MISSES_SHOWN = 5;
export const EXAMPLES_SHOWN = 2;

export const lightestFirst = (a: Result, b: Result): number =>
  a.row.load - b.row.load || (a.row.id < b.row.id ? -1 : 1);

export const slipsIn = ({ grade }: Result): string[] => grade?.queries.flatMap(({ slip }) => slip ?? []) ?? [];

/** The lowest score first, and then the lightest row: failing an easy one says the most. */
export function worstFirst(a: Result, b: Result): number {
  return (a.grade?.score ?? 0) - (b.grade?.score ?? 0) || lightestFirst(a, b);
}

export const isFlawless = ({ grade }: Result): boolean => grade?.score === 1;

/** For a user's own test, keeps the texts of only the replies at load 0 and the failure at the lightest load. */
function lightestFailureKeeper(): (result: Result) => void {
  const lightest = new Map<string, Result>();
  return (result) => {
    const { provider, prompt, column, row, outcome, grade } = result;
    if (isBaseline(row)) return;
    const key = JSON.stringify([provider, prompt, column, row.cluster, row.variant]);
    const kept = lightest.get(key);
    const isLighter = !kept || lightestFirst(result, kept) < 0;
    // A truncated reply that met its assertions may still count as a failure once the whole run is read, so keep its
    // text.
    if (outcome === 'cut off' && isFlawless(result)) return;
    const dropped = grade && !isFlawless(result) && isLighter ? lightest.set(key, result) && kept : result;
    if (dropped) dropped.testTexts = undefined;
  };
}

/**
 * Returns a function to call on each result. Only the worst misses, and a few examples of each slip, keep their text.
 */
export function evidenceKeeper(): (result: Result) => Result {
  const lists = new Map<string, Result[]>();
  // A reference count: how many lists hold each result. A result's text is dropped when its count reaches 0.
  const holders = new Map<Result, number>();
  const release = (result: Result): void => {
    const left = (holders.get(result) ?? 0) - 1;
    if (left > 0) holders.set(result, left);
    else if (holders.delete(result)) result.evidence = undefined;
  };
  const offer = (result: Result, key: string, order: typeof worstFirst, capacity: number): void => {
    const kept = lists.get(key) ?? [];
    if (kept.some((other) => other.row.id === result.row.id && other.grade?.score === result.grade?.score)) return;
    lists.set(key, kept).get(key)?.push(result);
    holders.set(result, (holders.get(result) ?? 0) + 1);
    kept.sort(order).splice(capacity).forEach(release);
  };
  const keepTestTexts = lightestFailureKeeper();

  return (result) => {
    if (result.testTexts) keepTestTexts(result);
    if (!result.grade || isFlawless(result)) result.evidence = undefined;
    if (!result.evidence) return result;
    const key = JSON.stringify([result.provider, result.prompt, result.column, result.row.suite, result.row.variant]);
    holders.set(result, 1);
    if (!isAdaptive(result.row)) offer(result, key, worstFirst, MISSES_SHOWN);
    for (const slip of slipsIn(result)) offer(result, key + slip, lightestFirst, EXAMPLES_SHOWN);
    release(result);
    return result;
  };
}
