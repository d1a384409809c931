import type { Remedy } from './remedy.js';

export const repeatPrompt: Remedy = {
  name: 'repeat-prompt',
  advice: 'Send the whole prompt twice, in one request.',
  axes: ['documents'],
  rewrite: ({ said, withEnding }) => withEnding([...said('system'), ...said('user')].join('\n\n')),
};
