import { clearOldResults } from './clear-old-results.js';
import { numberedDocuments } from './numbered-documents.js';
import { questionFirst } from './question-first.js';
import { questionLast } from './question-last.js';
import { quoteFirst } from './quote-first.js';
import { recap } from './recap.js';
import type { Remedy } from './remedy.js';
import { repeatPrompt } from './repeat-prompt.js';
import { restateRules } from './restate-rules.js';

/** Cheaper ones come first, and win a tie. `fewer` is not here, since it changes the load and not the prompt. */
export const REMEDIES: readonly Remedy[] = [
  numberedDocuments,
  questionFirst,
  questionLast,
  quoteFirst,
  repeatPrompt,
  restateRules,
  clearOldResults,
  recap,
];
