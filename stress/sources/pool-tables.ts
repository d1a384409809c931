// Reads a pool's CSV or TSV file into records, as a spreadsheet may have saved it: with title rows, or with semicolons.
import { parse } from 'csv-parse/sync';
import { maxOf } from '../../core/groups.js';
import { InputError } from '../../core/input-error.js';
import { type FieldOptions, fieldRank, noTextField } from './pool-records.js';
import { isProse } from './words.js';

/** The header must be within this many rows of the top. */
const MOST_TITLE_ROWS = 20;
const LONGEST_NAME = 40;

/** `to` is how many rows to read. Nothing if a quote is never closed. */
function rowsOf(text: string, delimiter: string, ltrim: boolean, to?: number): string[][] | undefined {
  const lenient = { relax_column_count: true, relax_quotes: true, skip_records_with_empty_values: true };
  try {
    return parse(text, { delimiter, record_delimiter: ['\r\n', '\n', '\r'], ltrim, ...(to && { to }), ...lenient });
  } catch {
    return undefined;
  }
}

const looksLikeNames = (row: readonly string[]): boolean =>
  row.every((cell) => cell.length <= LONGEST_NAME && !/[.!?]$/.test(cell.trim()));

/**
 * A title row can start with a word such as "Description" too. So the header is the last row of names that has one for
 * a text, with prose in the column below it.
 */
function headerAt(rows: readonly string[][], options: FieldOptions): number {
  return rows.slice(0, MOST_TITLE_ROWS).findLastIndex((row, at) => {
    const holdsText = (name: string, column: number): boolean => {
      if (name.trim() === '' || fieldRank(name, options) === 0) return false;
      const cells = rows.slice(at + 1).flatMap((below) => below[column]?.trim() || []);
      const isUnderHeader = row.length > 1 || !rows.slice(at + 1, MOST_TITLE_ROWS).some(isOtherHeader);
      return options.field !== undefined || (isUnderHeader && 2 * cells.filter(isProse).length > cells.length);
    };
    return (looksLikeNames(row) || at === 0) && row.some(holdsText);
  });
}

/** A row of several one-word cells, which is the header of a table whatever stands above it. */
const isOtherHeader = (row: readonly string[]): boolean => /^[\w-]+([,;\t|] ?[\w-]+)+$/.test(row.join());

const filledWidth = (row: readonly string[]): number => row.findLastIndex((cell) => cell.trim() !== '') + 1;

export function tableRecords(written: string, path: string, options: FieldOptions): unknown[] {
  const text = written.replace(/^"?sep=.*\r?\n/i, '');
  const tops = (/\.csv$/i.test(path) ? [',', ';', '\t', '|'] : ['\t']).map((delimiter) => {
    const top = rowsOf(text, delimiter, delimiter !== '\t', 3 * MOST_TITLE_ROWS) ?? [];
    const found = headerAt(top, options);
    const names = top.slice(0, MOST_TITLE_ROWS).find(isOtherHeader) ?? [];
    return { delimiter, at: found, header: top[found] ?? [], names };
  });
  const widest = tops.toSorted((a, b) => b.header.length - a.header.length || b.names.length - a.names.length);
  const { delimiter, at, header, names } = widest[0] as (typeof tops)[number];
  // With one column, a comma and the space after it belong to the text.
  const rows = rowsOf(text, delimiter, header.length > 1 && delimiter !== '\t');
  if (!rows) throw new InputError(`${path} is not valid CSV: a quote is never closed. Correct it there.`);
  if (at < 0 && rows.length === 1 && names.length > 1) return [];
  if (at < 0 && (options.field || names.length > 1 || maxOf(rows, filledWidth) > 1))
    throw noTextField(
      path,
      names.length > 0 ? names : (rows[0] ?? []).map((cell) => cell.slice(0, LONGEST_NAME)),
      options,
    );

  const records = rows.slice(at + 1);
  if (header.length <= 1) {
    const texts = records.map((row) => row.join(delimiter));
    return options.field ? texts.map((each) => ({ [options.field as string]: each })) : texts;
  }
  const wide = records.findIndex((row) => filledWidth(row) > header.length);
  if (wide >= 0)
    throw new InputError(
      `Row ${wide + 1} below the header of ${path} has ${filledWidth(records[wide] ?? [])} cells, and the header has ${header.length}. Put quotes around a text that holds a "${delimiter}".`,
    );
  const columns = [...header.entries()].filter(([, name]) => name.trim() !== '');
  return records.map((row) => Object.fromEntries(columns.map(([column, name]) => [name.trim(), row[column]])));
}
