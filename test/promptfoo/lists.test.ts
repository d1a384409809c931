import { expect, test } from 'vitest';
import { requireWholeChats } from '../../promptfoo/chats.js';
import { isListed } from '../../promptfoo/lists.js';

test.each([
  [undefined, true],
  [[], false],
  [['ollama:completion:small'], true],
  [['ollama:*'], true],
  [['ollama'], true],
  [['olla'], false],
  [['openai:*'], false],
])('the list %j takes ollama:completion:small: %s', (list, isTaken) => {
  expect(isListed(list, undefined, 'ollama:completion:small')).toBe(isTaken);
});

test('a chat is refused on a completion endpoint that its row lists by a pattern', () => {
  const row = { metadata: { protocol: '1' }, vars: { prompt: '[{"role":"user"}]' }, providers: ['ollama:*'] };
  expect(() => requireWholeChats([row], { providers: ['ollama:completion:small'] })).toThrow('takes only plain text');
});
