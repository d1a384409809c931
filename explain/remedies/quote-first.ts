import type { Remedy } from './remedy.js';

export const quoteFirst: Remedy = {
  name: 'quote-first',
  advice:
    'Have the model quote the passage that holds the answer, and then answer. Check that your assertions read more than the quote.',
  axes: ['documents'],
  rewrite: ({ withEnding }) => withEnding('First quote the one passage that answers this. Then give the answer.'),
};
