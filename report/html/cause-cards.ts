import type { Explained, ExplainedBreak } from '../../analysis/read/explained.js';
import { breakTitle, causeSentence, commonCulprits, quoteSentence } from '../sections/explained.js';
import { card, html, list, type Markup, NOTHING } from './markup.js';

/** A text with the words that the wrong reply took from it marked. */
export function withMarks(text: string, words: readonly string[]): Markup[] {
  if (words.length === 0) return [html`${text}`];
  return text
    .split(/([\p{L}\p{M}\p{N}]+)/u)
    .map((part) => (words.includes(part.toLowerCase()) ? html`<mark>${part}</mark>` : html`${part}`));
}

export const passage = (title: string, text: string, words: readonly string[] = []): Markup =>
  text ? html`<h4>${title}</h4><pre tabindex="0">${withMarks(text, words)}</pre>` : NOTHING;

function breakDetails(broken: ExplainedBreak): Markup {
  const { cause, items, alone, quoted, own, reply } = broken;
  const culprits =
    cause === 'items'
      ? [...items.map(({ id, text }) => passage(`Culprit: ${id}`, text, quoted)), passage("The test's own", own)]
      : alone.map(({ id, text }) => passage(`Enough alone: ${id}`, text));
  return html`<details class="cause"><summary>${breakTitle(broken)} <small>${cause}</small></summary><p>${[causeSentence(broken), ...quoteSentence(broken)].join(' ')}</p>${passage('Wrong reply', reply, quoted)}${culprits}</details>\n`;
}

const ON_SCREEN = html`<p class="on-paper">The page has each one's controls and texts.</p>`;

export const causeCard = ({ breaks }: Explained): Markup =>
  breaks.length > 0
    ? card('Why they broke', [list(commonCulprits(breaks)), ...breaks.map(breakDetails), ON_SCREEN])
    : NOTHING;
