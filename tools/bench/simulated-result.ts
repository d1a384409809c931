import { NO_SIGNALS, type Result, type StoredGrade } from '../../analysis/read/result.js';
import type { RowFacts } from '../../analysis/read/row-facts.js';

/** A graded call that no provider made. Its fields are named one by one, because spreading them is many times slower. */
export function simulatedResult(row: RowFacts, grade: StoredGrade): Result {
  return {
    source: '',
    callId: row.id,
    provider: 'simulation',
    providerId: '',
    prompt: '',
    column: 0,
    line: 0,
    cached: false,
    promptTokens: 0,
    guessedTokens: 0,
    replyTokens: 0,
    cost: undefined,
    simulated: true,
    row,
    outcome: 'answered',
    signals: { ...NO_SIGNALS, bytes: row.load },
    grade,
  };
}
