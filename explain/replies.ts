import { passed } from '../analysis/own-tests.js';
import type { Result } from '../analysis/read/result.js';
import type { Reply } from './inquiry.js';

/** A result as an inquiry sees it. As in a stress run, a reply that is cut off fails, unless the test's always are. */
export function replyOf(result: Result, { isCutOffByDesign }: { isCutOffByDesign: boolean }): Reply {
  const { testTexts, outcome, error } = result;
  const isCutOff = outcome === 'cut off' && !isCutOffByDesign;
  return {
    passed: passed(result) && !isCutOff,
    error,
    text: testTexts?.reply ?? '',
    failed: isCutOff ? 'cut off' : (testTexts?.failed ?? ''),
  };
}
