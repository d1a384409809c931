import { shownText } from '../../core/input-text.js';
import type { Place } from './lines.js';

/** One parsed line of a list. It has a `place` if it gives coordinates, or else `other` for a link or a swap. */
export interface Statement {
  /** Counted from 1. In a chat, the count runs on across turns. */
  line: number;
  text: string;
  does: 'is' | 'moves' | 'links' | 'swaps';
  name: string;
  place: Place | undefined;
  other: string | undefined;
}

const LINE =
  /^Point (\w+) (?:(is at|moves to) \((\d+), (\d+)\)|is at the same place as Point (\w+)|and Point (\w+) swap places)\.$/;

/** The statements of a row's prompt, in order. */
export function readList(prompt: string): Statement[] {
  return shownText(prompt)
    .split('\n')
    .flatMap((text, at): Statement[] => {
      const [, name, verb, x, y, linked, swapped] = LINE.exec(text) ?? [];
      if (!name) return [];
      const does = verb ? (verb === 'is at' ? 'is' : 'moves') : linked ? 'links' : 'swaps';
      const place: Place | undefined = verb ? [Number(x), Number(y)] : undefined;
      return [{ line: at + 1, text, does, name, place, other: linked ?? swapped }];
    });
}
