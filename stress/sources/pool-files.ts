// The user's own documents, from a file or a folder.
import { statSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { parse } from 'csv-parse/sync';
import { globSync } from 'tinyglobby';
import { sum } from '../../core/groups.js';
import { InputError } from '../../core/input-error.js';
import { fileError, LARGEST_MB, parseData, readText } from '../../core/io/data-file.js';
import { field } from '../../generators/distraction/articles.js';
import type { PoolDocument } from './distractors.js';
import { documentsIn } from './pool-records.js';

const MOST_FILES = 20_000;
const KINDS = /\.(txt|text|md|mdx|markdown|json|jsonl|ndjson|csv|tsv|ya?ml)$/i;
/** A Markdown page's front matter, which can hold such things as its author's address. It is not part of the text. */
const FRONT_MATTER = /^(---|\+\+\+)\r?\n(?=[\w-]+ ?[:=]).*?\n\1\s*(\n|$)/s;
const TEXT_FIELDS = ['text', 'content', 'body', 'document', 'pageContent', 'passage', 'chunk', 'description'];

function rowsOf(text: string, delimiter: string, ltrim: boolean): string[][] | undefined {
  const lenient = { relax_column_count: true, relax_quotes: true, skip_records_with_empty_values: true };
  try {
    return parse(text.replace(/^"?sep=.*\r?\n/i, ''), {
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      ltrim,
      ...lenient,
    });
  } catch {
    return undefined;
  }
}

function tableRecords(text: string, path: string, fields: readonly string[]): unknown[] {
  const isHeader = (row: readonly string[]): boolean =>
    fields.some((name) => field(Object.fromEntries(row.map((cell) => [cell, true])), name));
  // A title may stand above the header.
  const headerAt = (rows: readonly string[][] = []): number => rows.slice(0, 5).findIndex(isHeader);
  const delimiters = /\.tsv$/i.test(path) ? ['\t'] : [',', ';', '\t', '|'];
  const delimiter = delimiters.find((each) => headerAt(rowsOf(text, each, false)) >= 0) ?? (delimiters[0] as string);
  const rows = rowsOf(text, delimiter, false);
  if (!rows) throw new InputError(`${path} is not valid CSV: a quote is never closed. Correct it there.`);

  const at = headerAt(rows);
  const header = rows[at] ?? [];
  if (at < 0 && rows.some(({ length }) => length > 1))
    throw new InputError(
      `${path} has no column of documents. In its first row, name that column one of ${fields.slice(0, 4).join(', ')}.`,
    );
  // With one column, a comma and the space after it belong to the text.
  if (header.length <= 1) return rows.slice(at + 1).map((row) => row.join(delimiter));
  const records = (rowsOf(text, delimiter, delimiter !== '\t') ?? rows).slice(at + 1);
  return records.map((row) => Object.fromEntries(header.map((name, column) => [name, row[column]])));
}

function readPoolFile(path: string, fields: readonly string[], standsAlone: boolean): string[] {
  const text = readText(path);
  if (text.includes('\0') || text.startsWith('%PDF-'))
    throw new InputError(`${path} is a binary file. Save its words as text, Markdown, JSON, CSV or YAML.`);
  if (text.trim() === '') return [];
  if (/\.[ct]sv$/i.test(path)) return documentsIn(tableRecords(text, path, fields), fields, standsAlone);
  if (!/\.(jsonl?|ndjson|ya?ml)$/i.test(path)) return [text.replace(FRONT_MATTER, '')];
  const data = parseData(text, path);
  if (typeof data !== 'object')
    throw new InputError(`${path} is not a list or a map of documents. If it is one text, name it .txt.`);
  return documentsIn(data, fields, standsAlone);
}

function filesAt(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  const files = globSync('**', { cwd: path, absolute: true, ignore: ['**/node_modules'] }).filter((file) =>
    KINDS.test(file),
  );
  if (files.length > MOST_FILES || sum(files, (file) => statSync(file).size) > LARGEST_MB * 1e6)
    throw new InputError(`${path} is over the limit of ${MOST_FILES} files and ${LARGEST_MB} MB. Name a part of it.`);
  return files.sort();
}

/** `name` is the stressed var, which is a likely name for the field that holds the text. */
export function readPool(path: string, name: string): PoolDocument[] {
  const fields = [...new Set([name, ...TEXT_FIELDS])].filter(Boolean);
  try {
    const documents = filesAt(path).flatMap((file) => {
      const shown = relative(dirname(path), file);
      const texts = readPoolFile(file, fields, file === path);
      return texts.map((text, at) => ({ id: texts.length > 1 ? `${shown}#${at + 1}` : shown, text }));
    });
    if (documents.length > 0) return documents;
  } catch (error) {
    throw fileError('read', path, error);
  }
  throw new InputError(
    `${path} holds no documents. Give it text, Markdown, JSON, JSONL, CSV or YAML. A record's text must be in a field named one of ${fields.join(', ')}.`,
  );
}
