import { escaped, UNPRINTABLE } from '../../core/text.js';
import type { Report } from '../report.js';
import { toCsv } from './csv.js';
import { toMarkdown } from './markdown.js';
import { reportSections } from './sections.js';
import { toText } from './text.js';

const RENDERERS = {
  text: (report) => toText(reportSections(report)),
  markdown: (report) => `## Attention report\n\n${toMarkdown(reportSections(report))}`,
  json: (report) =>
    `${JSON.stringify(report, null, 2).replace(UNPRINTABLE, (found) => (found === '\n' ? found : escaped(found)))}\n`,
  csv: toCsv,
  html: async (report) => (await import('./html/page.js')).toHtml(report),
} satisfies Record<string, (report: Report) => string | Promise<string>>;

export type Format = keyof typeof RENDERERS;
export const FORMATS = Object.keys(RENDERERS) as Format[];

/** The format that a file's name suggests. */
export function formatOf(path = ''): Format {
  const extension = /\.(\w+)$/.exec(path.toLowerCase())?.[1];
  return FORMATS.find((format) => format === extension) ?? (extension === 'md' ? 'markdown' : 'text');
}

export async function render(report: Report, format: Format): Promise<string> {
  return RENDERERS[format](report);
}
