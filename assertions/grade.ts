import type { Answer } from '../generators/geometry/queries.js';
import type { Cause, Reading, Way } from './reading/read.js';
import type { Slip } from './slips/slip.js';
import type { Comparison, Tier } from './tiers.js';

/** How one query or question went. */
export interface QueryGrade {
  id: string;
  tier: Tier;
  key: Answer;
  answer?: Answer;
  error?: number;
  /** The way the answer was found. */
  found?: Way;
  /** Why there is no answer. */
  cause?: Cause;
  slip?: Slip['name'];
  /** The slip in words, such as "skipped the transform on line 14". */
  slipText?: string;
}

export interface Grade {
  score: number;
  reason: string;
  queries: QueryGrade[];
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

export const isMiss = ({ tier }: QueryGrade): boolean => tier !== 'EXACT' && tier !== 'REFUSED';

export function withSlip(query: QueryGrade, slip: Slip | undefined): QueryGrade {
  return slip ? { ...query, slip: slip.name, slipText: slip.text } : query;
}

export function sayAnswer(answer: Answer, decimals: boolean): string {
  if (typeof answer === 'string') return answer;
  if (typeof answer !== 'number') return `(${answer.map((value) => sayAnswer(value, true)).join(', ')})`;
  return decimals ? answer.toFixed(2).replace(/^-(0\.00)$/, '$1') : String(answer);
}

function sayQuery(query: QueryGrade): string {
  const { id, tier, answer, key, error, slipText } = query;
  const slip = slipText ? ` [${slipText}]` : '';
  if (answer === undefined) return `${id} ${tier}: ${query.cause}${slip}`;
  const measured = error !== undefined;
  const size = typeof key === 'number' ? `${(100 * (error ?? 0)).toFixed(1)}%` : error?.toFixed(2);
  return `${id} ${tier}: said ${sayAnswer(answer, measured)}, key ${sayAnswer(key, measured)}${measured ? `, off by ${size}` : ''}${slip}`;
}

/** Misses come first, because the viewer cuts a long reason short. */
export function reasonOf(queries: readonly QueryGrade[]): string {
  const exact = queries.filter(({ tier }) => tier === 'EXACT').map(({ id }) => id);
  const lines = queries.filter(({ tier }) => tier !== 'EXACT').map(sayQuery);
  return [...lines, ...(exact.length > 0 ? [`${exact.join(', ')} EXACT`] : [])].join('\n');
}
