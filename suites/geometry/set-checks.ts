// The geometry guarantees that compare rows: across the levels of a sample, and across the samples of a level.
import { groupBy } from '../../core/groups.js';
import type { Ledger } from '../../core/ledger.js';
import type { GeometrySettings } from '../../generators/geometry/options.js';
import { GEOMETRY_TASKS } from '../../generators/geometry/tasks.js';
import { lostInOrder, successiveLevels } from '../audit/levels.js';
import { MEASURES } from './measures.js';
import type { ReadRow } from './row-checks.js';

const STANDARD_TASKS = new Set(GEOMETRY_TASKS.filter(({ standard }) => standard).map(({ name }) => name));

/**
 * The lines that the same sample must keep at a heavier load. A query's words are sorted, because a choice's options
 * may be reordered to balance where the right answer appears.
 */
function coreLines({ row, lines, chain }: ReadRow): string[] {
  const { axis } = row.metadata;
  if (axis === 'sustained') return chain.map(({ line }) => lines[line - 1] as string);
  if (axis === 'shifting')
    return lines.map((line) =>
      line.startsWith('[Query')
        ? line
            .split(/[ ,?]+/)
            .sort()
            .join(' ')
        : line,
    );
  return [...lines, JSON.stringify(row.assert[0].config.queries)];
}

function checkCores(rows: readonly ReadRow[], ledger: Ledger): void {
  // Ladders draw different point names from the standard tasks, so the two are compared separately.
  for (const [lighter, heavier] of successiveLevels(rows, ({ task }) => STANDARD_TASKS.has(task))) {
    const kept = coreLines(lighter);
    const within = coreLines(heavier).slice(0, lighter.row.metadata.axis === 'sustained' ? kept.length : undefined);
    ledger.record(
      MEASURES.coreChanges,
      lostInOrder(kept, within),
      heavier.row.metadata.id,
      `against ${lighter.row.metadata.id}`,
    );
  }
}

function checkPlaces(rows: readonly ReadRow[], ledger: Ledger): void {
  const choices = rows.flatMap(({ row, played }) =>
    played.filter(({ options }) => options.length > 0).map((query) => ({ row, query })),
  );
  for (const level of groupBy(
    choices,
    ({ row, query }) => `${row.metadata.task} ${row.metadata.load} ${query.ask.id}`,
  ).values()) {
    const [{ row, query }] = level as [(typeof level)[number]];
    const places = level.map(({ query: { ask, options, answer } }) =>
      ask.names.slice(-options.length).indexOf(answer as string),
    );
    const counts = query.options.map((_, place) => places.filter((each) => each === place).length);
    ledger.record(
      MEASURES.placeGap,
      Math.max(...counts) - Math.min(...counts),
      row.metadata.id,
      `${query.ask.id}, over this level's samples`,
    );
  }
}

/**
 * Checks that every point type and transform appears. That is guaranteed only if all nine standard tasks run, with at
 * least as many samples as there are point types.
 */
function checkTypes(rows: readonly ReadRow[], { pointTypes, transformTypes }: GeometrySettings, ledger: Ledger): void {
  const standard = rows.filter(({ row }) => STANDARD_TASKS.has(row.metadata.task));
  const distinct = (name: 'task' | 'sample'): number => new Set(standard.map(({ row }) => row.metadata[name])).size;
  if (distinct('task') < STANDARD_TASKS.size || distinct('sample') < pointTypes.length) return;
  const seen = new Set(standard.flatMap(({ instructions }) => instructions.map(({ type }) => type)));
  const absent = [...pointTypes, ...transformTypes].filter((type) => !seen.has(type));
  ledger.record(MEASURES.absentTypes, absent.length, 'all rows', absent.join(', '));
}

/** The guarantees that hold between rows. */
export function checkGeometrySet(
  rows: readonly ReadRow[],
  settings: GeometrySettings,
  ledger: Ledger,
  isShard: boolean,
): void {
  checkCores(rows, ledger);
  if (isShard) return;
  checkPlaces(rows, ledger);
  checkTypes(rows, settings, ledger);
}
