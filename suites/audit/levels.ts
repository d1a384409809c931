import { groupBy } from '../../core/groups.js';
import type { Row, RowMetadata } from '../../core/row.js';

/**
 * Pairs each row with the row of the same sample at the next heavier load. If a sample is drawn more than once,
 * `drawOf` says which draw a row is from.
 */
export function successiveLevels<T extends { row: Row }>(
  rows: readonly T[],
  drawOf: (metadata: RowMetadata) => unknown,
): [T, T][] {
  const sampleOf = ({ row: { metadata } }: T): string => `${metadata.axis} ${metadata.sample} ${drawOf(metadata)}`;
  return [...groupBy(rows, sampleOf).values()].flatMap((levels) => {
    levels.sort((a, b) => Number(a.row.metadata.load) - Number(b.row.metadata.load));
    return levels.slice(1).map((heavier, at): [T, T] => [levels[at] as T, heavier]);
  });
}

/** How many of the lighter row's items the heavier one does not hold in the same order. */
export function lostInOrder(lighter: readonly string[], heavier: readonly string[]): number {
  let from = 0;
  return lighter.filter((item) => {
    const at = heavier.indexOf(item, from);
    if (at >= 0) from = at + 1;
    return at < 0;
  }).length;
}
