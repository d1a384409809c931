// How the calls of one run compare in length.
import type { Outcome } from '../promptfoo/outcome.js';
import type { Result } from './read/result.js';

/**
 * Bytes per token vary between kinds of row, so a prompt is surely shorter only below this share of another's bytes.
 */
export const SURELY_SHORTER = 0.4;

export const bytesOf = ({ signals }: Result): number => signals.bytes;

/** Rows of one kind have the same sort of text, so their lengths compare. */
export const kindOf = ({ row }: Result): string => `${row.suite} ${row.stratum} ${row.variant}`;

/** A copy of the result as a failure with no grade, for when the rest of its run shows that the call failed. */
export function overruled(result: Result, outcome: Outcome, error = result.error): Result {
  return { ...result, outcome, error, grade: undefined, evidence: undefined, overruled: result.grade !== undefined };
}
