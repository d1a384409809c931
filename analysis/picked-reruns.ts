// Detects a file that reran only the worst rows of another. Averaging the two would bias the score upward.
import { groupBy } from '../core/groups.js';
import type { Result } from './read/result.js';
import { isAdaptive } from './read/row-facts.js';

/** Each row's lowest score over the providers. A row with a failed call has none. */
function lowestScores(results: readonly Result[]): Map<string, number | undefined> {
  const lowest = (calls: readonly Result[]): number | undefined =>
    calls.every(({ grade }) => grade)
      ? calls.reduce((low, { grade }) => Math.min(low, grade?.score ?? 1), 1)
      : undefined;
  return new Map([...groupBy(results, ({ row }) => row.key)].map(([key, calls]) => [key, lowest(calls)]));
}

/** With fewer rows, a short run could match another's worst rows by chance. */
const FEWEST_ROWS = 2;

function isPickedFrom(rerun: readonly Result[], first: readonly Result[]): boolean {
  const runs = new Set(first.map(({ row }) => row.plan?.run));
  // Rows from a different plan were selected by their options, and not by their scores.
  if (!runs.has(undefined) && rerun.some(({ row }) => !runs.has(row.plan?.run))) return false;
  const providers = new Set(first.map(({ provider }) => provider));
  if (!rerun.some(({ provider }) => providers.has(provider))) return false;
  const scores = lowestScores(first);
  const again = new Set(rerun.map(({ row }) => row.key));
  if (again.size >= scores.size || [...again].some((key) => !scores.has(key))) return false;
  const scoresWhere = (isAgain: boolean): number[] =>
    [...scores].flatMap(([key, score]) => (again.has(key) === isAgain ? (score ?? []) : [])).sort((a, b) => a - b);
  const inside = scoresWhere(true);
  const outside = scoresWhere(false);
  return inside.length >= FEWEST_ROWS && (inside.at(-1) as number) < (outside[0] ?? 0);
}

/**
 * Maps each file that holds only the lowest-scoring rows of another, as `--filter-failing` makes, to that other file. A
 * second try at the misses alone can only raise a score.
 */
export function pickedReruns(results: readonly Result[]): Map<string, string> {
  const fixed = results.filter(({ row }) => !isAdaptive(row));
  const files = [...groupBy(fixed, ({ source }) => source)];
  const firstRows = new Map(files.map(([source, ofFile]) => [source, ofFile[0]?.row.key]));
  return new Map(
    files.flatMap(([source, ofFile]) => {
      const first = files.find(
        ([other, ofOther]) =>
          other !== source &&
          ofOther.some(({ row }) => row.key === firstRows.get(source)) &&
          isPickedFrom(ofFile, ofOther),
      );
      return first ? [[source, first[0]] as const] : [];
    }),
  );
}

/** Drops the results of picked reruns. A rerun of a call that errored is the row's first grade, so it stays. */
export function withoutSecondTries(results: readonly Result[], picked: ReadonlyMap<string, string>): readonly Result[] {
  if (picked.size === 0) return results;
  const callOf = ({ provider, prompt, row }: Result): string => `${provider}\n${prompt}\n${row.key}`;
  const graded = new Set(results.filter(({ source, grade }) => grade && !picked.has(source)).map(callOf));
  return results.filter((result) => !picked.has(result.source) || !graded.has(callOf(result)));
}
