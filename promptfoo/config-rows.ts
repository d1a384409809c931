import { InputError } from '../core/input-error.js';
import { readDataFile } from '../core/io/data-file.js';
import type { Row } from '../core/row.js';
import { requireWholeChats } from './chats.js';
import type { HostConfig } from './config.js';
import { isRecord, valueAt } from './records.js';
import { importScript } from './script.js';

export const isRow = (test: unknown): test is Row =>
  ['protocol', 'suite', 'id'].every((field) => valueAt(test, `metadata.${field}`) !== undefined);

/**
 * Loads one entry of a config's `tests`. Spreadsheets, Python files and globs are skipped: they hold only the user's
 * own tests, never attention rows.
 */
async function testsOf(entry: unknown): Promise<unknown> {
  const { path, config } = isRecord(entry) ? entry : { path: entry, config: undefined };
  if (typeof path !== 'string') return entry;
  const file = path.replace(/^file:\/\//, '');
  if (/^[^*:]*\.(ya?ml|jsonl?)$/i.test(file)) return readDataFile(file);
  const [, script, name] = /^([^*]*\.[cm]?[jt]s)(?::(\w+))?$/i.exec(file) ?? [];
  if (!script) return [];
  const exported = await importScript(script, name);
  if (exported === undefined)
    throw new InputError(`${script} exports no ${name}. Check the name in the config's tests.`);
  return typeof exported === 'function' ? exported(config) : exported;
}

/** The attention rows that a config runs. Paths are relative to the working folder, so call `enterConfig` first. */
export async function rowsIn(config: HostConfig): Promise<Row[]> {
  const lists: unknown[] = [];
  for (const entry of config.tests) lists.push(await testsOf(entry));
  const rows = lists.flat().filter(isRow);
  requireWholeChats(rows, config);
  if (rows.length > 0) return rows;
  throw new InputError(
    `${config.path} has no attention rows in its tests. "promptfoo-attention init" writes a config.`,
  );
}
