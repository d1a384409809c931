import type { Answer } from '../../generators/geometry/queries.js';
import { findTuples } from './tuples.js';
import { type Form, findValues, lastValue, type Value } from './values.js';
import { findNames } from './words.js';

/** What the reader needs to know of a query. It never sees a geometry key. */
export interface Wanted {
  id: string;
  form: Form;
  /** Geometry only: the kind of query, and the points that it names. */
  type?: string;
  points?: readonly string[];
}

export type UntaggedWay = 'named line' | 'order' | 'last value' | 'bare number';

/** The last position given for each point. "E = D + (1, 0, 0)" is about E: the first name owns it. */
function positionsByName(lines: readonly string[], dim: number): Map<string, Answer> {
  const positions = new Map<string, Answer>();
  for (const line of lines) {
    let owner: string | null | undefined;
    let from = 0;
    for (const { value, start, end } of findTuples(line, dim)) {
      const lead = line.slice(from, start);
      const continues = from > 0 && /^ ?[-+=≈×/]|^ from\b/.test(lead);
      if (!continues) owner = findNames(lead.slice(-200).split(/[.!] /).at(-1) ?? '')[0]?.value ?? owner;
      if (owner && value && !/(?:offset|direction) $/.test(lead.slice(-12))) positions.set(owner, value);
      from = end;
    }
  }
  return positions;
}

const CUES: Record<string, RegExp> = { distance: /distance/i, closer: /closer|nearer/i, farthest: /f[au]rthest/i };

function onNamedLine(lines: readonly string[], { form, type = '', points = [] }: Wanted): Value {
  const needed = type === 'farthest' ? [] : points.slice(0, type === 'closer' ? 1 : 2);
  const line = lines.findLast((text) => {
    if (!CUES[type]?.test(text)) return false;
    const names = findNames(text).map(({ value }) => value);
    return needed.every((name) => names.includes(name)) && lastValue(text, form) !== undefined;
  });
  return line === undefined ? undefined : lastValue(line, form);
}

function inOrder(text: string, lines: readonly string[], wanted: readonly Wanted[]): Value[] {
  const { form } = wanted[0] as Wanted;
  const alike = form.kind === 'tuple' && wanted.every((other) => other.form.kind === 'tuple');
  if (alike) {
    const found = findValues(text, form);
    return found.length === wanted.length ? found.map(({ value }) => value) : [];
  }
  return lines.length === wanted.length ? wanted.map((query, at) => lastValue(lines[at] as string, query.form)) : [];
}

function countOnly(lines: readonly string[]): [Value, UntaggedWay] {
  const number = { kind: 'number' } as const;
  const [only = ''] = lines;
  const bare =
    lines.length === 1 &&
    only.length < 40 &&
    findValues(only, number).length === 1 &&
    !/[a-z]+ [a-z]+ [a-z]+/i.test(only);
  if (bare) return [lastValue(only, number), 'bare number'];
  const line = lines.findLast((text) => /\b(?:changes|count)\b/i.test(text) && lastValue(text, number) !== undefined);
  return [line === undefined ? undefined : lastValue(line, number), 'named line'];
}

/** The answers in a reply that has no tags at all. */
export function readUntagged(text: string, wanted: readonly Wanted[]): [Value, UntaggedWay][] {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  if (wanted[0]?.id === 'count') return [countOnly(lines)];

  const tuple = wanted.map(({ form }) => form).find((form) => form.kind === 'tuple');
  const positions = tuple ? positionsByName(lines, tuple.dim) : new Map<string, Answer>();
  const named = wanted.map((query) =>
    query.form.kind === 'tuple' ? positions.get(query.points?.[0] ?? '') : onNamedLine(lines, query),
  );
  // Once a value is tied to a point, order says nothing: it could hand one query another's answer.
  const anonymous = positions.size === 0 && named.every((value) => value === undefined);
  const ordered = anonymous ? inOrder(text, lines, wanted) : [];
  return wanted.map((query, at) => {
    if (named[at] !== undefined) return [named[at], 'named line'];
    if (wanted.length === 1) return [lastValue(text, query.form), 'last value'];
    return [ordered[at], 'order'];
  });
}
