// Grades one call: decides its outcome, strips the model's thinking, and passes the reply to the suite's grader.
import { type Grade, type QueryGrade, type Reply, type SimpleGrade, UNEXPLAINED } from '../core/grade.js';
import { InputError } from '../core/input-error.js';
import { shownText } from '../core/input-text.js';
import { namedLine } from '../core/named-line.js';
import type { Suite } from '../core/suite.js';
import { excerpt } from '../core/text.js';
import { type Call, type Ending, endingOf, isFailure, type Outcome } from '../promptfoo/outcome.js';
import { outputText } from '../promptfoo/response.js';
import { reasonOf } from './query-grade.js';
import { missingCause } from './reading/cause.js';
import { splitThinking } from './reading/thinking.js';

/** A call's outcome, with its grade or else with what went wrong. */
export interface GradedCall {
  outcome: Outcome;
  grade?: Grade | undefined;
  problem?: string | undefined;
}

/** What a provider sent back. */
export interface Received {
  output: unknown;
  cutOff?: boolean | undefined;
  declined?: boolean | undefined;
}

/**
 * Expands a `SimpleGrade` into a full `Grade`. A wrong answer in a truncated reply may be unfinished work, so it counts
 * as no answer.
 */
function completed({ answer, slip = UNEXPLAINED.name, ...scores }: SimpleGrade, reply: Reply, key: object): Grade {
  const { passScore: _passScore, ...shown } = key as { passScore?: number };
  const base = { id: 'answer', key: JSON.stringify(shown).slice(0, 200) };
  let query: QueryGrade = { ...base, tier: 'EXACT', answer };
  if (scores.score < 1 && (answer === undefined || reply.cutOff))
    query = { ...base, tier: 'REFUSED', cause: missingCause(reply) };
  else if (scores.score < 1)
    query = { ...base, tier: scores.score > 0 ? 'APPROX' : 'WRONG', answer, slip, slipText: slip };
  return { ...scores, reason: reasonOf([query]), queries: [query] };
}

const LONGEST_QUOTE = 160;

/** Quotes each prompt line that the grade's reason refers to, since promptfoo's viewer shows no line numbers. */
function withQuotes(grade: Grade, prompt: string | undefined): Grade {
  const named = grade.queries.filter(namedLine);
  if (named.length === 0 || prompt === undefined) return grade;
  const lines = shownText(prompt).split('\n');
  let { reason } = grade;
  for (const query of named) {
    const line = lines[(namedLine(query) as number) - 1];
    if (line)
      reason = reason.replace(`[${query.slipText}]`, () => `[${query.slipText}: "${excerpt(line, LONGEST_QUOTE)}"]`);
  }
  return { ...grade, reason };
}

/** Grades a reply's text. Slips are diagnosed only if `prompt` is given. */
export function gradeReply(suite: Suite, received: Received, key: object, prompt?: string): Grade {
  const { visible, unclosed } = splitThinking(outputText(received.output));
  const reply = { text: visible, cutOff: unclosed || received.cutOff === true, declined: received.declined === true };
  const grade = suite.grade?.(reply, key, prompt);
  if (!grade || !(grade.score >= 0 && grade.score <= 1))
    throw new InputError(`The grade of the ${suite.name} suite must give a score from 0 to 1, not ${grade?.score}.`);
  return withQuotes('queries' in grade ? grade : completed(grade, reply, key), prompt);
}

const isTruncated = ({ queries }: Grade): boolean => queries.some(({ cause }) => cause === 'truncated');

/**
 * The outcome becomes 'cut off' if the text shows a truncation that the provider did not report, such as an unclosed
 * thinking block.
 */
export function withGrade(outcome: Outcome, grade: Grade): GradedCall {
  return { outcome: isTruncated(grade) ? 'cut off' : outcome, grade };
}

/**
 * The one place where a call gets its outcome and grade. analysis/run-outcomes.ts revises outcomes with evidence from
 * the whole run.
 */
export function gradeCall(suite: Suite, call: Call, key: object, ending: Ending = endingOf(call)): GradedCall {
  const { outcome, problem, declined, nearCap } = ending;
  if (isFailure(outcome)) return { outcome, problem };
  const read = (cutOff: boolean): Grade =>
    gradeReply(suite, { output: call.response.output, cutOff, declined }, key, call.row || undefined);
  const grade = read(outcome === 'cut off');
  const asCutOff = nearCap && grade.score < 1 ? read(true) : undefined;
  return withGrade(outcome, asCutOff && isTruncated(asCutOff) ? asCutOff : grade);
}
