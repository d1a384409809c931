import type { History } from '../../analysis/history.js';
import type { Report } from '../../analysis/report-data.js';
import type { Section } from '../../core/table.js';
import { escaped, UNPRINTABLE } from '../../core/text.js';
import type { PageView } from '../html/application-chapters.js';
import { aboutSection, givenAway } from '../sections/about-section.js';
import { briefSections, nextSection } from '../sections/brief.js';
import { briefHistory, historyFindings } from '../sections/history-findings.js';
import { historyTables } from '../sections/history-sections.js';
import { reportSections } from '../sections/sections.js';
import { historyCsv, toCsv } from './csv.js';
import { toMarkdown } from './markdown.js';
import { toText } from './text.js';

type Shown = Report | History;

export interface View extends PageView {
  /** In text and Markdown, every table, and not one screen. */
  isFull?: boolean | undefined;
}

const ADD_FULL = 'add --full';

function sectionsOf(shown: Shown, { isFull, sources }: View): Section[] {
  if (!('history' in shown))
    return isFull ? reportSections(shown) : [...briefSections(shown), nextSection(shown, sources, ADD_FULL)];
  return isFull
    ? [historyFindings(shown), ...historyTables(shown), aboutSection(shown)]
    : [
        briefHistory(shown),
        { title: 'Next', notes: [`For charts: add --out history.html`, `For the tables: ${ADD_FULL}`] },
      ];
}

/** A Markdown report is made to be posted, so even the short one says when it holds a user's own text. */
function postingNote(shown: Shown, { isFull }: View): Section[] {
  if (isFull || 'history' in shown || shown.about.public) return [];
  const hasOwnText = shown.providers.some(({ broken, errorMessages }) => broken.length + errorMessages.length > 0);
  const note = 'This may quote your tests, replies and errors. Add --public before you publish it.';
  return hasOwnText ? [{ title: 'About this report', notes: [note] }] : [];
}

function toJson(shown: Shown): string {
  const json = JSON.stringify({ ...shown, about: { ...shown.about, givesAway: givenAway(shown, true) } }, null, 2);
  return `${json.replace(UNPRINTABLE, (found) => (found === '\n' ? found : escaped(found)))}\n`;
}

const RENDERERS = {
  text: (shown, view) => toText(sectionsOf(shown, view)),
  markdown: (shown, view) =>
    `## Attention report\n\n${toMarkdown([...sectionsOf(shown, view), ...postingNote(shown, view)])}`,
  json: toJson,
  csv: (shown) => ('history' in shown ? historyCsv(shown) : toCsv(shown)),
  html: async (shown, view) =>
    'history' in shown
      ? (await import('../html/history-page.js')).historyHtml(shown)
      : (await import('../html/report-page.js')).toHtml(shown, view),
} satisfies Record<string, (shown: Shown, view: View) => string | Promise<string>>;

export type Format = keyof typeof RENDERERS;
export const FORMATS = Object.keys(RENDERERS) as Format[];

/** The format that a file's name suggests. */
export function formatOf(path = ''): Format {
  const extension = /\.(\w+)$/.exec(path.toLowerCase())?.[1];
  return FORMATS.find((format) => format === extension) ?? (extension === 'md' ? 'markdown' : 'text');
}

export async function render(shown: Shown, format: Format, view: View = { sources: { files: [] } }): Promise<string> {
  return RENDERERS[format](shown, view);
}
