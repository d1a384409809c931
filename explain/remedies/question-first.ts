import type { Remedy } from './remedy.js';

export const questionFirst: Remedy = {
  name: 'question-first',
  advice: 'Also give the question before the documents.',
  axes: ['documents'],
  rewrite: ({ chat, withOpening }, { question }) =>
    question && !chat.turns[0]?.text.trimStart().startsWith(question)
      ? withOpening(`Question: ${question}`)
      : undefined,
};
