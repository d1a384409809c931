// The geometry and distraction rows were frozen before rows described themselves, and their first grades had no parts.
// This is the one place where a report knows a suite by name.
import type { Grade } from '../../core/grade.js';

const UNITS: Record<string, string> = {
  selective: 'noise points',
  sustained: 'depth',
  shifting: 'transforms',
  distraction: 'messages',
};
const STANDARD_TASK =
  /^(?:(?:selective|sustained|shifting)_(?:short|medium|long)|distraction_k[246]_n(?:12|24|36|48|60|72))$/;

export const isReleasedSuite = (suite: unknown): boolean => suite === 'geometry' || suite === 'distraction';

/** The metadata that a geometry or distraction row would carry if it described itself. Empty for other suites. */
export function releasedFacts({ suite, task, axis, blocks = '', id, draws }: Record<string, unknown>): object {
  if (!isReleasedSuite(suite)) return {};
  return {
    stratum: `${axis} ${blocks}`,
    cluster: draws === 'independent' ? id : undefined,
    unit: UNITS[String(axis)],
    standard: String(STANDARD_TASK.test(String(task))),
  };
}

/** Adds `parts` and `spanValue` to a distraction grade that was stored without them. */
export function withReleasedParts<G extends Pick<Grade, 'score' | 'queries' | 'parts'>>(suite: string, grade: G): G {
  if (suite !== 'distraction' || grade.parts) return grade;
  const count = Number(grade.queries.some(({ id, tier }) => id === 'count' && tier === 'EXACT'));
  return { ...grade, parts: { count, questions: 2 * grade.score - count }, spanValue: count };
}

const STANDARD_GRID_TASKS = 18;

/**
 * `loads` and `blocks` make tasks on the same grid as the standard ones, and may hit a few of those by chance.
 * Unless the whole standard grid was run, every task on the grid counts.
 */
export function withWholeGrid<T extends { row: { task: string; standard: boolean } }>(
  results: readonly T[],
): readonly T[] {
  const onGrid = ({ row }: T): boolean => /^distraction_k\d+_n\d+$/.test(row.task);
  const standard = new Set(
    results.filter((each) => onGrid(each) && STANDARD_TASK.test(each.row.task)).map(({ row }) => row.task),
  );
  if (standard.size === 0 || standard.size === STANDARD_GRID_TASKS) return results;
  return results.map((each) => (onGrid(each) ? { ...each, row: { ...each.row, standard: true } } : each));
}
