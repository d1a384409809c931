/** A table cell. `heat` is a value from 0 to 1 for formats that can shade it. */
export type Cell = string | { text: string; heat: number };

/** One part of a report, in plain text that each format escapes in its own way. */
export interface Section {
  title: string;
  table?: { head: string[]; rows: Cell[][] };
  notes?: string[];
}

/** Stands in a cell that has no figure. */
export const ABSENT = '-';

export const textOf = (cell: Cell): string => (typeof cell === 'string' ? cell : cell.text);

export function hasContent({ table, notes = [] }: Section): boolean {
  return table ? table.rows.length > 0 : notes.length > 0;
}
