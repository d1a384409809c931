// Fallbacks for a reply with no answer tags. Answers are matched to queries by the points that they name, or by order.
import { type Assertion, asserted, choose, LEADS_TO, LISTED, SENTENCE_END } from './asserted.js';
import { type Claim, claimsIn, type Form } from './claims.js';
import type { FreeForm } from './free-answer.js';
import { findNames } from './words.js';

/** What the reader needs to know of a query. It never sees a geometry key. */
export interface Wanted<F extends Form | FreeForm = Form | FreeForm> {
  id: string;
  form: F;
  /** Geometry only: the kind of query, and the points that it names. */
  type?: string;
  points?: readonly string[];
}

export type UntaggedWay = 'named line' | 'order' | 'last value' | 'bare number';

export const ABOUT_DISTANCE = /distance|\bapart\b|\bunits (?:away )?from\b(?![^.]*\b(?:angle|direction)\b)/i;
export const ABOUT_CLOSER = /closer|nearer/i;
export const ABOUT_FARTHEST = /f[au]rthest/i;
export const ABOUT_THE_COUNT = /\b(?:changes|changed|switches|count)\b/i;
export const THREE_WORDS = /[a-z]+ [a-z]+ [a-z]+/i;
export const COMMENT_LEAD = /^ ?(?:[-+=≈×/(]|from\b|,? ?(?:after|which|because|since|with|relative)\b)/;
export const PLACES = /(?:[:|-]|\b(?:at|position of|(?:moves|moved|goes) to|[A-Z]\d{0,3}'?)) ?$/;

const CUES: Record<string, RegExp> = { distance: ABOUT_DISTANCE, closer: ABOUT_CLOSER, farthest: ABOUT_FARTHEST };

export const linesOf = (text: string): string[] => text.split('\n').filter((line) => line.trim() !== '');

/** The names in the sentence that leads up to a value. */
const namesIn = (lead: string): string[] =>
  findNames(lead.slice(-200).split(/[.!] /).at(-1) ?? '').map(({ value }) => value as string);

const places = (lead: string): boolean => [LEADS_TO, PLACES].some((pattern) => pattern.test(lead.slice(-200)));

/**
 * A line's positions, grouped by the point that each is given for. The first name counts: "E = D + (1, 0, 0)" is about
 * E.
 */
function byOwner(line: string, dim: number): Map<string, Claim[]> {
  const claims = claimsIn(line, { kind: 'tuple', dim, point: '' }, false);
  const leads = claims.map(({ start }, at) => line.slice(claims[at - 1]?.end ?? 0, start));
  const listed = namesIn(leads[0] ?? '');
  // As in "A and B are at (1, 2) and (3, 4)".
  if (
    claims.length > 1 &&
    places(leads[0] as string) &&
    listed.length === claims.length &&
    leads.slice(1).every((lead) => LISTED.test(lead))
  )
    return new Map(claims.map((claim, at) => [listed[at] as string, [claim]]));

  const owned = new Map<string, Claim[]>();
  let owner: string | undefined;
  for (const [at, claim] of claims.entries()) {
    const lead = (leads[at] as string).slice(-200);
    const goesOn = at > 0 && COMMENT_LEAD.test(lead);
    owner = claim.subject ?? (goesOn ? undefined : namesIn(lead)[0]) ?? owner;
    const placed = goesOn || places(lead);
    if (owner && placed)
      owned.set(owner, [...(owned.get(owner) ?? []), { ...claim, cued: claim.subject !== undefined }]);
  }
  return owned;
}

/** The last position given for each point. */
export function positionsByName(lines: readonly string[], dim: number): Map<string, Assertion> {
  const positions = new Map<string, Assertion>();
  for (const line of lines) {
    for (const [name, claims] of byOwner(line, dim)) {
      const position = choose(line, claims, false);
      if (position !== 'nothing') positions.set(name, position);
    }
  }
  return positions;
}

/** What the last line that passes a test asserts. */
function onLastLine(lines: readonly string[], form: Form, isAbout: (line: string) => boolean): Assertion {
  for (const line of lines.toReversed()) {
    const assertion = isAbout(line) ? asserted(line, form, false) : 'nothing';
    if (assertion !== 'nothing') return assertion;
  }
  return 'nothing';
}

function onNamedLine(lines: readonly string[], { form, type = '', points = [] }: Wanted<Form>): Assertion {
  const needed = type === 'farthest' ? [] : points.slice(0, type === 'closer' ? 1 : 2);
  return onLastLine(lines, form, (line) => {
    if (!CUES[type]?.test(line)) return false;
    const names = findNames(line).map(({ value }) => value);
    return needed.every((name) => names.includes(name));
  });
}

function inOrder(text: string, lines: readonly string[], wanted: readonly Wanted<Form>[]): Assertion[] {
  const { form } = wanted[0] as Wanted<Form>;
  const alike = wanted.every((query) => query.form.kind === 'tuple');
  const claims = alike ? claimsIn(text, form, false) : [];
  if (claims.length === wanted.length) return claims.map((claim) => choose(text, [claim], false));
  return lines.length === wanted.length
    ? wanted.map((query, at) => asserted(lines[at] as string, query.form, false))
    : [];
}

/** A passage's count, where it has no tag. */
export function untaggedCount(lines: readonly string[]): [Assertion, UntaggedWay] {
  const number = { kind: 'number' } as const;
  const [only = ''] = lines;
  if (lines.length === 1 && only.length < 40 && claimsIn(only, number, false).length === 1 && !THREE_WORDS.test(only))
    return [asserted(only, number, false), 'bare number'];
  const sentences = lines.flatMap((line) => line.split(SENTENCE_END));
  return [onLastLine(sentences, number, (line) => ABOUT_THE_COUNT.test(line)), 'named line'];
}

/** Each query's answer on a line that names its points. `anonymous` says that no value is tied to any point. */
export function namedAnswers(
  lines: readonly string[],
  wanted: readonly Wanted<Form>[],
): { named: Assertion[]; anonymous: boolean } {
  const tuple = wanted.map(({ form }) => form).find((form) => form.kind === 'tuple');
  const positions = tuple ? positionsByName(lines, tuple.dim) : new Map<string, Assertion>();
  const named = wanted.map((query) =>
    query.form.kind === 'tuple' ? (positions.get(query.form.point) ?? 'nothing') : onNamedLine(lines, query),
  );
  return { named, anonymous: positions.size === 0 && named.every((assertion) => assertion === 'nothing') };
}

/** The answers to a scenario's queries, in a text that has no tags. */
export function readUntagged(text: string, wanted: readonly Wanted<Form>[]): [Assertion, UntaggedWay][] {
  const lines = linesOf(text);
  const { named, anonymous } = namedAnswers(lines, wanted);
  // Once a value is tied to a point, order says nothing: it could hand one query another's answer.
  const ordered = anonymous ? inOrder(text, lines, wanted) : [];
  return wanted.map((query, at) => {
    if (named[at] !== 'nothing') return [named[at] as Assertion, 'named line'];
    if (wanted.length === 1) return [asserted(text, query.form, false), 'last value'];
    return [ordered[at] ?? 'nothing', 'order'];
  });
}
