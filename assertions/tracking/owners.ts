// Which point a sentence is about.
import { namesIn, POINT_CODE } from './sentences.js';

export const OBJECT_LEAD =
  /(?:\b(?:with|as|unlike|like|than|not|from|ignoring|takes|takes over|moves to)|\d and) (?:point )?$/i;
/** A point named as a grammatical object still owns the place in "with KB732, which is at @" and "with KB732 at @". */
export const DESCRIBES_OBJECT =
  /^(?:[ ,(]{1,3}(?:which|whose|that)\b[^,;]*|[ ,(]{1,3}(?:\w{1,12} )?at |'s[^,;]*| ?\(?)$/i;
export const OWNER_AFTER =
  /^(?:, (?:which|but that|that)(?: line| entry| one)?)? (?:\(|for |(?:is|was|are|belongs)\b(?:[^,;@]{0,40}? (?:of|to|for|about|where))? )(?:point )?([A-Z]{2}\d{3})\b/i;
export const SAME_PLACE = /^ ?(?:→|-?>|=) ?(?:point )?$|\b(?:same|shares|link(?:s|ed)|(?:points|refers|leads) to)\b/i;

/** The last point that a text names as a subject: KB372, in "KB372 swaps with KB732". */
export function subjectOf(text: string): string | undefined {
  const isSubject = ({ index }: RegExpExecArray): boolean =>
    !OBJECT_LEAD.test(text.slice(Math.max(0, index - 20), index));
  return [...text.matchAll(POINT_CODE)].findLast(isSubject)?.[0].toUpperCase();
}

/** The point that the words around a place give it to, if they name one. */
export function namedOwner(lead: string, restOfSentence: string): string | undefined {
  const last = [...lead.matchAll(POINT_CODE)].at(-1);
  if (last && DESCRIBES_OBJECT.test(lead.slice(last.index + last[0].length))) return last[0].toUpperCase();
  return subjectOf(lead) ?? OWNER_AFTER.exec(restOfSentence)?.[1]?.toUpperCase();
}

/** Each pair of points that a sentence puts at the same place, as in "KB372 is at the same place as MT905". */
export function linksIn(sentence: string): [from: string, to: string][] {
  const names = namesIn(sentence);
  const between = sentence.split(POINT_CODE).slice(1, -1);
  return between.flatMap((words, at): [string, string][] =>
    SAME_PLACE.test(words) && !words.includes('@') ? [[names[at] as string, names[at + 1] as string]] : [],
  );
}
