// Where a stress run's results go. They were paid for, so a finished run is always written and no earlier one is replaced.
import { existsSync, renameSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { jsonValues, LARGEST_JSON_MB } from '../analysis/read/json-file.js';
import { promptfooResults } from '../analysis/read/read-results.js';
import { factsIn } from '../analysis/read/row-facts.js';
import { InputError } from '../core/input-error.js';
import { datedName } from '../core/io/dated-name.js';
import { type Output, openOutput } from '../core/io/output.js';
import { valueAt } from '../promptfoo/records.js';
import type { Cost } from './notes.js';
import { STRESS } from './rows.js';

const LARGEST_JSONL_MB = 2000;

/** The suite of each result in a file. None if it cannot be read. */
async function resultSuites(path: string): Promise<Set<unknown>> {
  const suites = new Set<unknown>();
  try {
    for await (const value of jsonValues(path))
      for (const result of promptfooResults(value, path))
        suites.add(factsIn(valueAt(result, 'testCase.metadata'))?.suite);
    return suites;
  } catch {
    return new Set();
  }
}

const isOwn = async (path: string): Promise<boolean> => [...(await resultSuites(path))].join() === STRESS;

/** A result holds its prompt, and up to three copies of the start and end of what was added. */
export function requireRoom({ calls, tokens }: Cost, out: string): void {
  const megabytes = Math.round((5000 * calls + 5 * tokens + 3 * Math.min(5 * tokens, 20_000 * calls)) / 1e6);
  const isJson = /\.json$/i.test(out);
  if (megabytes <= (isJson ? LARGEST_JSON_MB : LARGEST_JSONL_MB)) return;
  const advice = megabytes <= LARGEST_JSONL_MB ? 'End --out in .jsonl' : 'Use fewer loads, positions or tests';
  throw new InputError(
    `The results would take about ${megabytes} MB. The limit is ${LARGEST_JSON_MB} MB for JSON and ${LARGEST_JSONL_MB} MB for JSONL. ${advice}.`,
  );
}

async function moveRun(path: string, tell: (note: string) => void): Promise<void> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile() || !(await isOwn(path))) return;
  const kept = datedName(path);
  renameSync(path, kept);
  tell(`The earlier run is now ${basename(kept)}.`);
}

export interface ResultsFile {
  /** Renames an earlier run. Left where it is, it would be taken for a new run that never ended. */
  moveEarlierRun(tell: (note: string) => void): Promise<void>;
  /** The files for promptfoo to write, given a scratch path with no extension. */
  scratchFiles(stem: string): string[];
  /** Gives the name that it saved them under, or nothing if promptfoo wrote no results. */
  save(stem: string, tell: (note: string) => void): Promise<string | undefined>;
}

export async function openResultsFile(out: string, inputs: readonly unknown[], force?: boolean): Promise<ResultsFile> {
  const output = await openOutput({ path: out, kind: 'results', isOwn, inputs, force });
  const isJson = /\.json$/i.test(out);

  const write = async (target: Output, from: string, tell: (note: string) => void): Promise<void> => {
    // Another run may have written it meanwhile.
    await moveRun(target.path, tell);
    await target.write(await readFile(from));
  };

  // How large the JSON will be is known only afterwards, so promptfoo also writes JSONL, which has no limit.
  const scratchFiles = (stem: string): string[] => [...(isJson ? [`${stem}.json`] : []), `${stem}.jsonl`];

  const save: ResultsFile['save'] = async (stem, tell) => {
    const [first = '', lines = first] = scratchFiles(stem);
    if ((await resultSuites(first)).has(STRESS)) return write(output, first, tell).then(() => out);
    const isTooLarge = isJson && (statSync(lines, { throwIfNoEntry: false })?.size ?? 0) > (LARGEST_JSON_MB / 2) * 1e6;
    if (!isTooLarge) return undefined;
    const isTaken = existsSync(`${out}l`) && !(await isOwn(`${out}l`));
    const path = isTaken ? datedName(`${out}l`) : `${out}l`;
    tell(`The results are over the limit of ${LARGEST_JSON_MB} MB for JSON, so they are written as JSONL.`);
    await write(await openOutput({ path, kind: 'results', force: true }), lines, tell);
    return path;
  };
  return { moveEarlierRun: (tell) => moveRun(output.path, tell), scratchFiles, save };
}
