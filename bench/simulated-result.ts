import type { Result, RowFacts, StoredGrade } from '../report/input/result.js';

/** A graded call that no provider made. */
export function simulatedResult(row: RowFacts, grade: StoredGrade): Result {
  const call = { source: '', callId: row.id, provider: 'simulation', prompt: '', column: 0, line: 0, simulated: true };
  return { ...call, row, grade, cutOff: false, cached: false, promptTokens: 0, replyTokens: 0, cost: undefined };
}
