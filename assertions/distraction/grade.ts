import type { Answer } from '../../core/grade.js';
import { type Grade, type Reply, type Slip, UNEXPLAINED } from '../../core/grade.js';
import type { PassageKey } from '../../generators/distraction/passage.js';
import type { Comparison } from '../query-grade.js';
import { gradeQuery, reasonOf, withSlip } from '../query-grade.js';
import { type Reading, readReply } from '../reading/read.js';
import type { Wanted } from '../reading/untagged.js';
import { countSlip } from './slips.js';

interface Expected {
  form: Wanted['form'];
  accepted: readonly Answer[];
}

export const PLAIN_NUMBER = /^-?(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?$/;
const COUNT_WEIGHT = 0.5;
const QUESTION_WEIGHT = 0.25;

function expectedOf({ answers, choices }: PassageKey['questions'][number]): Expected {
  if (choices) return { form: { kind: 'choice', words: choices }, accepted: answers };
  if (answers.every((answer) => PLAIN_NUMBER.test(answer)))
    return { form: { kind: 'number' }, accepted: answers.map((answer) => Number(answer.replaceAll(',', ''))) };
  return { form: { kind: 'free', words: answers }, accepted: answers };
}

const among =
  (accepted: readonly Answer[]) =>
  (answer: Answer): Comparison => ({
    tier: accepted.includes(answer) ? 'EXACT' : 'WRONG',
  });

/** Scores 0.5 for the exact count, and 0.25 for each question that is answered under the right number. */
export function distractionGrade(reply: Reply, key: PassageKey, prompt?: string): Grade {
  const expected = key.questions.map(expectedOf);
  const otherOf = (at: number): Expected => expected[(at + 1) % expected.length] as Expected;
  // Each tag is also parsed as the other question's kind of answer, to catch an answer under the wrong number.
  const { readings, cause } = readReply(reply, [
    { id: 'count', form: { kind: 'number' } },
    ...expected.flatMap(({ form }, at) =>
      [form, otherOf(at).form].map((either) => ({ id: `q_${at + 1}`, form: either })),
    ),
  ]);

  let count = gradeQuery('count', key.count, readings[0], cause, among([key.count]));
  if (count.tier === 'WRONG' && prompt !== undefined)
    count = withSlip(count, countSlip(prompt, count.answer as number));

  const questions = expected.map(({ accepted }, at) => {
    const [asExpected, asOther] = readings.slice(1 + 2 * at) as (Reading | undefined)[];
    const misnumbered = asOther !== undefined && otherOf(at).accepted.includes(asOther.answer);
    const reading = asExpected ?? (misnumbered ? asOther : undefined);
    const query = gradeQuery(`q_${at + 1}`, accepted[0] as Answer, reading, cause, among(accepted));
    if (query.tier === 'EXACT') return query;
    const passedOver = query.cause === 'unreadable' && readings.some((reading) => reading !== undefined);
    const missed: Slip = { name: 'missed-question', text: 'missed a question' };
    if (misnumbered || passedOver) return withSlip(query, missed);
    return query.tier === 'WRONG' ? withSlip(query, UNEXPLAINED) : query;
  });

  const right = questions.filter(({ tier }) => tier === 'EXACT').length;
  const counted = Number(count.tier === 'EXACT');
  const queries = [count, ...questions];
  return {
    score: counted * COUNT_WEIGHT + right * QUESTION_WEIGHT,
    parts: { count: counted, questions: right / questions.length },
    // A span is fitted to the count alone. The questions are worth 0.5, so a model that never counts right would
    // otherwise never fall below that.
    spanValue: counted,
    reason: reasonOf(queries),
    queries,
  };
}
