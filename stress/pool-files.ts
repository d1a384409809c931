// The user's own documents, from a file or a folder.
import { statSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { globSync } from 'tinyglobby';
import { fileError, LARGEST_MB, parseData, readText } from '../core/data-file.js';
import { most, sum } from '../core/groups.js';
import { InputError } from '../core/input-error.js';
import { field } from '../generators/distraction/articles.js';
import { isRecord } from '../host/records.js';

const MOST_FILES = 20_000;
const KINDS = /\.(txt|text|md|mdx|markdown|json|jsonl|ndjson|csv|tsv|ya?ml)$/i;
const TEXT_FIELDS = ['text', 'content', 'body', 'document', 'pageContent', 'passage', 'chunk', 'description'];

const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== '';

/** A record is one document if a field of its holds the text. Otherwise it holds lists, or names each document. */
function documentsIn(data: unknown, fields: readonly string[], isItem = false): string[] {
  if (Array.isArray(data)) return data.flatMap((item) => documentsIn(item, fields, true));
  if (!isRecord(data)) return isText(data) ? [data] : [];
  const values = Object.values(data);
  const lists = values.filter(Array.isArray);
  if (!isItem && lists.length > 0)
    return documentsIn(
      lists.find(({ length }) => length === most(lists, (list) => list.length)),
      fields,
    );
  const body = fields.map((name) => field(data, name)).find(isText);
  if (body) return [[field(data, 'title'), body].filter(isText).join('\n')];
  if (!isItem) return documentsIn(values, fields);
  const texts = values.filter(isText);
  return texts.length > 0 ? [texts.join('\n')] : values.flatMap((value) => documentsIn(value, fields, true));
}

function tableRecords(text: string, path: string, fields: readonly string[]): unknown[] {
  const body = text.replace(/^"?sep=.*\r?\n/i, '');
  const read = (delimiter: string): string[][] =>
    parse(body, {
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      relax_column_count: true,
      relax_quotes: true,
      skip_records_with_empty_values: true,
    });
  const isHeader = (row: readonly string[]): boolean =>
    fields.some((name) => field(Object.fromEntries(row.map((cell) => [cell, true])), name));
  const delimiters = /\.tsv$/i.test(path) ? ['\t'] : [',', ';', '\t', '|'];
  const tables = delimiters.flatMap((delimiter) => {
    try {
      return [read(delimiter)];
    } catch {
      return [];
    }
  });
  // A title may stand above the header.
  const headerAt = (rows: readonly string[][]): number => rows.slice(0, 5).findIndex(isHeader);
  const rows = tables.find((each) => headerAt(each) >= 0) ?? tables[0];
  if (!rows) throw new InputError(`${path} is not valid CSV: a quote is never closed. Correct it there.`);
  const [at, names] = [headerAt(rows), fields.slice(0, 4).join(', ')];
  if (at < 0 && rows.some(({ length }) => length > 1))
    throw new InputError(`${path} has no column of documents. In its first row, name that column one of ${names}.`);
  if (at < 0) return rows.flat();
  const header = rows[at] as string[];
  // With one column, a comma belongs to the text.
  return rows
    .slice(at + 1)
    .map((row) =>
      header.length === 1 ? row.join(',') : Object.fromEntries(header.map((name, column) => [name, row[column]])),
    );
}

function readPoolFile(path: string, fields: readonly string[]): string[] {
  const text = readText(path);
  if (text.includes('\0') || text.startsWith('%PDF-'))
    throw new InputError(`${path} is a binary file. Save its words as text, Markdown, JSON, CSV or YAML.`);
  if (text.trim() === '') return [];
  if (/\.[ct]sv$/i.test(path)) return documentsIn(tableRecords(text, path, fields), fields);
  if (/\.(jsonl|ndjson)$/i.test(path))
    return documentsIn(
      text.split(/\r\n?|\n/).flatMap((line, at) => (line.trim() ? [parseData(line, `${path}, line ${at + 1},`)] : [])),
      fields,
    );
  return /\.(json|ya?ml)$/i.test(path) ? documentsIn(parseData(text, path), fields) : [text];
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
export function readPool(path: string, name: string): string[] {
  const fields = [...new Set([name, ...TEXT_FIELDS])].filter(Boolean);
  try {
    const documents = filesAt(path).flatMap((file) => readPoolFile(file, fields));
    if (documents.length > 0) return documents;
  } catch (error) {
    throw fileError('read', path, error);
  }
  throw new InputError(`${path} holds no documents. Give it text, Markdown, JSON, JSONL, CSV or YAML with text in it.`);
}
