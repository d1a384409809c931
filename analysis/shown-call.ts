// One call of a user's own test, as a page shows it: the request in parts, the reply, and the assertions that failed.
import { sum } from '../core/groups.js';
import { shortened } from '../core/text.js';

export interface RequestPart {
  /** `own` is the test's own material, and `plain` the rest of the prompt. A `culprit` is an added item that `explain` blamed. */
  kind: 'plain' | 'own' | 'added' | 'culprit';
  text: string;
  /** The sources of the added items in it. */
  items: string[];
}

export interface ShownCall {
  request: RequestPart[];
  /** What to know of the request, such as that promptfoo hid a part of it. */
  notes: string[];
  reply: string;
  failed: { assertion: string; reason: string }[];
}

const LEAST_ADDED = 200;

/** Joins the neighbours of one kind. Culprits stay apart, as each has its own name. */
export function joinedParts(parts: readonly RequestPart[]): RequestPart[] {
  const joined: RequestPart[] = [];
  for (const { kind, text, items } of parts) {
    const last = joined.at(-1);
    if (last?.kind === kind && (kind !== 'culprit' || last.items[0] === items[0])) {
      last.text += text;
      last.items = [...new Set([...last.items, ...items])];
    } else if (text) joined.push({ kind, text, items });
  }
  return joined;
}

/** Cuts a request to about `room` characters. The added text gives way first, since the rest is what the test is about. */
export function abridged(parts: readonly RequestPart[], room: number): RequestPart[] {
  const lengthOf = (some: readonly RequestPart[]): number => sum(some, ({ text }) => text.length);
  const added = parts.filter(({ kind }) => kind === 'added');
  const others = parts.filter(({ kind }) => kind !== 'added');
  const shareOf = (some: readonly RequestPart[], left: number): number =>
    2 * Math.ceil(Math.max(LEAST_ADDED, left / some.length) / 2);
  const forOthers = lengthOf(others) <= room ? room : shareOf(others, room);
  const forAdded = lengthOf(parts) <= room ? room : shareOf(added, room - lengthOf(others));
  return parts.map((part) => ({ ...part, text: shortened(part.text, part.kind === 'added' ? forAdded : forOthers) }));
}
