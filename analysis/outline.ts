import { UNEXPLAINED } from '../core/grade.js';
import { groupBy } from '../core/groups.js';
import { type Grid, namedTasks, type Suite } from '../core/suite.js';
import { byName } from '../core/text.js';
import type { Result } from './read/result.js';

export interface AxisOutline {
  name: string;
  unit: string;
  oneUnit?: string | undefined;
  unitFirst?: boolean | undefined;
  /** Its lightest load. For a suite that is not loaded, 0. */
  least: number;
  /** The part of the grade that its span is fitted to, if not the whole. */
  spanOf?: string | undefined;
  about?: string | undefined;
}

export interface GridOutline extends Pick<Grid, 'title' | 'rowHead' | 'brief'> {
  rows: string[];
  columns: string[];
  cells: { task: string; row: string; column: string }[];
}

/**
 * An outline is what a report needs to know of a suite: its axes, tasks, parts and slips. It can be built from results
 * alone. If the suite is loaded, its definition adds order and layout.
 */
export interface SuiteOutline {
  name: string;
  /** The protocol of its results. Undefined if it has none. */
  protocol: string | undefined;
  axes: AxisOutline[];
  tasks: string[];
  /** Empty for a suite that is not loaded. */
  standardTasks: string[];
  /**
   * The parts of its score. `key` names one in a profile, prefixed with the suite if an earlier suite has that name.
   */
  parts: { name: string; key: string }[];
  slips: string[];
  grid?: GridOutline | undefined;
  /** Its rows are the user's own tests, under load. */
  ownTests: boolean;
  about?: string | undefined;
  credit?: string | undefined;
}

/** The known names in their order, and then the others that were seen. */
const withOthers = (known: readonly string[], seen: Iterable<string>): string[] => [
  ...new Set([...known, ...[...new Set(seen)].sort(byName)]),
];

export const axisOutline = (
  name: string,
  { unit, oneUnit, unitFirst, least, spanOf, about }: Omit<AxisOutline, 'name'>,
): AxisOutline => ({
  name,
  unit,
  oneUnit,
  unitFirst,
  least,
  spanOf,
  about,
});

function gridOf({ title, rowHead, brief, columns, cellOf }: Grid, tasks: readonly string[]): GridOutline {
  const cells = tasks.flatMap((task) => {
    const [row, column] = cellOf(task) ?? [];
    return row === undefined || column === undefined ? [] : { task, row, column };
  });
  const heads = (side: 'row' | 'column'): string[] => {
    const names = [...new Set(cells.map((cell) => cell[side]))];
    return names.every((name) => /\d/.test(name)) ? names.sort(byName) : names;
  };
  return { title, rowHead, brief, rows: heads('row'), columns: [...(columns ?? heads('column'))], cells };
}

function outlineOf(
  name: string,
  suite: Suite | undefined,
  results: readonly Result[],
  takenParts: Set<string>,
): SuiteOutline {
  const named = suite ? namedTasks(suite) : [];
  const units = new Map(results.map(({ row }) => [row.axis, row.unit]));
  const ownTests = results[0]?.row.sourceTest !== undefined;
  const seenTasks = new Set(results.map(({ row }) => row.task));
  const tasks = withOthers(
    named.map((task) => task.name),
    seenTasks,
  );
  const parts = withOthers(
    suite?.parts ?? [],
    results.flatMap(({ grade }) => Object.keys(grade?.parts ?? {})),
  );
  const slips = results.flatMap(({ grade }) => grade?.queries.flatMap(({ slip }) => slip ?? []) ?? []);
  const keyOf = (part: string): string => (takenParts.has(part) ? `${name}_${part}` : takenParts.add(part) && part);
  return {
    name,
    protocol: results[0]?.row.protocol,
    axes: withOthers(Object.keys(suite?.axes ?? {}), units.keys()).map((axis) =>
      axisOutline(axis, suite?.axes[axis] ?? { unit: units.get(axis) as string, least: 0 }),
    ),
    tasks,
    standardTasks: named.filter(({ standard }) => standard).map((task) => task.name),
    parts: parts.map((part) => ({ name: part, key: keyOf(part) })),
    slips: withOthers(suite?.slips ?? [], slips).filter((slip) => slip !== UNEXPLAINED.name),
    grid:
      suite?.grid &&
      gridOf(
        suite.grid,
        tasks.filter((task) => seenTasks.has(task)),
      ),
    ownTests,
    about: suite?.about,
    credit: suite?.credit,
  };
}

/** Reports key their figures by name, so this drops the axes and tasks whose names another suite's results use. */
function withoutForeignNames(outline: SuiteOutline, owners: ReadonlyMap<string, string>): SuiteOutline {
  const isOwn = (kind: string, name: string): boolean =>
    (owners.get(`${kind} ${name}`) ?? outline.name) === outline.name;
  const axes = outline.axes.filter(({ name }) => isOwn('axis', name));
  return { ...outline, axes, tasks: outline.tasks.filter((task) => isOwn('task', task)) };
}

/** The loaded suites, and then any other that has results. */
export function outlinesOf(suites: readonly Suite[], results: readonly Result[]): SuiteOutline[] {
  const owners = new Map<string, string>();
  for (const row of new Set(results.map((result) => result.row)))
    owners.set(`axis ${row.axis}`, row.suite).set(`task ${row.task}`, row.suite);
  const bySuite = groupBy(results, ({ row }) => row.suite);
  const takenParts = new Set<string>();
  return withOthers(
    suites.map(({ name }) => name),
    bySuite.keys(),
  )
    .map((name) =>
      outlineOf(
        name,
        suites.find((suite) => suite.name === name),
        bySuite.get(name) ?? [],
        takenParts,
      ),
    )
    .map((outline) => withoutForeignNames(outline, owners));
}

export const axesOf = (outlines: readonly SuiteOutline[]): AxisOutline[] => outlines.flatMap(({ axes }) => axes);

export const slipsOf = (outlines: readonly SuiteOutline[]): string[] => [
  ...new Set([...outlines.flatMap(({ slips }) => slips), UNEXPLAINED.name]),
];
