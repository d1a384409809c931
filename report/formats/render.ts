import type { History } from '../../analysis/history.js';
import type { Report } from '../../analysis/report-data.js';
import type { Section } from '../../core/table.js';
import { escaped, UNPRINTABLE } from '../../core/text.js';
import { aboutSection, givenAway } from '../sections/about-section.js';
import { historyFindings, historyTables } from '../sections/history-sections.js';
import { reportSections } from '../sections/sections.js';
import { historyCsv, toCsv } from './csv.js';
import { toMarkdown } from './markdown.js';
import { toText } from './text.js';

type Shown = Report | History;

const sectionsOf = (shown: Shown): Section[] =>
  'history' in shown ? [historyFindings(shown), ...historyTables(shown), aboutSection(shown)] : reportSections(shown);

function toJson(shown: Shown): string {
  const json = JSON.stringify({ ...shown, about: { ...shown.about, givesAway: givenAway(shown, true) } }, null, 2);
  return `${json.replace(UNPRINTABLE, (found) => (found === '\n' ? found : escaped(found)))}\n`;
}

const RENDERERS = {
  text: (shown) => toText(sectionsOf(shown)),
  markdown: (shown) => `## Attention report\n\n${toMarkdown(sectionsOf(shown))}`,
  json: toJson,
  csv: (shown) => ('history' in shown ? historyCsv(shown) : toCsv(shown)),
  html: async (shown) =>
    'history' in shown
      ? (await import('../html/history-page.js')).historyHtml(shown)
      : (await import('../html/report-page.js')).toHtml(shown),
} satisfies Record<string, (shown: Shown) => string | Promise<string>>;

export type Format = keyof typeof RENDERERS;
export const FORMATS = Object.keys(RENDERERS) as Format[];

/** The format that a file's name suggests. */
export function formatOf(path = ''): Format {
  const extension = /\.(\w+)$/.exec(path.toLowerCase())?.[1];
  return FORMATS.find((format) => format === extension) ?? (extension === 'md' ? 'markdown' : 'text');
}

export async function render(shown: Shown, format: Format): Promise<string> {
  return RENDERERS[format](shown);
}
