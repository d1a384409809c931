import { type Answer, type Grade, isMiss, type Reply } from '../../core/grade.js';
import type { TrackingKey } from '../../generators/tracking/sample.js';
import { gradeQuery, reasonOf, withSlip } from '../query-grade.js';
import { missingCause } from '../reading/cause.js';
import { readPlaces } from './read.js';
import { trackingSlips } from './slips.js';

/** A row scores the share of its queries that are right. The prompt is read only to name the slip behind a miss. */
export function trackingGrade(reply: Reply, { queries: keys }: TrackingKey, prompt?: string): Grade {
  const readings = readPlaces(reply, keys);
  const cause = missingCause(reply);
  let slipOf: ReturnType<typeof trackingSlips> | undefined;
  const queries = keys.map(({ id, point, key, position }, at) => {
    const compare = (answer: Answer) => ({ tier: String(answer) === String(key) ? 'EXACT' : 'WRONG' }) as const;
    const query = { ...gradeQuery(id, key, readings[at], cause, compare), ...(position && { position }) };
    if (prompt === undefined || !isMiss(query)) return query;
    slipOf ??= trackingSlips(prompt);
    return withSlip(query, slipOf(point, query.answer as Answer));
  });
  const right = queries.filter(({ tier }) => tier === 'EXACT').length;
  return { score: right / queries.length, reason: reasonOf(queries), queries };
}
