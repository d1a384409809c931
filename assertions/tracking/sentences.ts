// A reply as a list of sentences, with "@" in place of each pair of coordinates.
import { findTuples } from '../reading/tuples.js';

export interface Sentence {
  /** Empty for a blank line. */
  text: string;
  /** One for each "@". */
  places: number[][];
  /** The start of the text that follows. */
  following: string;
}

/** No pattern looks further than this from a place, which keeps reading linear. */
export const PLACE_CONTEXT = 200;

export const POINT_CODE = /\b[A-Z]{2}\d{3}\b/gi;
export const SENTENCE_BREAK = /(?<=[.!?]) |(?<=[.!?]["')]) |\n/;

export const namesIn = (text: string): string[] => (text.match(POINT_CODE) ?? []).map((name) => name.toUpperCase());

export function sentencesOf(reply: string): Sentence[] {
  const text = reply.replaceAll('@', ' ');
  const places: number[][] = [];
  let masked = '';
  let from = 0;
  for (const { value, start, end } of findTuples(text, 2)) {
    if (!value || start < from) continue;
    // "The x-coordinate of Point KB372 is 41 and…" names its point inside the place.
    const [name] = namesIn(text.slice(start, end));
    masked += `${text.slice(from, start)}${name ? `${name} is ` : ''}@`;
    places.push(value);
    from = end;
  }
  const parts = (masked + text.slice(from)).split(SENTENCE_BREAK).map((part) => part.trim());
  let taken = 0;
  return parts.map((part, at) => {
    const first = taken;
    taken += part.split('@').length - 1;
    const following = taken > first ? parts.slice(at + 1, at + 4).join(' ') : '';
    return { text: part, places: places.slice(first, taken), following: following.slice(0, PLACE_CONTEXT) };
  });
}
