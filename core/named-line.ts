import type { QueryGrade } from './grade.js';

/** The line of the prompt, from 1, that a slip's words name. Grades of every release name it this way. */
export function namedLine({ slipText = '' }: Pick<QueryGrade, 'slipText'>): number | undefined {
  const [, line] = /\bline (\d+)/.exec(slipText) ?? [];
  return line === undefined ? undefined : Number(line);
}
