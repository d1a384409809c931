import { NO_CLUES, type Result, type StoredGrade } from '../report/input/result.js';
import type { RowFacts } from '../report/input/row-facts.js';

/** A graded call that no provider made. */
export function simulatedResult(row: RowFacts, grade: StoredGrade): Result {
  const place = { source: '', callId: row.id, provider: 'simulation', providerId: '', prompt: '', column: 0, line: 0 };
  const clues = { ...NO_CLUES, bytes: row.load };
  const usage = { cached: false, promptTokens: 0, guessedTokens: 0, replyTokens: 0, cost: undefined };
  return { ...place, ...usage, simulated: true, row, outcome: 'answered', clues, grade };
}
