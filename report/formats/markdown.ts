import { type Cell, type Section, textOf } from '../../core/table.js';
import { printable } from '../../core/text.js';

/** Whatever could start markup, a link, a mention or a formula on GitHub. An underscore inside a word cannot. */
const SPECIAL = /[\\`*[\]|~$!#]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/|\w+:)|(?<=www)\.|^[-+=](?=.)|(?<=^\d+)[.)](?= )/gi;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '@': '@&#8203;' };

function literal(text: string): string {
  return printable(text)
    .replace(SPECIAL, '\\$&')
    .replace(/[&<>@]/g, (character) => ENTITIES[character] as string);
}

const line = (cells: readonly Cell[]): string => `| ${cells.map((cell) => literal(textOf(cell))).join(' | ')} |`;

/** GitHub-flavoured Markdown, for a pull request or a job summary. */
export function toMarkdown(sections: readonly Section[]): string {
  const blocks = sections.flatMap(({ title, table, notes = [] }) => [
    `### ${literal(title)}`,
    table ? [line(table.head), `|${'---|'.repeat(table.head.length)}`, ...table.rows.map(line)].join('\n') : '',
    notes.map((note) => `- ${literal(note)}`).join('\n'),
  ]);
  return `${blocks.filter((block) => block !== '').join('\n\n')}\n`;
}
