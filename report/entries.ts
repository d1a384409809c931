import { groupBy, mean } from '../core/groups.js';
import { InputError } from '../core/input-error.js';
import { STANDARD_VARIANT } from '../core/run.js';
import { distinctCalls } from './distinct-calls.js';
import type { Result } from './input/result.js';
import { isSearchRow, type RowFacts } from './input/row-facts.js';
import { settleOutcomes } from './run-outcomes.js';
import type { Observation } from './stats/estimate.js';

/** A row's score, which is the mean of its repeats. */
export interface ScoredRow extends Observation {
  row: RowFacts;
  repeats: readonly Result[];
}

/** One line of a leaderboard: a provider under one prompt. */
export interface Entry {
  label: string;
  provider: string;
  prompt: string;
  simulated: boolean;
  /** Every distinct call, failed ones too. */
  results: Result[];
  /** Without the rows of a span search. */
  rows: ScoredRow[];
}

function requireOneProtocol(results: readonly Result[]): void {
  const sources = [...groupBy(results, ({ row }) => row.protocol)].map(
    ([protocol, [first]]) => `${first?.source} is protocol ${protocol}`,
  );
  if (sources.length > 1) {
    throw new InputError(
      `${sources.join(', and ')}. Their wording or scoring differs, so they cannot be pooled. Report each by itself.`,
    );
  }
}

/** Numbers the providers that one run has under one name, such as one model at two temperatures. */
function numberNamesakes(results: readonly Result[]): Result[] {
  return [...groupBy(results, ({ source, provider, prompt }) => `${source}\n${provider}\n${prompt}`).values()].flatMap(
    (group) => {
      const columns = [...new Set(group.map(({ column }) => column))].sort((a, b) => a - b);
      if (columns.length === 1) return group;
      return group.map((result) => ({
        ...result,
        provider: `${result.provider} #${columns.indexOf(result.column) + 1}`,
      }));
    },
  );
}

/** Figures are listed by the name of their axis and task, so where two suites share one, each gets its suite's name too. */
function withOwnNames(results: readonly Result[]): readonly Result[] {
  const shared = (field: 'axis' | 'task'): Set<string> => {
    const groups = [...groupBy(results, ({ row }) => row[field])];
    return new Set(
      groups.filter(([, own]) => own.some(({ row }) => row.suite !== own[0]?.row.suite)).map(([name]) => name),
    );
  };
  const [axes, tasks] = [shared('axis'), shared('task')];
  if (axes.size + tasks.size === 0) return results;
  return results.map(({ row, ...result }) => {
    const own = (name: string, among: Set<string>): string => (among.has(name) ? `${row.suite}_${name}` : name);
    return { ...result, row: { ...row, axis: own(row.axis, axes), task: own(row.task, tasks) } };
  });
}

/** The score of one row, from those of its calls that have a grade. */
export function scoredRow(repeats: readonly Result[]): ScoredRow {
  const { row } = repeats[0] as Result;
  return {
    row,
    repeats,
    task: row.task,
    cluster: row.cluster,
    value: mean(repeats, ({ grade }) => grade?.score ?? 0),
  };
}

function entryOf(label: string, given: readonly Result[]): Entry {
  const byRow = [...groupBy(given, ({ row }) => row.id)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, calls]) => distinctCalls(calls));
  const rows = byRow
    .map((calls) => calls.filter(({ grade, row }) => grade && !isSearchRow(row)))
    .filter(({ length }) => length > 0)
    .map(scoredRow);
  const { provider, prompt } = given[0] as Result;
  return { label, provider, prompt, simulated: given.some(({ simulated }) => simulated), results: byRow.flat(), rows };
}

/** Rows made with other options, such as filler noise, are another test: they get an entry of their own. */
function byVariant(label: string, results: readonly Result[]): Entry[] {
  const mixed = [...groupBy(results, ({ row }) => row.suite)]
    .filter(([, rows]) => rows.some(({ row }) => row.variant !== rows[0]?.row.variant))
    .map(([suite]) => suite);
  const suffix = ({ row }: Result): string =>
    mixed.includes(row.suite) && row.variant !== STANDARD_VARIANT ? ` [${row.variant}]` : '';
  return [...groupBy(results, suffix)].map(([tail, group]) => entryOf(label + tail, group));
}

/** Merges shards, repeats and separate runs, so that no row counts twice. */
export function entriesOf(results: readonly Result[]): Entry[] {
  for (const own of groupBy(results, ({ row }) => row.suite).values()) requireOneProtocol(own);
  const entries = [
    ...groupBy(numberNamesakes(settleOutcomes(withOwnNames(results))), ({ provider }) => provider),
  ].flatMap(([provider, own]) => {
    const prompts = groupBy(own, ({ prompt }) => prompt);
    return [...prompts].flatMap(([prompt, group]) =>
      byVariant(prompts.size > 1 ? `${provider} / ${prompt}` : provider, group),
    );
  });
  return entries.sort((a, b) => a.label.localeCompare(b.label, 'en', { numeric: true }));
}

/** The rows behind a suite's score: its standard tasks, or its opt-in tasks if only those were run. */
export function suiteRows<T extends { row: RowFacts }>(rows: readonly T[], suite: string): T[] {
  const own = rows.filter(({ row }) => row.suite === suite);
  const standard = own.filter(({ row }) => row.standard);
  return standard.length > 0 ? standard : own;
}

/** `first` minus `second`, on each row of a suite that both have a score for. */
export function differences(first: Entry, second: Entry, suite: string): Observation[] {
  const theirs = new Map(second.rows.map(({ row, value }) => [row.id, value]));
  const shared = first.rows.filter(({ row }) => theirs.has(row.id));
  return suiteRows(shared, suite).map(({ row, task, cluster, value }) => ({
    task,
    cluster,
    value: value - (theirs.get(row.id) as number),
  }));
}
