import type { Remedy } from './remedy.js';

export const recap: Remedy = {
  name: 'recap',
  advice: "End the chat with a list of all the user's messages, in order.",
  axes: ['turns'],
  needsHistory: true,
  rewrite({ said, withEnding }) {
    const messages = said('user');
    const list = messages.map((message) => `- ${message}`).join('\n');
    return messages.length > 1
      ? withEnding(`To recap, this is all that I have said. Answer the last of it.\n${list}`)
      : undefined;
  },
};
