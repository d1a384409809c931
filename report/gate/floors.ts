import { type Entry, suiteRows } from '../../analysis/entries.js';
import type { GateOptions } from '../../analysis/gate/gate-options.js';
import { type Finding, unjudged } from '../../analysis/gate/verdict.js';
import { axesOf, type SuiteOutline } from '../../analysis/outline.js';
import { scoresOf } from '../../analysis/profile.js';
import { isAdaptive } from '../../analysis/read/row-facts.js';
import { groupBy } from '../../core/groups.js';
import { nearest } from '../../core/nearest.js';
import { fixed, listed } from '../../core/text.js';
import { shownLabel } from '../wording/labels.js';
import { dropLimit } from './drop-limits.js';
import { spanFloor } from './span-gate.js';

export function unknownFloors({ min, minSpan, maxDrop }: GateOptions, outlines: readonly SuiteOutline[]): Finding[] {
  const axes = axesOf(outlines).map(({ name }) => name);
  const all = [...outlines.flatMap(({ name, tasks }) => [name, ...tasks]), ...axes];
  const unknown = (option: string, floors: object, names: readonly string[], kind: string): Finding[] =>
    Object.keys(floors)
      .filter((name) => !names.includes(name))
      .map((name) =>
        unjudged(
          `${option} names "${name}", which is no ${kind} of this run or of a benchmark. Did you mean "${nearest(name, names)}"? If not, run its rows.`,
        ),
      );
  return [
    ...unknown('min', min, all, 'suite, axis or task'),
    ...unknown('minSpan', minSpan, axes, 'axis'),
    ...unknown('maxDrop', maxDrop, axes, 'axis'),
  ];
}

/** The levels behind a score on which every call failed. The heaviest tend to, and the score is then too high. */
function lostLevels({ results }: Entry, name: string): string[] {
  const calls = results.filter(({ row }) => !isAdaptive(row));
  const named = (['suite', 'axis', 'task'] as const)
    .map((field) => calls.filter(({ row }) => row[field] === name))
    .find(({ length }) => length > 0);
  const own = named ? suiteRows(named, named[0]?.row.suite ?? '') : [];
  const levels = groupBy(own, ({ row }) => `${row.task} at ${row.load}\n${row.stratum}`);
  return [...levels].flatMap(([level, rows]) =>
    rows.some(({ grade }) => grade) ? [] : (level.split('\n')[0] as string),
  );
}

function scoreFloor(entry: Entry, name: string, floor: number, outlines: readonly SuiteOutline[]): Finding | undefined {
  const { suites, axes, tasks } = scoresOf(entry, outlines);
  const [score, lost] = [{ ...tasks, ...axes, ...suites }[name]?.score, lostLevels(entry, name)];
  const lead = `${shownLabel(entry)}, ${name}:`;
  if (lost.length > 0 && !(score !== undefined && score < floor))
    return unjudged(`${lead} every call failed on ${listed(lost)}, so the score lacks whole levels. Run those again.`);
  if (score === undefined) return undefined;
  const text = `${lead} ${fixed(score, 3)} is ${score < floor ? 'under' : 'not under'} the floor of ${floor}.`;
  return { status: score < floor ? 'fail' : 'pass', text };
}

/** One provider's entries, of which there are several when its rows were made with different options. */
export function floorFindings(
  entries: readonly Entry[],
  options: GateOptions,
  outlines: readonly SuiteOutline[],
): Finding[] {
  const orElse = (what: string, findingOf: (entry: Entry) => Finding | undefined): Finding[] => {
    const found = entries.flatMap((entry) => findingOf(entry) ?? []);
    const lack = `${shownLabel(entries[0] as Entry)} has no ${what}. Run those rows, or drop that floor.`;
    return found.length > 0 ? found : [unjudged(lack)];
  };
  return [
    ...Object.entries(options.min).flatMap(([name, floor]) =>
      orElse(`score for ${name}`, (entry) => scoreFloor(entry, name, floor, outlines)),
    ),
    ...axesOf(outlines).flatMap((axis) => {
      const floor = options.minSpan[axis.name];
      return floor === undefined ? [] : orElse(`span search on ${axis.name}`, (entry) => spanFloor(entry, axis, floor));
    }),
    ...axesOf(outlines).flatMap((axis) => {
      const limit = options.maxDrop[axis.name];
      return limit === undefined ? [] : orElse(`rows on ${axis.name}`, (entry) => dropLimit(entry, axis, limit));
    }),
  ];
}
