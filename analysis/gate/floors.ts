// The gate's options that need no earlier run: floors on scores and spans, and limits on drops.
import { groupBy } from '../../core/groups.js';
import { type Entry, suiteRows } from '../entries.js';
import { entryByMetric, metricsOf } from '../metrics.js';
import { axesOf, type SuiteOutline } from '../outline.js';
import { scoresOf } from '../profile.js';
import { isAdaptive } from '../read/row-facts.js';
import { dropLimit } from './drop-limits.js';
import type { GateOptions } from './gate-options.js';
import { spanFloor } from './span-gate.js';
import type { Finding } from './verdict.js';

type Option = 'min' | 'minSpan' | 'maxDrop';

const partsOf = (outlines: readonly SuiteOutline[]): string[] =>
  outlines.flatMap(({ name, tasks, axes }) => [name, ...tasks, ...axes.map((axis) => axis.name)]);

/**
 * Reports names that match no suite, axis, task or metric. A misspelt name would otherwise make a floor that checks nothing.
 */
export function unknownNames(options: GateOptions, outlines: readonly SuiteOutline[]): Finding[] {
  const axes = axesOf(outlines).map(({ name }) => name);
  const unknown = (option: Option, known: readonly string[]): Finding[] =>
    Object.keys(options[option])
      .filter((name) => !known.includes(name))
      .map((name) => ({ status: 'unjudged', kind: 'unknown name', option, name, known }));
  const metrics = metricsOf(outlines).map((metric) => metric.toLowerCase());
  return [
    ...unknown('min', [...partsOf(outlines), ...metrics]),
    ...unknown('minSpan', axes),
    ...unknown('maxDrop', [...axes, ...metrics]),
  ];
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
  // A search spends its rows where the tests begin to fail, so its score is much the same whatever the limit.
  const isSearched = entry.results.some(
    ({ row }) => ['limit', 'drop'].includes(row.stop?.goal ?? '') && [row.suite, row.axis, row.task].includes(part),
  );
  if (isSearched) return { status: 'unjudged', kind: 'chosen rows', entry, part };
  const isUnder = score !== undefined && score < floor;
  const levels = lostLevels(entry, part);
  if (levels.length > 0 && !isUnder) return { status: 'unjudged', kind: 'lost levels', entry, part, levels };
  return score === undefined
    ? undefined
    : { status: isUnder ? 'fail' : 'pass', kind: 'score floor', entry, part, score, floor };
}

/** Floors and limits that name an assertion's `metric`. A limit holds on every axis. Names are given in lower case. */
function metricFindings(
  entries: readonly Entry[],
  { min, maxDrop }: GateOptions,
  outlines: readonly SuiteOutline[],
): Finding[] {
  const { name: suite = '', axes = [] } = outlines.find(({ ownTests }) => ownTests) ?? {};
  return metricsOf(outlines).flatMap((metric) => {
    const narrowed = entries.map((entry) => entryByMetric(entry, metric)).filter(({ rows }) => rows.length > 0);
    const judge = (
      option: Option,
      bounds: Record<string, number>,
      findingsOf: (entry: Entry, bound: number) => Finding[],
    ): Finding[] => {
      if (!Object.hasOwn(bounds, metric.toLowerCase())) return [];
      if (narrowed.length === 0)
        return [{ status: 'unjudged', kind: 'nothing to hold to', entry: entries[0] as Entry, option, part: metric }];
      return narrowed.flatMap((entry) => findingsOf(entry, bounds[metric.toLowerCase()] as number));
    };
    return [
      ...judge('min', min, (entry, floor) =>
        [scoreFloor(entry, suite, floor, outlines) ?? []].flat().map((found) => ({ ...found, part: metric })),
      ),
      ...judge('maxDrop', maxDrop, (entry, limit) =>
        axes.flatMap((axis) =>
          [dropLimit(entry, axis, limit) ?? []]
            .flat()
            .map((found) => ({ ...found, axis: { ...axis, name: `${metric} on ${axis.name}` } })),
        ),
      ),
    ];
  });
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
    ...Object.keys(options.min)
      .filter((part) => partsOf(outlines).includes(part))
      .flatMap((part) => judge('min', part, (entry, floor) => scoreFloor(entry, part, floor, outlines))),
    ...axes.flatMap((axis) => judge('minSpan', axis.name, (entry, floor) => spanFloor(entry, axis, floor))),
    ...axes.flatMap((axis) => judge('maxDrop', axis.name, (entry, limit) => dropLimit(entry, axis, limit))),
    ...metricFindings(entries, options, outlines),
  ];
}
