// The plan mark in each row's metadata. It gives the size of the whole run and the row's place in it, so missing rows
// or shards can be detected from any part of the results.

export interface PlanMark {
  /** The row's number in the whole run, from 0. */
  place: number;
  /** The same in every row and shard of a run, as `axis=rows,axis=rows digest`. */
  run: string;
  /** The number of shards. */
  parts: number;
}

/**
 * The shard, counted from 1, of the row at `place`. Rows are dealt in snake order (1, 2, 3, 3, 2, 1, …), so that no
 * shard always gets the heavier of two neighbouring levels.
 */
export const shardAt = (place: number, parts: number): number =>
  Math.floor(place / parts) % 2 === 0 ? 1 + (place % parts) : parts - (place % parts);

export const formatPlanMark = ({ place, run, parts }: PlanMark): string =>
  `${place} of ${run}${parts > 1 ? ` in ${parts}` : ''}`;

export function readPlanMark(text: string): PlanMark | undefined {
  const [, place, run, parts = 1] =
    /^(\d{1,9}) of ([\w-]+=\d{1,9}(?:,[\w-]+=\d{1,9})* \w+)(?: in ([1-9]\d{0,8}))?$/.exec(text) ?? [];
  return run ? { place: Number(place), run, parts: Number(parts) } : undefined;
}

/** The rows that the whole run has on each axis. */
export const plannedRows = (run: string): [axis: string, rows: number][] =>
  Array.from(run.matchAll(/([\w-]+)=(\d+)/g), ([, axis, rows]) => [axis as string, Number(rows)]);
