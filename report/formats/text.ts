import stringWidth from 'string-width';
import { type Section, textOf } from '../../core/table.js';
import { printable } from '../../core/text.js';

/** Pads to a display width, in which a Chinese character takes two columns and a combining accent none. */
const padded = (text: string, width: number): string => text + ' '.repeat(width - stringWidth(text));

function aligned({ head, rows }: NonNullable<Section['table']>): string[] {
  const cells = [head, ...rows].map((row) => row.map((cell) => printable(textOf(cell))));
  const widths = head.map((_, column) => Math.max(...cells.map((row) => stringWidth(row[column] ?? ''))));
  // A model's name is given once for its block of lines.
  const repeats = (at: number, column: number): boolean =>
    column === 0 && head[0] === 'Model' && at > 1 && cells[at - 1]?.[0] === cells[at]?.[0];
  return cells.map((row, at) =>
    row
      .map((cell, column) => padded(repeats(at, column) ? '' : cell, widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

/** Plain columns for a terminal. */
export function toText(sections: readonly Section[]): string {
  const blocks = sections.map(({ title, table, notes = [] }) => {
    const lines = [...(table ? aligned(table) : []), ...notes.map((note) => printable(note))];
    return [title, ...lines.map((line) => `  ${line}`)].join('\n');
  });
  return `${blocks.join('\n\n')}\n`;
}
