import { expect, test } from 'vitest';
import { withoutSecrets } from '../../explain/kept-secrets.js';

test("a key, and any variable in a grader's settings, goes back to its template", () => {
  const env = { MY_KEY: 'sk-123456789', GATEWAY: 'https://example.test', GREETING: 'Good morning', PIN_KEY: 'code' };
  const grader = (url, apiKey) => [
    { type: 'llm-rubric', provider: { config: { url, headers: { a: `Bearer ${apiKey}` } } } },
  ];
  const loaded = { vars: { text: 'Good morning, the code is sk-123456789' }, assert: grader(env.GATEWAY, env.MY_KEY) };
  expect(withoutSecrets(loaded, env)).toEqual({
    vars: { text: 'Good morning, the code is {{env.MY_KEY}}' },
    assert: grader('{{env.GATEWAY}}', '{{env.MY_KEY}}'),
  });
});
