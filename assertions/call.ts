import type { Key } from '../generators/row.js';
import { type Call, type Ending, endingOf, isFailure, type Outcome } from '../host/outcome.js';
import { distractionGrade } from './distraction.js';
import { geometryGrade } from './geometry.js';
import type { Grade } from './grade.js';
import type { Reply } from './reading/read.js';

/** A call's outcome, with its grade or else with what went wrong. */
export interface GradedCall {
  outcome: Outcome;
  grade?: Grade | undefined;
  problem?: string | undefined;
}

/** Grades a reply by whichever suite the key belongs to. Without the prompt, no slip is looked for. */
export function gradeReply(reply: Reply, key: Key, prompt?: string): Grade {
  return 'queries' in key ? geometryGrade(reply, key, prompt) : distractionGrade(reply, key, prompt);
}

const isTruncated = ({ queries }: Grade): boolean => queries.some(({ cause }) => cause === 'truncated');

/** The text can show what the provider did not report, such as thinking that never ends. */
export function withGrade(outcome: Outcome, grade: Grade): GradedCall {
  return { outcome: isTruncated(grade) ? 'cut off' : outcome, grade };
}

/** The one place where a call gets its outcome and its grade. report/run-outcomes.ts adds what only a run shows. */
export function gradeCall(call: Call, key: Key, ending: Ending = endingOf(call)): GradedCall {
  const { outcome, problem, declined, nearCap } = ending;
  if (isFailure(outcome)) return { outcome, problem };
  const read = (cutOff: boolean): Grade =>
    gradeReply(
      { output: call.response.output, finishReason: cutOff ? 'length' : undefined, isRefusal: declined },
      key,
      call.row || undefined,
    );
  const grade = read(outcome === 'cut off');
  const asCutOff = nearCap && grade.score < 1 ? read(true) : undefined;
  return withGrade(outcome, asCutOff && isTruncated(asCutOff) ? asCutOff : grade);
}
