import type { Dim } from './algebra.js';
import { formatPoint, readPoint } from './points.js';
import { formatQuery, QUERY_TYPES, type Query, type QueryType } from './queries.js';
import type { Statement } from './space.js';
import { formatTransform, readTransform } from './transforms.js';

/** A line with no geometry in it. */
export interface Filler {
  kind: 'filler';
  text: string;
}

export type Line = Statement | Query | Filler;

function answerForms(dim: Dim, types: readonly QueryType[]): string {
  const tuple = dim === 3 ? '(x, y, z)' : '(x, y)';
  const opening = 'End with one line per query, numbers to two decimals, like this:';
  if (types.every((type) => type === 'position')) return `${opening} [Answer q_ID] ${tuple}`;
  const forms: Record<QueryType, string> = {
    position: `${tuple} for a position`,
    distance: 'one number for a distance',
    closer: "the point's name for a choice",
    farthest: "the point's name for a choice",
  };
  const used = new Set(QUERY_TYPES.filter((type) => types.includes(type)).map((type) => forms[type]));
  return `${opening} [Answer q_ID] value\nThe value is ${[...used].join(', or ')}.`;
}

/** The same for every level, so that nothing announces transforms or noise. */
export function preamble(dim: Dim, types: readonly QueryType[]): string {
  const angles =
    dim === 3
      ? 'The polar angle is measured from the +z axis, the azimuth from +x toward +y. Rotations follow the right-hand rule.'
      : 'Angles are measured from +x toward +y. Rotations turn the same way, counterclockwise.';
  return `Work through this ${dim}D geometry scenario from top to bottom and answer each query as things stand at its line.

Rules:
- Point O is the origin, ${dim === 3 ? '(0, 0, 0)' : '(0, 0)'}, and never moves.
- A direction gives only the heading: scale it to length 1 first. A line extends without end.
- ${angles}
- A point follows the points it is defined from: when they move, work it out again from its definition. The offsets, directions and angles in a definition never change.
- A transform moves all the points it lists at once, each from where it stands. From then on a listed point no longer follows its definition: it stays put until another transform lists it.

${answerForms(dim, types)}`;
}

export function formatLine(line: Line, dim: Dim): string {
  switch (line.kind) {
    case 'point':
      return formatPoint(line, dim);
    case 'transform':
      return formatTransform(line, dim);
    case 'query':
      return formatQuery(line);
    case 'filler':
      return line.text;
  }
}

const NAME_OR_NUMBER = /Point [A-Z]\d*|-?\d+(?:\.\d+)?/g;

/** The inverse of `formatLine`. Any other line, such as a rule, is filler. */
export function readLine(text: string, dim: Dim): Line {
  const filler: Line = { kind: 'filler', text };
  if (text.startsWith('- ') || !text.includes('Point ')) return filler;
  const names: string[] = [];
  const numbers: number[] = [];
  for (const found of text.match(NAME_OR_NUMBER) ?? []) {
    if (found.startsWith('P')) names.push(found.slice('Point '.length));
    else numbers.push(Number(found));
  }
  const id = /^\[Query (\w+)\]/.exec(text)?.[1];
  if (!id) return readPoint(text, names, numbers, dim) ?? readTransform(text, names, numbers, dim) ?? filler;
  const queries = QUERY_TYPES.map((type): Query => ({ kind: 'query', type, id, points: names }));
  return queries.find((query) => formatQuery(query) === text) ?? filler;
}
