import { escapeUTF8 } from 'entities/escape';
import { printable } from '../../core/text.js';

/** HTML that is safe to insert. Only the `html` tag makes it, so plain strings are always escaped. */
export interface Markup {
  readonly markup: string;
}

type Content = Markup | string | number | readonly Content[];

function flatten(content: Content): string {
  if (typeof content !== 'object') return escapeUTF8(printable(String(content), true));
  return 'markup' in content ? content.markup : content.map(flatten).join('');
}

export function html(fixed: TemplateStringsArray, ...contents: Content[]): Markup {
  return { markup: fixed.reduce((done, text, at) => done + flatten(contents[at - 1] as Content) + text) };
}

export const percent = (share: number): string => `${+(100 * share).toFixed(1)}%`;

export const NOTHING = html``;
export const isEmpty = ({ markup }: Markup): boolean => markup === '';

export const list = (items: readonly string[]): Markup =>
  items.length > 0 ? html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>` : NOTHING;

/** A folded card shows only its title until it is opened, or printed. */
export function card(title: string, body: Markup | readonly Markup[], isFolded = false): Markup {
  return isFolded
    ? html`<details class="card"><summary>${title}</summary>${body}</details>\n`
    : html`<section class="card"><h3>${title}</h3>${body}</section>\n`;
}
