import type { Remedy } from './remedy.js';

export const questionLast: Remedy = {
  name: 'question-last',
  advice: 'Give the question again at the very end.',
  axes: ['documents'],
  rewrite: ({ said, withEnding }, { question }) =>
    question && !said('user').at(-1)?.trimEnd().endsWith(question) ? withEnding(`Question: ${question}`) : undefined,
};
