// The gate's options that need no earlier run: floors on scores and spans, and limits on drops.
import { groupBy } from '../../core/groups.js';
import { type Entry, suiteRows } from '../entries.js';
import { axesOf, type SuiteOutline } from '../outline.js';
import { scoresOf } from '../profile.js';
import { isAdaptive } from '../read/row-facts.js';
import { dropLimit } from './drop-limits.js';
import type { GateOptions } from './gate-options.js';
import { spanFloor } from './span-gate.js';
import type { Finding } from './verdict.js';

type Option = 'min' | 'minSpan' | 'maxDrop';

/**
 * Reports names that match no suite, axis or task. A misspelt name would otherwise make a floor that checks nothing.
 */
export function unknownNames(options: GateOptions, outlines: readonly SuiteOutline[]): Finding[] {
  const axes = axesOf(outlines).map(({ name }) => name);
  const unknown = (option: Option, known: readonly string[]): Finding[] =>
    Object.keys(options[option])
      .filter((name) => !known.includes(name))
      .map((name) => ({ status: 'unjudged', kind: 'unknown name', option, name, known }));
  const everyPart = [...outlines.flatMap(({ name, tasks }) => [name, ...tasks]), ...axes];
  return [...unknown('min', everyPart), ...unknown('minSpan', axes), ...unknown('maxDrop', axes)];
}

/** The levels of a score at which every call failed. These tend to be the heaviest, which leaves the score too high. */
function lostLevels({ results }: Entry, part: string): string[] {
  const calls = results.filter(({ row }) => !isAdaptive(row));
  const named = (['suite', 'axis', 'task'] as const)
    .map((field) => calls.filter(({ row }) => row[field] === part))
    .find(({ length }) => length > 0);
  const scored = named ? suiteRows(named, named[0]?.row.suite ?? '') : [];
  const levels = groupBy(scored, ({ row }) => `${row.task} at ${row.load}\n${row.stratum}`);
  return [...levels].flatMap(([level, rows]) =>
    rows.some(({ grade }) => grade) ? [] : (level.split('\n')[0] as string),
  );
}

function scoreFloor(entry: Entry, part: string, floor: number, outlines: readonly SuiteOutline[]): Finding | undefined {
  const { suites, axes, tasks } = scoresOf(entry, outlines);
  const score = { ...tasks, ...axes, ...suites }[part]?.score;
  const isUnder = score !== undefined && score < floor;
  const levels = lostLevels(entry, part);
  if (levels.length > 0 && !isUnder) return { status: 'unjudged', kind: 'lost levels', entry, part, levels };
  return score === undefined
    ? undefined
    : { status: isUnder ? 'fail' : 'pass', kind: 'score floor', entry, part, score, floor };
}

/** `entries` are one provider's. It has several when its rows were made with different options. */
export function floorFindings(
  entries: readonly Entry[],
  options: GateOptions,
  outlines: readonly SuiteOutline[],
): Finding[] {
  const judge = (
    option: Option,
    part: string,
    findingOf: (entry: Entry, bound: number) => Finding | undefined,
  ): Finding[] => {
    const bound = options[option][part];
    if (bound === undefined) return [];
    const found = entries.flatMap((entry) => findingOf(entry, bound) ?? []);
    return found.length > 0
      ? found
      : [{ status: 'unjudged', kind: 'nothing to hold to', entry: entries[0] as Entry, option, part }];
  };
  const axes = axesOf(outlines);
  return [
    ...Object.keys(options.min).flatMap((part) =>
      judge('min', part, (entry, floor) => scoreFloor(entry, part, floor, outlines)),
    ),
    ...axes.flatMap((axis) => judge('minSpan', axis.name, (entry, floor) => spanFloor(entry, axis, floor))),
    ...axes.flatMap((axis) => judge('maxDrop', axis.name, (entry, limit) => dropLimit(entry, axis, limit))),
  ];
}
