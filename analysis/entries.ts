// Groups results into entries, the units that a report scores and compares.

import { groupBy, mean } from '../core/groups.js';
import { InputError } from '../core/input-error.js';
import { STANDARD_VARIANT } from '../core/run.js';
import { byName } from '../core/text.js';
import type { Observation } from '../stats/stratified.js';
import { distinctCalls } from './distinct-calls.js';
import { type PromptName, promptIdsOf, promptNames, providerNames } from './names.js';
import { pickedReruns, withoutSecondTries } from './picked-reruns.js';
import { withWholeGrid } from './read/released-rows.js';
import type { Result } from './read/result.js';
import { isAdaptive, isOwnTest, type RowFacts } from './read/row-facts.js';
import { settleOutcomes } from './run-outcomes.js';

/** A row's score, which is the mean of its repeats. */
export interface ScoredRow extends Observation {
  row: RowFacts;
  repeats: readonly Result[];
}

/** All the results of one provider under one prompt, before duplicates are dropped and variants are split. */
export interface ProviderRun {
  label: string;
  /** Matches this run to an earlier one. It is the label, but with a digest in place of a numbered prompt name. */
  key: string;
  provider: string;
  prompt: string;
  promptId: string;
  results: readonly Result[];
  /** Maps each file that reran only low-scoring rows to the file that it reran. See picked-reruns.ts. */
  picked: ReadonlyMap<string, string>;
}

/** An entry is one line of a leaderboard: a provider under one prompt, on rows made with one set of options. */
export interface Entry {
  label: string;
  provider: string;
  prompt: string;
  simulated: boolean;
  run: ProviderRun;
  /** Every distinct call, failed ones too. */
  results: Result[];
  /** The rows that have a score, except those of a span search. */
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

/** Reports key their figures by axis and task name. A name that two suites share gets its suite's name as a prefix. */
function withUniqueNames(results: readonly Result[]): readonly Result[] {
  const shared = (field: 'axis' | 'task'): Set<string> => {
    const groups = [...groupBy(results, ({ row }) => row[field])];
    return new Set(
      groups.filter(([, group]) => group.some(({ row }) => row.suite !== group[0]?.row.suite)).map(([name]) => name),
    );
  };
  const axes = shared('axis');
  const tasks = shared('task');
  if (axes.size + tasks.size === 0) return results;
  return results.map(({ row, ...result }) => {
    const qualified = (name: string, among: Set<string>): string => (among.has(name) ? `${row.suite}_${name}` : name);
    return { ...result, row: { ...row, axis: qualified(row.axis, axes), task: qualified(row.task, tasks) } };
  });
}

/**
 * A row's stratum and cluster, for estimating variance. A benchmark's samples are random draws, so each is a cluster. A
 * user's tests are the whole population, not a sample, so each test is a stratum, and each of its rows a cluster.
 */
export const drawOf = (row: RowFacts): Pick<Observation, 'stratum' | 'cluster'> =>
  isOwnTest(row) ? { stratum: row.cluster, cluster: row.key } : row;

/** The score of one row, from those of its calls that have a grade. */
export function scoredRow(repeats: readonly Result[]): ScoredRow {
  const { row } = repeats[0] as Result;
  const { stratum, cluster } = drawOf(row);
  return {
    row,
    repeats,
    task: row.task,
    load: row.load,
    stratum,
    cluster,
    value: mean(repeats, ({ grade }) => grade?.score ?? 0),
  };
}

function entryOf(label: string, run: ProviderRun, given: readonly Result[]): Entry {
  const byRow = [...groupBy(withWholeGrid(given), ({ row }) => row.key)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, calls]) => distinctCalls(calls));
  const rows = byRow
    .map((calls) => calls.filter(({ grade, row }) => grade && !isAdaptive(row)))
    .filter(({ length }) => length > 0)
    .map(scoredRow);
  const { provider, prompt } = run;
  return {
    label,
    run,
    provider,
    prompt,
    simulated: given.some(({ simulated }) => simulated),
    results: byRow.flat(),
    rows,
  };
}

/** Rows made with other options, such as filler noise, measure something else, so each variant gets its own entry. */
function byVariant(run: ProviderRun): Entry[] {
  const { label, results } = run;
  const mixed = [
    ...groupBy(results.some(({ row }) => row.variant !== STANDARD_VARIANT) ? results : [], ({ row }) => row.suite),
  ]
    .filter(([, rows]) => rows.some(({ row }) => row.variant !== rows[0]?.row.variant))
    .map(([suite]) => suite);
  const suffix = ({ row }: Result): string =>
    mixed.includes(row.suite) && row.variant !== STANDARD_VARIANT ? ` [${row.variant}]` : '';
  return [...groupBy(results, suffix)].map(([tail, group]) => entryOf(label + tail, run, group));
}

/** Merges shards, repeats and separate runs, so that no row counts twice. */
export function entriesOf(results: readonly Result[]): Entry[] {
  for (const ofSuite of groupBy(results, ({ row }) => row.suite).values()) requireOneProtocol(ofSuite);
  const settled = numberNamesakes(settleOutcomes(withUniqueNames(results)));
  const picked = pickedReruns(settled);
  const promptIdOf = promptIdsOf(settled);
  const providers = providerNames(settled);
  const prompts = promptNames(settled, promptIdOf);
  const entries = [...groupBy(withoutSecondTries(settled, picked), ({ provider }) => provider)].flatMap(
    ([given, ofProvider]) => {
      const provider = providers.get(given) as string;
      const byPrompt = groupBy(ofProvider, promptIdOf);
      const under = (prompt: string): string => (byPrompt.size > 1 ? `${provider} / ${prompt}` : provider);
      return [...byPrompt].flatMap(([promptId, group]) => {
        const { name: prompt, key } = prompts.get(promptId) as PromptName;
        return byVariant({ label: under(prompt), key: under(key), provider, prompt, promptId, results: group, picked });
      });
    },
  );
  return entries.sort((a, b) => byName(a.label, b.label));
}

/** The rows behind a suite's score: its standard tasks, or its opt-in tasks if only those were run. */
export function suiteRows<T extends { row: RowFacts }>(rows: readonly T[], suite: string): T[] {
  const ofSuite = rows.filter(({ row }) => row.suite === suite);
  const standard = ofSuite.filter(({ row }) => row.standard);
  return standard.length > 0 ? standard : ofSuite;
}

/** A row that two entries both have a score for. Its value is the first score less the second. */
export interface RowPair extends Observation {
  row: RowFacts;
  first: ScoredRow;
  second: ScoredRow;
}

export function rowPairs(one: Pick<Entry, 'rows'>, other: Pick<Entry, 'rows'>): RowPair[] {
  const theirs = new Map(other.rows.map((scored) => [scored.row.key, scored]));
  return one.rows.flatMap((first) => {
    const second = theirs.get(first.row.key);
    if (!second) return [];
    // The two runs may disagree on whether a row is standard, if one is fuller. It is standard if either says so.
    const row = second.row.standard ? second.row : first.row;
    const { task, load, stratum, cluster } = first;
    return { task, load, stratum, cluster, row, first, second, value: first.value - second.value };
  });
}

/** Each provider's entries. It has several when its rows were made with different options. */
export const byProvider = (entries: readonly Entry[]): Entry[][] => [...groupBy(entries, ({ run }) => run).values()];

/** How many runs an entry averages: the largest number of files that hold a fresh reply to any one of its rows. */
export const runsIn = ({ rows }: Entry): number =>
  rows.reduce(
    (runs, { repeats }) =>
      repeats.length > runs ? Math.max(runs, new Set(repeats.map(({ source }) => source)).size) : runs,
    1,
  );
