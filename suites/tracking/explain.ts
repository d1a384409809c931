import type { Row } from '../../core/row.js';
import { formatPlace } from '../../generators/tracking/lines.js';
import { readList, type Statement } from '../../generators/tracking/read.js';
import type { TrackingKey } from '../../generators/tracking/sample.js';

/** The statements needed to find a point's place: its moves, its chain of links, or its swaps from last to first. */
export function linesBehind(point: string, statements: readonly Statement[]): Statement[] {
  if (statements.some(({ does }) => does === 'moves')) return statements.filter(({ name }) => name === point);
  const used: Statement[] = [];
  let holder = point;
  for (const statement of statements.filter(({ does }) => does === 'swaps').reverse()) {
    const { name, other = '' } = statement;
    if (name !== holder && other !== holder) continue;
    used.push(statement);
    holder = name === holder ? other : name;
  }
  const placing = new Map(statements.filter(({ does }) => does !== 'swaps').map((each) => [each.name, each]));
  for (let step = placing.get(holder); step && used.length < statements.length; step = placing.get(step.other ?? ''))
    used.push(step);
  return used;
}

export function explain({ vars: { prompt }, assert: [{ config }] }: Row<TrackingKey>): string[] {
  const statements = readList(prompt);
  return config.queries.flatMap(({ id, point, key, position }) => [
    `${id} asks about Point ${point}. Only these lines matter:`,
    ...linesBehind(point, statements).map(({ line, text }) => `${String(line).padStart(7)}  ${text}`),
    `key ${formatPlace(key)}${position ? `, position ${position}` : ''}`,
  ]);
}
