// Reads a wrong reply for the added items that it quotes. That costs no call, and often finds the culprit at once.
import { wordsIn } from '../stress/sources/words.js';
import type { Reply } from './inquiry.js';

/** A word in more than this share of the items, and in more than two, points to none of them. */
const RARE = 0.1;

export interface Suspect {
  /** The item's index. */
  at: number;
  /** The reply's words that are in it, rare among the items, and not in the test's own text. */
  quoted: string[];
}

/** The likeliest first. A figure counts for more than a word. */
export function suspectsIn(reply: string, texts: readonly string[], ownText: string): Suspect[] {
  const own = new Set(wordsIn(ownText));
  const inItems = texts.map((text) => new Set(wordsIn(text)));
  const weights = new Map(
    [...new Set(wordsIn(reply))].flatMap((word) => {
      const holders = own.has(word) ? 0 : inItems.filter((words) => words.has(word)).length;
      const isRare = holders > 0 && holders <= Math.max(2, RARE * texts.length);
      return isRare ? [[word, (/\d/.test(word) ? 3 : 1) / holders] as const] : [];
    }),
  );
  const weightOf = ({ quoted }: Suspect): number => quoted.reduce((total, word) => total + (weights.get(word) ?? 0), 0);
  return inItems
    .map((words, at) => ({ at, quoted: [...weights.keys()].filter((word) => words.has(word)) }))
    .filter(({ quoted }) => quoted.length > 0)
    .sort((a, b) => weightOf(b) - weightOf(a));
}

/**
 * Whether a failure is like one of `wrongs`: the same assertions fail, and it gives the same wrong figure or id, if that
 * came from an item. Without this, a search can slide from one failure to another, and blame the wrong items.
 */
export function failsLike(
  wrongs: readonly Reply[],
  texts: readonly string[],
  ownText: string,
): (reply: Reply) => boolean {
  const ways = wrongs.map(({ failed, text }) => ({
    failed,
    values: suspectsIn(text, texts, ownText)[0]?.quoted.filter((word) => /\d/.test(word)) ?? [],
  }));
  return (reply) => {
    const words = new Set(wordsIn(reply.text));
    return ways.some(
      ({ failed, values }) =>
        failed === reply.failed && (values.length === 0 || values.some((value) => words.has(value))),
    );
  };
}
