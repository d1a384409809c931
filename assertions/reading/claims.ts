// Finds a text's claims: the values that it puts forward, without those that it denies or that are plainly about
// something else.
import type { Answer } from '../../core/grade.js';
import { isDenied, isReplaced } from './cues.js';
import { type Found, findNumbers } from './numbers.js';
import { findTuples } from './tuples.js';
import { findChoices, findNames } from './words.js';

/** The kind of value that answers a query. `point` is the one asked about, or the one that distances are from. */
export type Form =
  | { kind: 'tuple'; dim: number; point: string }
  | { kind: 'number' }
  | { kind: 'name'; words: readonly string[]; nearest: boolean; point: string }
  | { kind: 'choice'; words: readonly string[] };

export interface Claim extends Found<Answer> {
  /** The words around it say that it is the answer. */
  cued: boolean;
  /** For a position, the point that its sentence is about. */
  subject: string | undefined;
}

/** In a text with very many values, only this many from each end are considered. */
const MOST_VALUES = 100;
const CONTEXT = 100;

export const NOT_A_POSITION =
  /\b(?:offsets?|direction|(?<!position )vector|axis|normal|around|through|(?:factor of [\d.]+|rotation|rotated|scaling|scaled|degrees) about|(?<!given )by|cent(?:er|re)(?:e?d)?(?: at| on)?)(?: of| is| ?[:=])? ?$/i;
export const FROM_A_POINT = /^(?: units)? from (?:[Pp]oint )?[A-Z]\d{0,3}\b/;
export const FROM_THE_ORIGIN = /^(?: units)? from (?:the origin|(?:[Pp]oint )?O\b)/;
export const ANSWER_CUE =
  /\b(?:answer|result|total|count|distance|position|coordinates|changes)\b[^.!;,=:≈\n]{0,60}?(?:\bis|\bare|[=:≈])(?: (?:at|about|approximately))?[ "]{0,2}$|\b(?:counted|changes|switches|total|(?:total|count|distance|position) of) $/i;
export const SUBJECT =
  /(?:^\W{0,4}|[.!;:,] |\n\W{0,4}|\b(?:[Ss]o|[Tt]hen|[Tt]hus|[Tt]herefore|(?:[Pp]osition|[Cc]oordinates) of) |^ and )(?:[Pp]oint )?([A-Z]\d{0,3})'?(?: ?[=≈:]| (?:is|lies|moves|ends|becomes|should)\b)(?:(?!\b(?:so|then|thus|therefore)\b)[^.!;\n])*$/;
export const CONTINUES = /^[^A-Za-z,.;\n]*\n? ?[-+=≈×/→][^A-Za-z,.;\n]*$/;
const COMPARATIVE = '((?:clos|near|f[au]rth)e(?:r|st))';
export const COMPARED = new RegExp(
  String.raw`^ (?:is|lies) (?:the |much |slightly )?${COMPARATIVE}(?:(?: point)? (?:to|from) (?:the (origin)|(?:[Pp]oint )?([A-Z]\d{0,3})\b))?`,
);
export const COMPARES = new RegExp(
  String.raw`(?<!not )\b${COMPARATIVE}(?:( to| from)|[^.!;,\n]{0,50}?(?: is|:)) $`,
  'i',
);
export const OBJECT_OF = /\b(?:to|from|of|between|for|with|through) $/i;

export const textBefore = (text: string, { start }: Found<unknown>): string =>
  text.slice(Math.max(0, start - CONTEXT), start);
export const textAfter = (text: string, { end }: Found<unknown>): string => text.slice(end, end + CONTEXT);

/** Every value of a form in a text. */
export function findValues(text: string, form: Form): Found<Answer>[] {
  if (form.kind === 'tuple') return findTuples(text, form.dim);
  if (form.kind === 'number') return findNumbers(text);
  if (form.kind === 'choice') return findChoices(text, form.words);
  return findNames(text).filter(({ value }) => form.words.includes(value as string));
}

/**
 * The name that a mention puts forward, if any, and whether it is cued as the answer. Of two options, calling one
 * farther claims that the other is closer.
 */
function nameClaim(
  name: string,
  form: Form & { kind: 'name' },
  before: string,
  after: string,
): [string, boolean] | undefined {
  const [, ahead, origin, other] = COMPARED.exec(after) ?? [];
  const [, behind, preposition] = ahead ? [] : (COMPARES.exec(before) ?? []);
  const comparative = (ahead ?? behind)?.toLowerCase();
  if (comparative === undefined) return OBJECT_OF.test(before) ? undefined : [name, ANSWER_CUE.test(before)];
  const measuredFrom = origin ? 'O' : (other ?? form.point);
  if (measuredFrom !== form.point || (preposition && !form.nearest)) return undefined;
  if (comparative.startsWith('f') !== form.nearest) return [name, true];
  return form.nearest && comparative.endsWith('er')
    ? [form.words.find((word) => word !== name) as string, true]
    : undefined;
}

/**
 * Whether a tuple is an offset or a direction, and not a position. After a tag, an offset from the origin does count as
 * a position. Elsewhere it may be a line copied from the prompt.
 */
function isOffset(before: string, after: string, tagged: boolean): boolean {
  return (NOT_A_POSITION.test(before) || FROM_A_POINT.test(after)) && !(tagged && FROM_THE_ORIGIN.test(after));
}

export function claimsIn(text: string, form: Form, tagged: boolean): Claim[] {
  const all = findValues(text, form);
  const found = all.length > 2 * MOST_VALUES ? [...all.slice(0, MOST_VALUES), ...all.slice(-MOST_VALUES)] : all;
  const claims: Claim[] = [];
  let from = 0;
  let subject: string | undefined;
  for (const value of found) {
    const before = textBefore(text, value);
    const after = textAfter(text, value);
    const lead = text.slice(Math.max(from, value.start - CONTEXT), value.start);
    if (form.kind === 'tuple' && !(from > 0 && CONTINUES.test(lead))) subject = SUBJECT.exec(lead)?.[1];
    from = value.end;

    if (isDenied(before, after) || isReplaced(before, after)) continue;
    if (form.kind === 'name') {
      const [name, cued = false] = nameClaim(value.value as string, form, before, after) ?? [];
      if (name) claims.push({ ...value, value: name, cued, subject });
    } else if (form.kind !== 'tuple' || !isOffset(before, after, tagged)) {
      const cued = ANSWER_CUE.test(before) || (form.kind === 'tuple' && subject === form.point);
      claims.push({ ...value, cued, subject });
    }
  }
  return claims;
}
