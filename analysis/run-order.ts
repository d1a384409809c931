// Puts the runs of a history in order.
import { byName } from '../core/text.js';
import type { Result } from './read/result.js';

export interface RunFile {
  path: string;
  results: readonly Result[];
}

/** What the order of the runs rests on. JSONL has no date. */
export type RunOrder = 'dates' | 'numbers' | 'given';

export const dateOf = ({ results }: RunFile): string | undefined => results[0]?.origin?.date;

/** The ways in which shells sort the names that a pattern matches. Each puts run10 before run9. */
const SHELL_ORDERS: readonly ((a: string, b: string) => number)[] = [
  (a, b) => Number(a > b) - Number(a < b),
  (a, b) => a.localeCompare(b, 'en'),
  (a, b) => a.localeCompare(b, 'en', { ignorePunctuation: true }),
];

/** Undated files keep the order that they were given in, unless that is a shell's, which takes no account of numbers. */
export function inRunOrder(files: readonly RunFile[]): { ordered: readonly RunFile[]; order: RunOrder } {
  const timeOf = (file: RunFile): number => Date.parse(dateOf(file) as string);
  if (files.every(dateOf)) return { ordered: files.toSorted((a, b) => timeOf(a) - timeOf(b)), order: 'dates' };
  const isSortedBy = (compare: (a: string, b: string) => number): boolean =>
    files.slice(1).every(({ path }, at) => compare((files[at] as RunFile).path, path) <= 0);
  return SHELL_ORDERS.some(isSortedBy) && !isSortedBy(byName)
    ? { ordered: files.toSorted((a, b) => byName(a.path, b.path)), order: 'numbers' }
    : { ordered: files, order: 'given' };
}
