import { type Grade, isMiss, type Reply } from '../../core/grade.js';
import { choices, type QueryKey } from '../../generators/geometry/queries.js';
import type { GeometryKey } from '../../generators/geometry/scenario.js';
import { gradeQuery, reasonOf, withSlip } from '../query-grade.js';
import type { Form } from '../reading/claims.js';
import { readReply } from '../reading/read.js';
import { geometrySlips } from './slips.js';
import { compare, TENTHS } from './tiers.js';

function formOf(query: QueryKey): Form {
  if (query.type === 'position') return { kind: 'tuple', dim: query.key.length, point: query.points[0] as string };
  const nearest = query.type === 'closer';
  return query.type === 'distance'
    ? { kind: 'number' }
    : { kind: 'name', words: choices(query), nearest, point: nearest ? (query.points[0] as string) : 'O' };
}

/** A row scores the mean of its queries. The prompt is read only to name the slip behind a miss. */
export function geometryGrade(reply: Reply, { queries: keys }: GeometryKey, prompt?: string): Grade {
  const wanted = keys.map((query) => ({ id: query.id, type: query.type, points: query.points, form: formOf(query) }));
  const { readings, cause } = readReply(reply, wanted);
  let queries = keys.map(({ id, key }, at) =>
    gradeQuery(id, key, readings[at], cause, (answer) => compare(answer, key)),
  );
  if (prompt !== undefined && queries.some(isMiss)) {
    const slips = geometrySlips(prompt, queries);
    queries = queries.map((query, at) => withSlip(query, slips[at]));
  }
  const tenths = queries.reduce((sum, { tier }) => sum + TENTHS[tier], 0);
  return { score: tenths / (10 * queries.length), reason: reasonOf(queries), queries };
}
