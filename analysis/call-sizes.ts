// How the calls of one run compare in length.
import type { Outcome } from '../promptfoo/outcome.js';
import type { Result } from './read/result.js';

/** Kinds of row differ in their bytes to a token, so one is surely shorter than another only under this share. */
export const SURELY_SHORTER = 0.4;

export const bytesOf = ({ signals }: Result): number => signals.bytes;

/** Rows of one kind have the same sort of text, so their lengths compare. */
export const kindOf = ({ row }: Result): string => `${row.suite} ${row.stratum} ${row.variant}`;

/** The call as a failure, which its run shows it to be. */
export function overruled(result: Result, outcome: Outcome, error = result.error): Result {
  return { ...result, outcome, error, grade: undefined, evidence: undefined, overruled: result.grade !== undefined };
}
