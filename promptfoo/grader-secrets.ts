import { graderFault } from './graders.js';
import type { HostResult } from './host-suite.js';
import { entryOf } from './provider-setup.js';
import { safeMessage } from './secrets.js';

/** A grader's server may quote its key in an error. Only during the run is that key at hand, to be taken out again. */
export function hideGraderSecrets(result: HostResult): void {
  const { gradingResult: grade, testCase } = result;
  for (const part of grade?.componentResults ?? []) {
    if (!grade || !graderFault([part])) continue;
    const grader = entryOf(part.assertion?.provider ?? testCase.options?.provider);
    const hidden = (text: string): string => safeMessage(text, grader?.id ?? '', grader?.config);
    // promptfoo has copied the failed assertion's reason to the grade and to the result.
    if (grade.reason === part.reason) grade.reason = hidden(String(part.reason));
    if (result.error === part.reason) result.error = hidden(String(part.reason));
    part.reason = hidden(String(part.reason));
  }
}
