import type { QueryGrade } from './grade.js';

/** The prompt line, counted from 1, that a slip's text refers to. Grades from every release write it as "line N". */
export function namedLine({ slipText = '' }: Pick<QueryGrade, 'slipText'>): number | undefined {
  const [, line] = /\bline (\d+)/.exec(slipText) ?? [];
  return line === undefined ? undefined : Number(line);
}
