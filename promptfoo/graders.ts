// promptfoo's assertions that call a model of their own.
import type { HostAssertion } from './host-suite.js';
import { valueAt } from './records.js';

export const isModelGraded = (type: unknown): boolean =>
  /rubric|factuality|model-graded|g-eval|relevance|context-|goal-success|^(not-)?(similar|moderation|classifier|pi)\b/.test(
    String(type),
  );

/** These graders are also sent the whole prompt. */
export const readsPrompt = (type: unknown): boolean =>
  /factuality|closedqa|g-eval|moderation|answer-relevance/.test(String(type));

/** Only some graders set `graderError` when they fail. The rest put the error message in their `reason`. */
const GRADER_FAULT =
  /^(API (call |response )?error|No output|Error parsing output|Could not extract JSON|Malformed response)/i;

export const GRADER_FAILED = 'The grader failed:';

/** Why a row's grader could not judge its reply, if it could not. promptfoo scores such a row 0. */
export function graderFault(parts: readonly unknown[] = []): string | undefined {
  const failed = parts.find(
    (part) =>
      valueAt(part, 'metadata.graderError') === true ||
      (isModelGraded(valueAt(part, 'assertion.type')) && GRADER_FAULT.test(String(valueAt(part, 'reason')))),
  );
  return failed === undefined ? undefined : `${GRADER_FAILED} ${valueAt(failed, 'reason')}`;
}

/** The calls that one model-graded assertion makes. Some first draft steps or statements, and then judge by those. */
export const callsOf = (type: unknown): number =>
  /answer-relevance/.test(String(type)) ? 3 : /faithfulness|g-eval/.test(String(type)) ? 2 : 1;

/** These graders are sent the test's `context` var. */
export const readsContext = (type: unknown): boolean => /context-/.test(String(type));

/** The assertions in a list, with those of each `assert-set` in its place. */
export const flatAssertions = (assertions: readonly HostAssertion[] = []): HostAssertion[] =>
  assertions.flatMap((assertion) => (assertion.assert ? flatAssertions(assertion.assert) : assertion));
