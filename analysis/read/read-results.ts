import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../core/input-error.js';
import { fileError } from '../../core/io/data-file.js';
import { clearStatus, progress } from '../../core/progress.js';
import { turnsCacheOff } from '../../promptfoo/cache.js';
import { valueAt } from '../../promptfoo/records.js';
import { isCommandEval, withLatestEval } from '../../promptfoo/stored-eval.js';
import { joinColumns, setupsOf } from './columns.js';
import { evidenceKeeper } from './evidence.js';
import { jsonValues } from './json-file.js';
import { noteUnrun } from './planned.js';
import { fromPromptfoo, type ReadOptions } from './promptfoo-result.js';
import { asDate, type Result } from './result.js';
import { fromSnapshot, isSnapshot } from './snapshot.js';

export interface Readers extends ReadOptions {
  /** Reads a value in another format, such as a Kaggle run. Returns undefined if it does not know the format. */
  readOther?(value: unknown, source: string): Result[] | undefined;
}

/** The `source` of results that were read from no file. */
export const LATEST_EVAL = "promptfoo's latest eval";

type Keeper = (result: Result) => Result;

/** The promptfoo results in a file's value: a whole export, a list, or one line of JSONL. */
export function promptfooResults(value: unknown, source: string): unknown[] {
  const { results, testCase, assert } = (value ?? {}) as {
    results?: { results?: unknown };
    testCase?: unknown;
    assert?: unknown;
  };
  const list = testCase ? [value] : [results?.results, results, value].find(Array.isArray);
  if (list && (list.length === 0 || list[0]?.testCase)) return list;
  const format = valueAt(results, 'version') ?? valueAt(value, 'version');
  if (list && typeof format === 'number') {
    const version = valueAt(value, 'metadata.promptfooVersion');
    throw new InputError(
      `${source} has results version ${format}, from ${version ? `promptfoo ${version}` : 'an older promptfoo'}. Run the eval again with promptfoo 0.121.20 or later.`,
    );
  }
  const fault =
    (assert ?? list?.[0]?.assert)
      ? 'holds rows to run, not results'
      : 'is not a promptfoo results file or a Kaggle run file';
  throw new InputError(`${source} ${fault}. Write one with "promptfoo eval -o results.json".`);
}

/** What a file holds. */
interface Contents {
  results: Result[];
  /** How many results were not for attention rows. */
  others: number;
  providers: unknown;
  tests: unknown;
  date: string | undefined;
  /** One of this package's commands made the eval. */
  isOfCommand: boolean;
}

async function readContents(path: string, source: string, options: Readers, keepWorst: Keeper): Promise<Contents> {
  const results: Result[] = [];
  const advance = progress('results read');
  const { suites, rescore } = options;
  let others = 0;
  let providers: unknown;
  let tests: unknown;
  let date: string | undefined;
  let isOfCommand = false;
  for await (const value of jsonValues(path)) {
    const foreign = isSnapshot(value)
      ? fromSnapshot(value, source, options.rescore)
      : options.readOther?.(value, source);
    if (foreign) {
      for (const result of foreign) results.push(keepWorst(result));
      continue;
    }
    providers = valueAt(value, 'config.providers');
    const setups = providers ? setupsOf(providers) : undefined;
    isOfCommand = isCommandEval(valueAt(value, 'config.description'));
    tests = isOfCommand ? undefined : valueAt(value, 'config.tests');
    date = asDate(valueAt(value, 'results.timestamp'));
    const isCacheOff = turnsCacheOff(value);
    for (const raw of promptfooResults(value, source)) {
      const result = fromPromptfoo(raw, source, { suites, rescore, setups, isCacheOff });
      if (result) results.push(keepWorst(result));
      else others++;
      advance();
    }
  }
  clearStatus();
  return { results, others, providers, tests, date, isOfCommand };
}

async function readOne(path: string, source: string, options: Readers, keepWorst: Keeper): Promise<Result[]> {
  const { results, others, providers, tests, date, isOfCommand } = await readContents(path, source, options, keepWorst);
  joinColumns(results, providers);
  if (tests || date) noteUnrun(results, tests, options.suites, date);
  if (results.length > 0) return results;
  if (isOfCommand && others === 0)
    throw new InputError(
      `${source} is of a run that has not finished. If it was stopped, run its command again with --resume. Or name a results file.`,
    );
  const held = others > 0 ? `${others} results, but none for an attention row` : 'no results';
  throw new InputError(`${source} holds ${held}. Check the config's tests and any --filter option.`);
}

/** A folder stands for the Kaggle run files under it. */
async function filesAt(path: string): Promise<string[]> {
  if (!(await stat(path)).isDirectory()) return [path];
  const runs = (await readdir(path, { recursive: true })).filter((name) => /\.run\.json$/i.test(name)).sort();
  if (runs.length === 0)
    throw new InputError(
      `${path} is a folder with no *.run.json file in it. Name promptfoo's result files one by one.`,
    );
  return runs.map((name) => join(path, name));
}

/** The attention results in files and folders, or in promptfoo's latest eval if none is named. */
export async function readResults(paths: readonly string[], options: Readers): Promise<Result[]> {
  const keepWorst = evidenceKeeper();
  if (paths.length === 0) return withLatestEval((path) => readOne(path, LATEST_EVAL, options, keepWorst));
  const lists: Result[][] = [];
  for (const path of paths) {
    try {
      for (const file of await filesAt(path)) lists.push(await readOne(file, file, options, keepWorst));
    } catch (error) {
      throw fileError('read', path, error);
    }
  }
  return lists.flat();
}
