import { sum } from '../core/groups.js';
import { capAdvice } from '../promptfoo/families.js';
import type { RowPair } from './entries.js';
import type { Result } from './read/result.js';

/** A fall in score that comes from replies that met the output cap, and not from attention. */
export interface CutOffFall {
  cutOff: number;
  replies: number;
  providerId: string;
}

const isCutOff = ({ outcome }: Result): boolean => outcome === 'cut off';

/** Nothing unless most of the fall from each pair's first run to its second is on rows that were cut off in the second. */
export function cutOffFall(pairs: readonly RowPair[]): CutOffFall | undefined {
  const fallIn = (some: readonly RowPair[]): number => sum(some, ({ value }) => value);
  const cutOff = pairs.filter(({ second }) => second.repeats.some(isCutOff));
  if (fallIn(pairs) <= 0 || fallIn(cutOff) <= fallIn(pairs) / 2) return undefined;
  const replies = pairs.flatMap(({ second }) => second.repeats);
  return {
    cutOff: replies.filter(isCutOff).length,
    replies: replies.length,
    providerId: (replies[0] as Result).providerId,
  };
}

/** The sentence is here because the JSON of a history holds it. */
export const formatCutOffFall = ({ cutOff, replies, providerId }: CutOffFall): string =>
  `That is from cut-off replies, and is no fall in attention: ${cutOff} of ${replies} were cut off. ${capAdvice(providerId)}.`;
