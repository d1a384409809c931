import type { Result } from './read/result.js';

const isCopyOf = (call: Result, kept: Result): boolean => call.callId === kept.callId;

/** With `--repeat`, one file asks a row on several lines, and each of those calls counts. */
const isRepeatOf = (call: Result, kept: Result): boolean => call.source === kept.source && call.line !== kept.line;

const isSupersededBy = (call: Result, kept: Result): boolean => !call.grade && kept.grade !== undefined;

const isReplayOf = (call: Result, kept: Result): boolean =>
  call.cached && call.grade !== undefined && call.grade.score === kept.grade?.score;

function addsNothingTo(call: Result, kept: Result): boolean {
  return isCopyOf(call, kept) || (!isRepeatOf(call, kept) && (isSupersededBy(call, kept) || isReplayOf(call, kept)));
}

/** One row's calls, without duplicates, cached replays, or failures that succeeded in a retry or another run. */
export function distinctCalls(calls: readonly Result[]): Result[] {
  if (calls.length === 1) return [...calls];
  const fresh = calls.filter(({ grade, cached }) => grade && !cached);
  const replayed = calls.filter(({ grade, cached }) => grade && cached);
  const failed = calls.filter(({ grade }) => !grade);
  const kept: Result[] = [];
  for (const call of [...fresh, ...replayed, ...failed]) {
    if (!kept.some((other) => addsNothingTo(call, other))) kept.push(call);
  }
  return kept;
}
