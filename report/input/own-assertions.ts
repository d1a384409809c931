// Rows that promptfoo scored with assertions that are not ours.
import type { GradedCall } from '../../assertions/call.js';
import type { QueryGrade } from '../../core/grade.js';
import type { Position } from '../../core/positions.js';
import { shortened } from '../../core/text.js';
import { graderFault } from '../../host/graders.js';
import { type Call, endingOf, isFailure, NOTHING_ADDED } from '../../host/outcome.js';
import { outputText } from '../../host/response.js';
import type { Said } from './result.js';

/** promptfoo's verdict on a row. */
interface Verdict {
  score?: number;
  success?: boolean;
  gradingResult?: { reason?: string; componentResults?: unknown[] } | null;
}

const LONGEST_REPLY = 2000;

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
    id: 'test',
    key: 'its assertions',
    ...((success ?? score === 1) ? ({ tier: 'EXACT' } as const) : miss),
  };
  return { outcome, grade: { score, reason: gradingResult?.reason ?? '', queries: [query] } };
}

/** A user's own test has no row apart from what was sent, and its config is theirs to shape. */
export function ownTestCall(call: Call): Call {
  const { prompt } = call.response;
  const row = typeof prompt === 'string' ? prompt : (call.sent ?? '');
  return { ...call, row, sent: undefined, setup: { ...call.setup, dropsPrompt: undefined, onlyText: undefined } };
}

/** A user's own test under load. Its span follows whether it passes. */
export function ownTestScored(verdict: Verdict, call: Call, load: number, position: Position | undefined): GradedCall {
  const { outcome, grade, problem } = promptfooScored(verdict, call);
  if (!grade) return { outcome, problem };
  if (load > 0 && call.response.metadata?.attentionAdded === undefined)
    return { outcome: 'error', problem: NOTHING_ADDED };
  const query = { ...(grade.queries[0] as QueryGrade), position };
  return { outcome, grade: { ...grade, spanValue: Number(query.tier === 'EXACT'), queries: [query] } };
}

export function saidIn({ gradingResult }: Verdict, { response }: Call): Said {
  return {
    reply: shortened(outputText(response.output), LONGEST_REPLY),
    reason: shortened(gradingResult?.reason ?? '', LONGEST_REPLY),
    added: String(response.metadata?.attentionAdded ?? ''),
  };
}
