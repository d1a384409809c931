import { graderFault } from './graders.js';
import type { HostResult } from './host-suite.js';
import { entryOf } from './provider-setup.js';
import { safeMessage } from './secrets.js';

/** A grader's server may quote its key in an error. Only during the run is that key at hand, to be taken out again. */
export function hideGraderSecrets({ gradingResult, testCase }: HostResult): void {
  for (const part of gradingResult?.componentResults ?? []) {
    if (!graderFault([part])) continue;
    const grader = entryOf(part.assertion?.provider ?? testCase.options?.provider);
    part.reason = safeMessage(String(part.reason), grader?.id ?? '', grader?.config);
  }
}
