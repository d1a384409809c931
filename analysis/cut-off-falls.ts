import { sum } from '../core/groups.js';
import { capAdvice } from '../promptfoo/families.js';
import type { RowPair } from './entries.js';
import type { Result } from './read/result.js';
import { isOwnTest } from './read/row-facts.js';

/** A fall in score that comes from replies truncated at the output cap, and not from attention. */
export interface CutOffFall {
  cutOff: number;
  replies: number;
  providerId: string;
}

const isCutOff = ({ outcome }: Result): boolean => outcome === 'cut off';

/** A benchmark reply that the cap ended before any answer. On a user's own test that is an ordinary failure. */
export const isLostToCap = (result: Result): boolean =>
  isCutOff(result) && !isOwnTest(result.row) && result.grade?.score === 0;

/** Undefined unless most of the fall between the paired runs is on rows whose reply was truncated in the second run. */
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

/** This wording is not in report/, because the JSON history holds the sentence as data. */
export const formatCutOffFall = ({ cutOff, replies, providerId }: CutOffFall): string =>
  `That is from cut-off replies, and is no fall in attention: ${cutOff} of ${replies} were cut off. ${capAdvice(providerId)}.`;
