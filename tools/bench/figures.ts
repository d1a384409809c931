import { cpus } from 'node:os';
import type { Section } from '../../core/table.js';
import { toText } from '../../report/formats/text.js';

export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] as number;
}

export function printTable(title: string, head: string[], rows: string[][]): void {
  console.log(toText([{ title, table: { head, rows } } satisfies Section]));
}

export function printMachine(): void {
  console.log(`Node ${process.versions.node}, ${cpus().length} x ${cpus()[0]?.model}\n`);
}
