// Finds the rows that a run planned and never ran. A call that failed was made, so it is not missing.

import { ascending, groupBy, maxOf, sum } from '../core/groups.js';
import { type PlanMark, plannedRows, shardAt } from '../core/plan-mark.js';
import { range } from '../core/random.js';
import { namedTasks, type Suite } from '../core/suite.js';
import { listed, plural } from '../core/text.js';
import type { Result } from './read/result.js';
import { isAdaptive, type RowFacts } from './read/row-facts.js';
import { stopOf } from './read/stop.js';

type MarkedRow = RowFacts & { plan: PlanMark };

function missingShards(rows: readonly MarkedRow[]): string {
  const parts = rows[0]?.plan.parts ?? 1;
  if (parts === 1 || parts > 10_000 || rows.some(({ plan }) => plan.parts !== parts)) return '';
  const seen = new Set(rows.map(({ plan }) => shardAt(plan.place, parts)));
  const absent = range(parts).flatMap((at) => (seen.has(at + 1) ? [] : `${at + 1}/${parts}`));
  return absent.length > 0 ? `, with all of shard${absent.length > 1 ? 's' : ''} ${listed(absent)}` : '';
}

/** The gaps that the rows' plan marks show. A mark says how many rows its run has, and which one this is. */
function againstMarks(rows: readonly MarkedRow[]): string[] {
  return [...groupBy(rows, ({ plan, seed }) => `${plan.run} ${seed}`).values()].flatMap((rowsOfRun) => {
    const planned = plannedRows((rowsOfRun[0] as MarkedRow).plan.run);
    // An axis that two suites share has its suite's name in front.
    const isOn = (axis: string) => (row: MarkedRow) => row.axis === axis || row.axis === `${row.suite}_${axis}`;
    const gaps = planned
      .map(([axis, count]) => ({
        axis,
        lost: count - new Set(rowsOfRun.filter(isOn(axis)).map(({ plan }) => plan.place)).size,
      }))
      .filter(({ lost }) => lost > 0);
    if (gaps.length === 0) return [];
    const where = listed(gaps.map(({ axis, lost }) => `${lost} ${axis}`));
    return `${sum(gaps, ({ lost }) => lost)} of its ${sum(planned, ([, count]) => count)} rows (${where})${missingShards(rowsOfRun)}`;
  });
}

/** Whether the results are exactly one complete shard of each generator. The other shards belong to other evals. */
export function isWholeShard(results: readonly Result[]): boolean {
  const marks = results.flatMap(({ row }) => row.plan ?? []);
  if (marks.length === 0 || againstConfigs(results).length > 0) return false;
  return [...groupBy(marks, ({ run }) => run)].every(([run, marksOfRun]) => {
    const { place, parts } = marksOfRun[0] as PlanMark;
    const places = new Set(marksOfRun.map((mark) => mark.place));
    const rows = sum(plannedRows(run), ([, count]) => count);
    return range(rows).every((each) => places.has(each) || shardAt(each, parts) !== shardAt(place, parts));
  });
}

/** The gaps that the configs show. A config can list several generators, and a plan mark covers only one of them. */
function againstConfigs(results: readonly Result[]): string[] {
  // A run that chose its own rows never meant to ask all of its config's.
  if (stopOf(results)) return [];
  const seen = new Set(results.flatMap(({ row }) => [row.id, row.suite]));
  const absent = [...new Set(results.map(({ origin }) => origin))]
    .flatMap((origin) => origin?.unrun ?? [])
    .filter(({ suite, id = suite }) => !seen.has(id));
  return [...groupBy(absent, ({ suite }) => suite)].map(([suite, unrun]) =>
    seen.has(suite) ? plural(new Set(unrun.map(({ id }) => id)).size, `${suite} row`) : `the ${suite} suite`,
  );
}

/** Infers the gaps for rows with no plan mark: a task should have every sample, from 0 up, at each of its levels. */
function inferred(rows: readonly RowFacts[], suites: readonly Suite[]): string[] {
  const known = new Map(suites.flatMap(namedTasks).map(({ name, levels }) => [name, levels.map(({ load }) => load)]));
  const tasks = [
    ...groupBy(rows, ({ task, seed, variant, stratum }) => `${task} ${seed} ${variant} ${stratum}`).values(),
  ];
  const incomplete = tasks.filter((rowsOfTask) => {
    const loads = known.get((rowsOfTask[0] as RowFacts).task);
    const byLoad = groupBy(rowsOfTask, ({ load }) => load);
    return (loads ?? [...byLoad.keys()]).some((load) => {
      const level = byLoad.get(load) ?? [];
      return (
        ascending(level.map(({ sample }) => sample)).length <= maxOf(loads ? rowsOfTask : level, ({ sample }) => sample)
      );
    });
  });
  return incomplete.length > 0 ? [`rows of ${listed([...new Set(incomplete.map(([row]) => row?.task ?? ''))])}`] : [];
}

/** Whether the row is from an old release, whose rows have no plan mark. */
export const isUnmarked = ({ row, origin }: Result): boolean => !row.plan && !origin?.missing && !isAdaptive(row);

/** A cache for `missingFrom`, which several parts of a report call on the same run. */
const gapCache = new WeakMap<readonly Result[], { suites: readonly Suite[]; gaps: string[] }>();

/** What one provider's results lack, each as words to follow "lacks". */
export function missingFrom(results: readonly Result[], suites: readonly Suite[]): string[] {
  const known = gapCache.get(results);
  if (known?.suites === suites) return known.gaps;
  const stated = [...new Set(results.map(({ origin }) => origin))].flatMap((origin) => origin?.missing ?? []);
  const marked = againstMarks(results.flatMap(({ row }) => (row.plan ? (row as MarkedRow) : [])));
  const unmarked = results.filter(isUnmarked).map(({ row }) => row);
  const found = [...stated, ...marked, ...inferred(unmarked, suites)];
  const gaps = found.length > 0 ? found : againstConfigs(results);
  gapCache.set(results, { suites, gaps });
  return gaps;
}
