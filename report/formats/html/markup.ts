import { escapeUTF8 } from 'entities/escape';
import { printable } from '../../../core/text.js';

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
