import type { GridOutline, SuiteOutline } from '../../analysis/outline.js';
import type { Profile } from '../../analysis/profile.js';
import type { Report } from '../../analysis/report-data.js';
import { ABSENT, type Cell, type Section } from '../../core/table.js';
import { fixed } from '../../core/text.js';
import { briefCell, filledRows, fullCell } from '../wording/estimates.js';
import { capitalized, nameOf, shownLabel } from '../wording/labels.js';

/** A table row for each model and key that has any score. */
function table(
  providers: readonly Profile[],
  keys: readonly string[],
  cells: (profile: Profile, key: string) => Cell[],
): Cell[][] {
  return filledRows(
    providers.flatMap((profile) => keys.map((key) => [shownLabel(profile), key, ...cells(profile, key)])),
    2,
  );
}

function gridSection(
  providers: readonly Profile[],
  { title, rowHead, brief, rows, columns, cells }: GridOutline,
): Section {
  const cellAt = ({ tasks }: Profile, row: string, column: string): Cell => {
    const task = cells.find((cell) => cell.row === row && cell.column === column)?.task;
    return task === undefined ? ABSENT : (brief ? briefCell : fullCell)(tasks[task]);
  };
  const lines = table(providers, rows, (profile, row) => columns.map((column) => cellAt(profile, row, column)));
  return { title, table: { head: ['Model', rowHead, ...columns], rows: lines } };
}

function listSection(title: string, providers: readonly Profile[], tasks: readonly string[]): Section {
  const rows = table(providers, tasks, (profile, task) => [fullCell(profile.tasks[task])]);
  return { title, table: { head: ['Model', 'Task', 'Score'], rows } };
}

export function taskSections({ providers, suites }: Report): Section[] {
  const offGrid = ({ grid, tasks }: SuiteOutline): string[] =>
    grid ? tasks.filter((task) => !grid.cells.some((cell) => cell.task === task)) : [];
  return [
    ...suites.map(({ name, grid, tasks }) =>
      grid ? gridSection(providers, grid) : listSection(`${capitalized(name)} tasks`, providers, tasks),
    ),
    listSection('Opt-in tasks', providers, suites.flatMap(offGrid)),
  ];
}

export function bestSection(report: Report): Section {
  const everyone = (labels: string[]): boolean => labels.length > 1 && labels.length === report.providers.length;
  const rows = Object.entries(report.best).map(([task, { score, labels }]) => [
    task,
    fixed(score),
    everyone(labels) ? 'all' : labels.map((label) => nameOf(report, label)).join(', '),
  ]);
  return { title: 'Best score on each task', table: { head: ['Task', 'Score', 'Reached by'], rows } };
}
