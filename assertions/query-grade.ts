import { type Answer, type Cause, formatAnswer, type QueryGrade, type Slip, type Tier } from '../core/grade.js';
import type { Reading } from './reading/read.js';

export interface Comparison {
  tier: Tier;
  /** A distance for a position, a share of the key for a distance, and absent for a label. */
  error?: number;
}

export function gradeQuery(
  id: string,
  key: Answer,
  reading: Reading | undefined,
  cause: Cause,
  compare: (answer: Answer) => Comparison,
): QueryGrade {
  if (reading) {
    const comparison = compare(reading.answer);
    if (comparison.tier === 'EXACT' || !reading.unfinished) {
      return { id, key, ...comparison, answer: reading.answer, found: reading.found };
    }
  }
  return { id, key, tier: 'REFUSED', cause };
}

export function withSlip(query: QueryGrade, slip: Slip | undefined): QueryGrade {
  return slip ? { ...query, slip: slip.name, slipText: slip.text } : query;
}

function formatQuery(query: QueryGrade): string {
  const { id, tier, answer, key, error, slipText } = query;
  const slip = slipText ? ` [${slipText}]` : '';
  if (answer === undefined) return `${id} ${tier}: ${query.cause}${slip}`;
  const measured = error !== undefined;
  const size = typeof key === 'number' ? `${(100 * (error ?? 0)).toFixed(1)}%` : error?.toFixed(2);
  return `${id} ${tier}: said ${formatAnswer(answer, measured)}, key ${formatAnswer(key, measured)}${measured ? `, off by ${size}` : ''}${slip}`;
}

/** Misses come first, because the viewer cuts a long reason short. */
export function reasonOf(queries: readonly QueryGrade[]): string {
  const exact = queries.filter(({ tier }) => tier === 'EXACT').map(({ id }) => id);
  const lines = queries.filter(({ tier }) => tier !== 'EXACT').map(formatQuery);
  return [...lines, ...(exact.length > 0 ? [`${exact.join(', ')} EXACT`] : [])].join('\n');
}
