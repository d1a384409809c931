import { sum } from '../core/groups.js';
import { capAdvice } from '../promptfoo/families.js';
import type { RowPair } from './entries.js';
import type { Result } from './read/result.js';

const isCutOff = ({ outcome }: Result): boolean => outcome === 'cut off';

/** A sentence, if most of a fall from each pair's first run to its second is on rows that were cut off in the second. */
export function cutOffAccount(pairs: readonly RowPair[]): string | undefined {
  const fallIn = (some: readonly RowPair[]): number => sum(some, ({ value }) => value);
  const cutOff = pairs.filter(({ second }) => second.repeats.some(isCutOff));
  if (fallIn(pairs) <= 0 || fallIn(cutOff) <= fallIn(pairs) / 2) return undefined;
  const replies = pairs.flatMap(({ second }) => second.repeats);
  const advice = capAdvice((replies[0] as Result).providerId);
  return `That is from cut-off replies, and is no fall in attention: ${replies.filter(isCutOff).length} of ${replies.length} were cut off. ${advice}.`;
}
