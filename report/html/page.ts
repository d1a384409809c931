// The frame of every HTML page: one file with no scripts and no requests. Its content policy forbids both.
import { html, isEmpty, type Markup, NOTHING } from './markup.js';
import { STYLE } from './style.js';

export interface Chapter {
  title: string;
  lead: string;
  /** A class that lays out its contents. */
  layout?: string;
  contents: readonly Markup[];
}

const idOf = ({ title }: Chapter): string => title.toLowerCase().replace(/\W+/g, '-');

export function page(subtitle: string, opening: Markup, all: readonly Chapter[], footer: string): string {
  const chapters = all.filter(({ contents }) => !contents.every(isEmpty));
  const links = chapters.map((chapter) => html`<a href="#${idOf(chapter)}">${chapter.title}</a> `);
  const bodies = chapters.map((chapter) => {
    const { title, lead, layout = '', contents } = chapter;
    return html`<h2 id="${idOf(chapter)}">${title} <a href="#contents">Contents</a></h2>${lead ? html`<p>${lead}</p>` : NOTHING}<div class="${layout}">${contents}</div>\n`;
  });
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,"><title>Attention report</title>${STYLE}</head>
<body><main><h1>Attention report</h1>
<p>${subtitle}</p>
${opening}<nav id="contents" aria-label="Contents">${links}</nav>
${bodies}<footer><p>${footer}</p></footer>
</main></body></html>
`.markup;
}
