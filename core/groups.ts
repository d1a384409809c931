/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

export function sum<T>(items: readonly T[], of: (item: T) => number): number {
  return items.reduce((total, item) => total + of(item), 0);
}

export function mean<T>(items: readonly T[], of: (item: T) => number): number {
  return sum(items, of) / items.length;
}

/** The largest value, or `least` if none is larger. Spreading a long list into Math.max would overflow the stack. */
export function maxOf<T>(items: readonly T[], of: (item: T) => number, least = 0): number {
  return items.reduce((best, item) => Math.max(best, of(item)), least);
}

/** The distinct numbers, smallest first. */
export const ascending = (numbers: readonly number[]): number[] => [...new Set(numbers)].sort((a, b) => a - b);

/** Groups as `groupBy` does, with the largest first. Groups of one size keep the order of their first items. */
export const largestGroups = <T, K>(items: Iterable<T>, keyOf: (item: T) => K): [K, T[]][] =>
  [...groupBy(items, keyOf)].sort(([, a], [, b]) => b.length - a.length);
