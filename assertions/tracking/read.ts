import type { Reply } from '../../core/grade.js';
import type { TrackingQuery } from '../../generators/tracking/sample.js';
import { plainText } from '../reading/plain.js';
import type { Reading } from '../reading/read.js';
import { type MarkedText, plainId, sectionsOf } from '../reading/sections.js';
import { choosePlace, mentionsIn } from './places.js';

export const PROMPT_START = /Read the list, which is in time order/;
export const PROMPT_END = /and write nothing else/;
/** The general reader takes bare numbers after "is" or "at", and not after "to". */
export const BARE_AFTER_TO = /\b(to|from) (\d{1,4}), ?(\d{1,4})\b/g;

/** A reply that repeats the prompt says nothing until that is over. */
function withoutEcho(text: string): string {
  const start = text.search(PROMPT_START);
  const end = start < 0 ? null : PROMPT_END.exec(text.slice(start));
  return end ? `${text.slice(0, start)}\n${text.slice(start + end.index + end[0].length)}` : text;
}

function underMarker(sections: readonly MarkedText[], query: TrackingQuery, cutOff: boolean): Reading | undefined {
  const own = sections.filter(({ id }) => id === plainId(query.id)).reverse();
  for (const found of cutOff ? (['tag'] as const) : (['tag', 'label', 'query'] as const)) {
    for (const { before, text, last } of own.filter(({ marker }) => marker === found)) {
      const chosen = choosePlace(before, query.point) ?? choosePlace(text, query.point);
      if (chosen) return { answer: chosen.place, found, unfinished: cutOff && last && !text.includes('\n') };
    }
  }
  return undefined;
}

/** One bare place for each query, in their order. */
function inOrder(text: string, queries: number): Reading[] {
  const mentions = mentionsIn(text);
  if (queries === 1 || mentions.length !== queries || mentions.some(({ names }) => names.length > 0)) return [];
  return mentions.map(({ place }) => ({ answer: place, found: 'order', unfinished: false }));
}

/** Each query's answer: under its tag, else by its point's name, else by its order. */
export function readPlaces({ text: whole, cutOff }: Reply, queries: readonly TrackingQuery[]): (Reading | undefined)[] {
  const text = plainText(withoutEcho(whole)).replace(BARE_AFTER_TO, '$1 ($2, $3)');
  const sections = sectionsOf(text);
  const asked = queries.map(({ point }) => point);
  const ordered = cutOff || sections.length > 0 ? [] : inOrder(text, queries.length);
  return queries.map((query, at) => {
    const marked = underMarker(sections, query, cutOff) ?? ordered[at];
    const chosen = marked ? undefined : choosePlace(text, query.point, asked);
    // Working that was cut off may have stopped at any line.
    if (!chosen || (cutOff && chosen.standing !== 'firm')) return marked;
    return { answer: chosen.place, found: 'named line', unfinished: cutOff };
  });
}
