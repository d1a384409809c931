import { type Cell, hasContent, type Section, textOf } from '../../core/table.js';
import { card, html, list, type Markup, NOTHING, percent } from './markup.js';

/** A longer table is folded. */
const MOST_OPEN_ROWS = 20;
/** On a phone, a table with more columns shows each row as a block, so that no column is out of sight. */
const MOST_PHONE_COLUMNS = 4;
/** So does a table whose headings, taken together, have more characters. */
const MOST_PHONE_CHARACTERS = 48;

/** Cells that hold only a figure such as "0.95" fit more to a line. */
const LONGEST_BRIEF = 4;

function cellMarkup(cell: Cell, head: string | undefined): Markup {
  if (typeof cell === 'string') return html`<td data-head="${head ?? ''}">${cell}</td>`;
  const [value = '', interval] = cell.text.split(/ \(|\)/);
  return html`<td data-head="${head ?? ''}" class="heat" style="--share:${percent(cell.heat)}">${value}${interval ? html`<small>${interval}</small>` : ''}</td>`;
}

export function tableMarkup({ head, rows }: NonNullable<Section['table']>): Markup {
  const body = rows.map(([first = '', ...rest], at) => {
    const span = rows.slice(at).findIndex((row) => row[0] !== first);
    const header = html`<th scope="row" rowspan="${span < 0 ? rows.length - at : span}">${textOf(first)}</th>`;
    return html`<tr>${rows[at - 1]?.[0] === first ? '' : header}${rest.map((cell, column) => cellMarkup(cell, head[column + 1]))}</tr>\n`;
  });
  const align = (column: number): string => (rows.some((row) => typeof row[column] === 'object') ? 'heat' : '');
  const isBrief = rows.every((row) => row.slice(1).every((cell) => textOf(cell).length <= LONGEST_BRIEF));
  const isWide = head.length > MOST_PHONE_COLUMNS || head.join('').length > MOST_PHONE_CHARACTERS;
  const titles = head.map((title, column) => html`<th scope="col" class="${align(column)}">${title}</th>`);
  return html`<div class="scroll" tabindex="0"><table class="${isWide ? 'wide' : ''}${isBrief ? ' brief' : ''}"><thead><tr>${titles}</tr></thead><tbody>${body}</tbody></table></div>`;
}

export function sectionCard(section: Section, isFolded = (section.table?.rows.length ?? 0) > MOST_OPEN_ROWS): Markup {
  const { title, table, notes = [] } = section;
  return hasContent(section) ? card(title, [table ? tableMarkup(table) : NOTHING, list(notes)], isFolded) : NOTHING;
}
