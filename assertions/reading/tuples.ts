// Finds coordinates in a text: bracketed, labelled as in "x = 1, y = 2", or bare.
import { type Found, MAGNITUDE, numberOf } from './numbers.js';

type Tuple = Found<number[]>;

export const COORDINATE = new RegExp(
  String.raw`^(?:.*[=≈:])?[ ~"]*(?:approx(?:imately|\.)? |about )?([+-]?) ?(${MAGNITUDE})(?: ?(?:units?|[cmk]?m|u|met(?:er|re)s?))?(?: and)?[ ".…|]*$`,
  'i',
);
/** Nearly every coordinate looks like this, and needs none of the rest. */
const USUAL = /^ ?-?\d{1,9}(?:\.\d{1,20})?$/;
export const LABELLED = /(?<!\w)([xyz])(?:[A-Z]\d{0,3})?"? ?[=:≈]((?:[^,;\n()[\]xyz]|(?<=\d),(?=\d)){1,80})/gi;
/** "The x-coordinate of Point A is 1.5". It takes one number, so prose may follow. */
export const LABELLED_IN_WORDS =
  /\b([xyz])(?:[- ]?(?:coord(?:inate)?|value|component|position))?(?: (?:of|for) (?:point )?[A-Z]{1,2}\d{0,3})?(?: (?:is|was|of|equals)(?: (?:now|at|about))?:?|"? ?[=:≈]| )\s?(-?\d{1,40}(?:\.\d{1,60})?)(?!\d|[.,]\d| ?[-+×/^=√] ?[\d(√]|e-?\d)/gi;
export const BRACKETED = /[([<]([^()[\]<>]{3,300})[)\]>]/g;
const SEPARATORS = [';', ',', /,[ \n]/, /[ \n]+/, '|'];
const PLAIN = String.raw`[≈~]?[+-]?(?:\d{1,40}(?:\.\d{1,60})?|\.\d{1,60})(?:e[+-]?\d{1,4})?(?:/\d{1,9})?`;
export const BARE = new RegExp(String.raw`(?<![\w.])${PLAIN}(?:(?: ?[,;|] ?(?:and )?| and | )${PLAIN}){1,8}`, 'gi');
export const SEMICOLON_LIST = /(?<![\d,.])\d{1,40}(?:,\d{1,60})?(?: ?; ?[+-]?\d{1,40}(?:,\d{1,60})?){1,3}/g;
export const LEADS_TO_BARE = /(?:^|[^a-z ]|\b(?:is|at|are|approximately|about)) ?$/i;
export const LEADS_TO_RESULT = /[=≈] ?$/;
export const CLOSING_STOP = /\. ?$/;
export const HAS_LABEL = /[xyz]"? ?[=:≈]/i;
export const BARE_SEPARATOR = / ?[,;|] ?(?:and )?| and | /i;

function coordinate(text: string): number | null {
  if (USUAL.test(text)) return Number(text) + 0;
  const match = COORDINATE.exec(text.replaceAll('\n', ' ').trim());
  return match ? numberOf(match[1] as string, match[2] as string) : null;
}

function allNumbers(parts: readonly string[]): number[] | undefined {
  const values = parts.map(coordinate);
  return values.every((value) => value !== null) ? values : undefined;
}

/** "x = 1, y = 2, z = 3", in any order, on one line or several. `widestGap` is the most text between two of them. */
function labelled(text: string, dim: number, pattern: RegExp, widestGap: number): Tuple[] {
  const tuples: Tuple[] = [];
  let values = new Map<string, number>();
  let start = 0;
  let end = 0;
  for (const match of text.matchAll(pattern)) {
    const axis = (match[1] as string).toLowerCase();
    const value = coordinate(match[2] as string);
    if (value === null || values.has(axis) || match.index - end > widestGap) values = new Map();
    if (value === null) continue;
    if (values.size === 0) start = match.index;
    values.set(axis, value);
    end = match.index + match[0].replace(CLOSING_STOP, '').length;
    const ordered = [...'xyz'.slice(0, dim)].map((name) => values.get(name));
    if (ordered.every((item) => item !== undefined))
      tuples.push({ value: values.size === dim ? ordered : null, start, end });
  }
  return tuples;
}

/** The coordinates between brackets. Null if they are numbers, but too few or too many. */
function inBrackets(inside: string, dim: number): number[] | null | undefined {
  let outcome: null | undefined;
  for (const separator of SEPARATORS) {
    const parts = inside.trim().split(separator);
    const values = parts.length > 1 ? allNumbers(parts) : undefined;
    if (values?.length === dim) return values;
    if (values) outcome = null;
  }
  return outcome;
}

const blank = (text: string): string => '#'.repeat(text.length);

/** The positions in a text, in order. */
export function findTuples(original: string, dim: number): Tuple[] {
  if (!/\d/.test(original)) return [];
  const text = original.replace(SEMICOLON_LIST, (list) => list.replaceAll(',', '.'));
  const tuples = labelled(text, dim, LABELLED, 14);
  const starts = new Set(tuples.map(({ start }) => start));
  for (const tuple of labelled(text, dim, LABELLED_IN_WORDS, 30)) if (!starts.has(tuple.start)) tuples.push(tuple);
  const rest = text.replace(BRACKETED, (whole, inside: string, start: number) => {
    const value = HAS_LABEL.test(inside) ? undefined : inBrackets(inside, dim);
    if (value !== undefined) tuples.push({ value, start, end: start + whole.length });
    return blank(whole);
  });
  const marked = tuples.length > 0;
  for (const match of rest.matchAll(BARE)) {
    const before = rest.slice(Math.max(0, match.index - 16), match.index);
    // Beside a real position, or after a word as in "lines 1, 2, 3", bare numbers are only prose.
    if (!(marked ? LEADS_TO_RESULT : LEADS_TO_BARE).test(before)) continue;
    const value = allNumbers(match[0].split(BARE_SEPARATOR));
    if (value?.length === dim) tuples.push({ value, start: match.index, end: match.index + match[0].length });
  }
  return tuples.sort((a, b) => a.start - b.start);
}
