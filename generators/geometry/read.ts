import type { Dim } from './algebra.js';
import type { Query } from './queries.js';
import { ancestry, type Statement } from './space.js';
import { type Line, readLine } from './wording.js';

/** A scenario as its prompt states it. Rows carry no trace: it is read back when needed. */
export interface StatedScenario {
  dim: Dim;
  /** One for each line of the prompt. The rules count as filler. */
  lines: Line[];
  statements: Statement[];
  queries: Query[];
  /** The points that the queries depend on. The others are noise. */
  chain: Set<string>;
}

export function readScenario(prompt: string): StatedScenario {
  const dim = prompt.includes('this 2D geometry') ? 2 : 3;
  const lines = prompt.split('\n').map((text) => readLine(text, dim));
  const statements = lines.filter((line) => line.kind === 'point' || line.kind === 'transform');
  const queries = lines.filter((line) => line.kind === 'query');
  const asked = queries.flatMap((query) => query.points);
  return { dim, lines, statements, queries, chain: ancestry(statements, asked) };
}
