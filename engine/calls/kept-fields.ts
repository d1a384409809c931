// What a journal keeps of a reply and of a grade: enough to go on from, and nothing that can hold a secret.
import type { HostGrade } from '../../promptfoo/host-suite.js';
import { pickFields } from '../../promptfoo/records.js';
import { type Response, stopReason } from '../../promptfoo/response.js';

/** The fields of a response that a grade, a report or one of promptfoo's assertions reads. */
const NEEDED = /^(output|error|isRefusal|cached|cost|tokenUsage|latencyMs|logProbs|guardrails|audio|video|images)$/;
/** What promptfoo records of an exchange itself, which can hold keys, cookies and prompts. */
const EXCHANGE = /^http$|header|cookie|session|request|prompt/i;

const withoutExchange = (metadata: object | undefined): Record<string, unknown> | undefined =>
  metadata && pickFields(metadata, (name) => !EXCHANGE.test(name));

export function responseToKeep(response: Response): Response {
  const needed = pickFields(response, (name) => NEEDED.test(name));
  // A session's id is a secret, but a resumed run must still see that there was one.
  return {
    ...needed,
    sessionId: response.sessionId && 'hidden',
    finishReason: stopReason(response),
    metadata: withoutExchange(response.metadata),
  };
}

/** An assertion's provider and config can hold keys. */
export function gradeToKeep({ assertion, componentResults, metadata, ...verdict }: HostGrade): HostGrade {
  return {
    ...verdict,
    assertion: assertion && pickFields(assertion, (name) => /^(type|value|metric|weight|threshold)$/.test(name)),
    componentResults: componentResults?.map(gradeToKeep),
    metadata: withoutExchange(metadata),
  };
}
