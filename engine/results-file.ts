// Where a run's results go. They were paid for, so a finished run is always written, and no earlier one is replaced.
import { existsSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { jsonValues, LARGEST_JSON_MB } from '../analysis/read/json-file.js';
import { promptfooResults } from '../analysis/read/read-results.js';
import { factsIn } from '../analysis/read/row-facts.js';
import { InputError } from '../core/input-error.js';
import { datedName, moveToDatedName } from '../core/io/dated-name.js';
import { isInUse, waitForLock } from '../core/io/lock.js';
import { type Output, openOutput, type Target } from '../core/io/output.js';
import { valueAt } from '../promptfoo/records.js';

const LARGEST_JSONL_MB = 2000;

/** What differs between the files of two commands. */
export interface ResultsKind {
  /** Whether a row, by its metadata, is one that this command makes. */
  isOwnRow(facts: Record<string, unknown>): boolean;
  /** Writes the new results into a file that holds earlier ones. Without this, the earlier file is renamed. */
  merge?(fresh: string, output: Output): Promise<void>;
}

export interface ResultsFile {
  /** Refuses, before any call, results that no command could read back. */
  requireRoom(bytes: number): void;
  /** Renames an earlier run. Left where it is, it would be taken for the results of a new run that never ended. */
  beforeRun(): Promise<void>;
  /** The files for promptfoo to write, given a scratch path with no extension. */
  scratchFiles(stem: string): string[];
  /** Gives the name that it saved them under, or nothing if promptfoo wrote no results. */
  save(stem: string): Promise<string | undefined>;
}

async function holdsOnly(isOwnRow: ResultsKind['isOwnRow'], path: string): Promise<boolean> {
  let rows = 0;
  try {
    for await (const value of jsonValues(path)) {
      const facts = promptfooResults(value, path).map((result) => factsIn(valueAt(result, 'testCase.metadata')));
      if (!facts.every((each) => each && isOwnRow(each))) return false;
      rows += facts.length;
    }
  } catch {
    return false;
  }
  return rows > 0;
}

function requireRoom(bytes: number, isJson: boolean): void {
  const megabytes = Math.round(bytes / 1e6);
  if (megabytes <= (isJson ? LARGEST_JSON_MB : LARGEST_JSONL_MB)) return;
  const advice = megabytes <= LARGEST_JSONL_MB ? 'End --out in .jsonl' : 'Use fewer loads, positions or tests';
  throw new InputError(
    `The results would take about ${megabytes} MB. The limit is ${LARGEST_JSON_MB} MB for JSON and ${LARGEST_JSONL_MB} MB for JSONL. ${advice}.`,
  );
}

const megabytesOf = (path: string): number => (statSync(path, { throwIfNoEntry: false })?.size ?? 0) / 1e6;

export async function openResultsFile(
  out: string,
  { isOwnRow, merge }: ResultsKind,
  target: Pick<Target, 'inputs' | 'force'>,
  tell: (note: string) => void,
): Promise<ResultsFile> {
  if (!/\.jsonl?$/i.test(out)) throw new InputError(`--out must end in .json or .jsonl, not "${out}".`);
  const isJson = /\.json$/i.test(out);
  const isOwn = async (path: string): Promise<boolean> =>
    statSync(path, { throwIfNoEntry: false })?.isFile() === true && holdsOnly(isOwnRow, path);
  const output = await openOutput({ ...target, path: out, kind: 'results', isOwn });

  const renameEarlierRun = async (path: string): Promise<void> => {
    if (merge || !(await isOwn(path))) return;
    tell(`The earlier run is now ${moveToDatedName(path)}.`);
  };
  const write = async (to: Output, from: string): Promise<void> => {
    // Another run may have written it meanwhile. The lock lasts until this command has read its own results back.
    await waitForLock(to.path);
    if (merge && (await isOwn(to.path))) return merge(from, to);
    await renameEarlierRun(to.path);
    await to.write(await readFile(from));
  };
  // How large the JSON will be is known only afterwards, so promptfoo also writes JSONL, which has no limit.
  const scratchFiles = (stem: string): string[] => [...(isJson ? [`${stem}.json`] : []), `${stem}.jsonl`];

  const save: ResultsFile['save'] = async (stem) => {
    const [wanted = '', lines = wanted] = scratchFiles(stem);
    const size = megabytesOf(wanted);
    if (size > 0 && (!isJson || size <= LARGEST_JSON_MB)) return write(output, wanted).then(() => out);
    // promptfoo writes no JSON at all if it is too large for one string.
    if (megabytesOf(lines) < LARGEST_JSON_MB / 2 && size === 0) return undefined;
    const isTaken = existsSync(`${out}l`) && !(await isOwn(`${out}l`));
    const path = isTaken ? datedName(`${out}l`) : `${out}l`;
    tell(`The results are over the limit of ${LARGEST_JSON_MB} MB for JSON, so they are written as JSONL.`);
    await write(await openOutput({ path, kind: 'results', force: true }), lines);
    return path;
  };
  return {
    requireRoom: (bytes) => requireRoom(bytes, isJson),
    beforeRun: async () => (isInUse(output.path) ? undefined : renameEarlierRun(output.path)),
    scratchFiles,
    save,
  };
}
