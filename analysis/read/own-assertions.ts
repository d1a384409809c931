// Grades the rows that promptfoo scored with the user's assertions, and not with this package's grader.

import type { GradedCall } from '../../assertions/call.js';
import type { QueryGrade } from '../../core/grade.js';
import type { Position } from '../../core/positions.js';
import { excerpt, shortened } from '../../core/text.js';
import { saysTransformThrew } from '../../promptfoo/error-wording.js';
import { graderFault } from '../../promptfoo/graders.js';
import { type Call, endingOf, isFailure, NOTHING_ADDED } from '../../promptfoo/outcome.js';
import type { Setup } from '../../promptfoo/provider-setup.js';
import { valueAt } from '../../promptfoo/records.js';
import { outputText } from '../../promptfoo/response.js';
import { safeMessage } from '../../promptfoo/secrets.js';
import { formatCall } from '../../promptfoo/tools/wording.js';
import { WHOLE_TEST } from './evidence-text.js';
import { metricPasses } from './metric-passes.js';
import { storedCalls } from './noted-calls.js';
import type { TestTexts } from './result.js';

/** promptfoo's verdict on a row. */
interface Verdict {
  score?: number;
  success?: boolean;
  testCase?: unknown;
  gradingResult?: { reason?: string; componentResults?: unknown[] } | null;
}

const LONGEST_REPLY = 2000;

const LONGEST_ASSERTION = 300;

/** As in "icontains: 21". */
function formatAssertion(assertion: unknown): string {
  const value = valueAt(assertion, 'value');
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return excerpt([valueAt(assertion, 'type'), text].filter(Boolean).join(': '), LONGEST_ASSERTION);
}

/** promptfoo lists the result of an `assert-set` beside those of its members, which are the ones that say something. */
export function failedAssertions({ gradingResult }: Verdict): { assertion: string; reason: string }[] {
  return (gradingResult?.componentResults ?? [])
    .filter((part) => !valueAt(part, 'pass') && valueAt(part, 'assertion.type') && !valueAt(part, 'componentResults'))
    .map((part) => ({
      assertion: formatAssertion(valueAt(part, 'assertion')),
      reason: shortened(String(valueAt(part, 'reason') ?? ''), LONGEST_REPLY),
    }));
}

const keyOf = (verdict: Verdict): string =>
  failedAssertions(verdict)
    .map(({ assertion }) => assertion)
    .join('\n');

/** The grade of a row that brought its own assertions, or that got no text for ours to grade. */
export function promptfooScored({ score: given = 0, success, gradingResult }: Verdict, call: Call): GradedCall {
  const { outcome, problem, declined } = endingOf(call);
  if (isFailure(outcome)) return { outcome, problem };
  const fault = graderFault(gradingResult?.componentResults);
  if (fault) return { outcome: 'error', problem: fault };
  const score = Math.max(0, Math.min(1, given));
  const cause = outcome === 'cut off' ? 'truncated' : declined ? 'declined' : undefined;
  const miss = cause ? ({ tier: 'REFUSED', cause } as const) : ({ tier: score > 0 ? 'APPROX' : 'WRONG' } as const);
  const query = {
    id: WHOLE_TEST,
    key: keyOf({ gradingResult: gradingResult ?? null }),
    ...((success ?? score === 1) ? ({ tier: 'EXACT' } as const) : miss),
  };
  return { outcome, grade: { score, reason: gradingResult?.reason ?? '', queries: [query] } };
}

/**
 * Adapts a call for a user's own test. It has no generated prompt to compare with the one that was sent, so the row's
 * text is whatever was sent. The setup's `dropsPrompt` and `onlyText` are cleared, since the config is the user's
 * choice.
 */
export function ownTestCall(call: Call, filledIn: string): Call {
  const { metadata } = call.response;
  const prompt = call.response.prompt ?? metadata?.attentionSent;
  // JSONL holds no config, so the hook records the provider's cap and window with each reply.
  const setup = { ...(metadata?.attentionSetup as Setup | undefined), ...call.setup };
  const row = typeof prompt === 'string' ? prompt : (call.sent ?? filledIn);
  return { ...call, row, sent: undefined, setup: { ...setup, dropsPrompt: undefined, onlyText: undefined } };
}

/** Grades a user's own test under load as pass (1) or fail (0), whatever the mean of its assertions' scores. */
export function ownTestScored(verdict: Verdict, call: Call, load: number, position: Position | undefined): GradedCall {
  const { error = '', metadata } = call.response;
  const parts = metricPasses(verdict.gradingResult?.componentResults, verdict.testCase);
  if (saysTransformThrew(safeMessage(error, call.providerId))) {
    const query = { id: WHOLE_TEST, key: '', tier: 'REFUSED', cause: 'unreadable', position } as const;
    return {
      outcome: 'answered',
      grade: { score: 0, spanValue: 0, parts, reason: reasonIn(verdict, call), queries: [query] },
    };
  }
  const { outcome, grade, problem } = promptfooScored(verdict, call);
  if (!grade) return { outcome, problem };
  if (load > 0 && metadata?.attentionAdded === undefined) return { outcome: 'error', problem: NOTHING_ADDED };
  const query = { ...(grade.queries[0] as QueryGrade), position };
  const score = Number(query.tier === 'EXACT');
  if (query.tier === 'APPROX') query.tier = 'WRONG';
  return { outcome, grade: { ...grade, score, spanValue: score, parts, queries: [query] } };
}

const reasonIn = ({ gradingResult }: Verdict, { response, providerId }: Call): string =>
  gradingResult?.reason ?? safeMessage(response.error ?? '', providerId);

export function testTextsIn(verdict: Verdict, call: Call): TestTexts {
  const { response } = call;
  return {
    reply: shortened(
      storedCalls(verdict.testCase)?.map(formatCall).join('\n') || outputText(response.output),
      LONGEST_REPLY,
    ),
    reason: shortened(reasonIn(verdict, call), LONGEST_REPLY),
    failed: (verdict.gradingResult?.componentResults ?? [])
      .flatMap((part, at) => (valueAt(part, 'pass') ? [] : at))
      .join(),
    added: String(response.metadata?.attentionAdded ?? ''),
  };
}
