import type { Remedy } from './remedy.js';

export const restateRules: Remedy = {
  name: 'restate-rules',
  advice: "Repeat the system message after the user's last message.",
  axes: ['turns', 'tools', 'tool-results'],
  rewrite: ({ said, withEnding }) =>
    said('system').length > 0 ? withEnding(`Remember your instructions:\n${said('system').join('\n')}`) : undefined,
};
