// Finds a row by its id, either by generating it again or by looking it up in a results file.

import { type RowAddress, readRowId } from '../../core/identity.js';
import { InputError } from '../../core/input-error.js';
import { fileError } from '../../core/io/data-file.js';
import type { CommonOptions } from '../../core/options.js';
import { checkLoad } from '../../core/plan.js';
import type { Row } from '../../core/row.js';
import { buildRows } from '../../core/rows.js';
import { runOf } from '../../core/run.js';
import { axisNames, type LoadedSuite, namedTasks } from '../../core/suite.js';
import { jsonValues } from './json-file.js';
import { fromPromptfoo, type PromptfooResult } from './promptfoo-result.js';
import { promptfooResults } from './read-results.js';
import type { Result } from './result.js';
import { factsIn } from './row-facts.js';

/** The rows that could have this address. Options with few values are each tried, so the user need not pass them. */
function* candidates(
  suite: LoadedSuite,
  { task: name, load, sample, seed }: RowAddress,
  options: CommonOptions,
): Generator<Row> {
  const named = [...namedTasks(suite), ...suite.tasks(options)].filter((task) => task.name === name);
  const axis = named[0]?.axis ?? axisNames([suite]).find((each) => name.startsWith(`${each}_`));
  if (axis === undefined) return;
  checkLoad(suite, axis, load);
  const levels = [
    ...named.flatMap((task) => task.levels.filter((level) => level.load === load)),
    { ...suite.axes[axis]?.search },
    {},
  ];
  const task = { name, axis, standard: named[0]?.standard ?? false };
  for (const guess of suite.guesses?.(name, options) ?? (levels as ReturnType<NonNullable<typeof suite.guesses>>))
    yield* buildRows(
      [{ suite, task, load, sample, factors: guess.factors }],
      runOf([suite], { seed, ...guess.options, ...options }),
    );
}

/** Builds a row again from its id. The hash in the id shows that it is the same row. */
export function rebuildRow(suites: readonly LoadedSuite[], id: string, options: CommonOptions): Row {
  const address = readRowId(id);
  if (!address) {
    throw new InputError(
      `"${id}" is not a row id. One looks like task_name.3.0.0123456789ab, and is the id in a row's metadata.`,
    );
  }
  for (const suite of suites) {
    for (const row of candidates(suite, address, options)) if (row.metadata.id === id) return row;
  }
  throw new InputError(
    `These options do not give row ${id}. Add those of its run, such as --suite, --seed or --queries, or use --from RESULTS_FILE.`,
  );
}

/** A row's results in a file: one for each provider, prompt and repeat. */
export async function storedResults(id: string, path: string): Promise<PromptfooResult[]> {
  const found: PromptfooResult[] = [];
  try {
    for await (const value of jsonValues(path)) {
      const results = promptfooResults(value, path) as PromptfooResult[];
      found.push(...results.filter(({ testCase }) => factsIn(testCase?.metadata)?.id === id));
    }
  } catch (error) {
    throw fileError('read', path, error);
  }
  if (found.length === 0) throw new InputError(`${path} has no row ${id}. Check the id against the row's metadata.`);
  return found;
}

/** Reads a file again for the stored form of some of its results, whose texts were dropped to save memory. */
export async function* storedForms(path: string, wanted: readonly Result[]): AsyncGenerator<[Result, PromptfooResult]> {
  const rows = new Set(wanted.map(({ row }) => row.id));
  const calls = new Map(wanted.map((result) => [result.callId, result]));
  for await (const value of jsonValues(path))
    for (const raw of promptfooResults(value, path) as PromptfooResult[]) {
      if (!rows.has(String(factsIn(raw.testCase?.metadata)?.id))) continue;
      const result = calls.get(fromPromptfoo(raw, path, { suites: [] })?.callId ?? '');
      if (result) yield [result, raw];
    }
}

/** A benchmark row as its generator made it. promptfoo puts a config's default assertions before the row's own. */
export function benchmarkRow({ testCase }: PromptfooResult, path: string): Row {
  const row = testCase as Row;
  if (Object.keys(row.vars ?? {}).length === 0)
    throw new InputError(`${path} was stored without its prompts. Leave out --from, and give the options of its run.`);
  return row.metadata.scoring ? row : { ...row, assert: row.assert.slice(-1) as Row['assert'] };
}
