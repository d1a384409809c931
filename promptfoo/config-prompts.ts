// How many prompts a config runs each row on, read from the config as it is written. One entry can stand for several.
import { resolve } from 'node:path';
import { parse } from 'csv-parse/sync';
import { globSync, isDynamicPattern } from 'tinyglobby';
import { sum } from '../core/groups.js';
import { readText } from '../core/io/data-file.js';
import type { HostConfig } from './config.js';
import { isListed } from './lists.js';
import { valueAt } from './records.js';

/**
 * A .txt file separates its prompts with a line of three dashes. JSONL has one on each line, and CSV one in each row.
 */
function promptsInFile(path: string): number {
  if (!/\.(txt|jsonl|csv)$/i.test(path)) return 1;
  const text = readText(path);
  if (/\.csv$/i.test(path)) {
    const rows: string[][] = parse(text, { relax_column_count: true, relax_quotes: true, skip_empty_lines: true });
    return rows.length - Number(/^prompt$/i.test(rows[0]?.[0] ?? ''));
  }
  return text.split(/\.txt$/i.test(path) ? /^---\s*$/m : '\n').filter((part) => part.trim() !== '').length;
}

function promptsInEntry(source: string, folder: string): number {
  const path = /^(?:file:\/\/(.+)|([^\s{]+\.\w{1,5}))$/.exec(source)?.slice(1).join('');
  if (path === undefined) return 1;
  const files = isDynamicPattern(path) ? globSync(path, { cwd: folder }) : [path];
  return sum(files, (file) => promptsInFile(resolve(folder, file)));
}

/**
 * Returns a function that counts the prompts a row runs on. `providerList` is the provider's `prompts` filter, if any.
 */
export function promptCounter({
  prompts,
  defaultTest,
  folder,
}: HostConfig): (row: { prompts?: string[] }, providerList?: unknown) => number {
  // promptfoo uses `{{prompt}}` when a config has no prompts.
  const entries = (prompts.length > 0 ? prompts : ['{{prompt}}']).map((prompt) => {
    const source = String(valueAt(prompt, 'raw') ?? valueAt(prompt, 'id') ?? prompt);
    return {
      names: [valueAt(prompt, 'label') ?? source, valueAt(prompt, 'id')],
      count: promptsInEntry(source, folder),
    };
  });
  return (row, providerList) => {
    const lists = [row.prompts ?? valueAt(defaultTest, 'prompts'), providerList];
    return sum(entries, ({ names, count }) => (lists.every((list) => isListed(list, ...names)) ? count : 0));
  };
}
