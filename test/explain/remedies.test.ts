import { expect, test } from 'vitest';
import { REMEDIES } from '../../explain/remedies/list.js';
import { wordingOf } from '../../explain/remedies/wording.js';

const FACTS = { question: 'Why?', documents: 'docs', isTemplate: false };
const rewritten = (name, prompt, facts = {}) => {
  const text = typeof prompt === 'string' ? prompt : JSON.stringify(prompt);
  const changed = REMEDIES.find((remedy) => remedy.name === name).rewrite(wordingOf(text, 'openai:chat:m'), {
    ...FACTS,
    ...facts,
  });
  return typeof prompt === 'string' || changed === undefined ? changed : JSON.parse(changed);
};
const said = (role, content) => ({ role, content });

test.each([
  ['question-first', 'Notes\nWhy?', 'Question: Why?\n\nNotes\nWhy?'],
  ['question-first', 'Why?\nNotes', undefined],
  ['question-last', 'Why?\nNotes', 'Why?\nNotes\n\nQuestion: Why?'],
  ['question-last', 'Notes\nWhy?', undefined],
  [
    'repeat-prompt',
    [said('system', 'Notes'), said('user', 'Why?')],
    [said('system', 'Notes'), said('user', 'Why?\n\nNotes\n\nWhy?')],
  ],
  ['restate-rules', [said('user', 'Why?')], undefined],
  [
    'restate-rules',
    [said('system', 'Be brief.'), said('user', [{ type: 'input_text', text: 'Why?' }])],
    [
      said('system', 'Be brief.'),
      said(
        'user',
        ['Why?', 'Remember your instructions:\nBe brief.'].map((text) => ({ type: 'input_text', text })),
      ),
    ],
  ],
  [
    'question-first',
    { contents: [{ role: 'user', parts: [{ text: 'Notes' }] }] },
    { contents: [{ role: 'user', parts: [{ text: 'Question: Why?' }, { text: 'Notes' }] }] },
  ],
  ['numbered-documents', 'Notes\nWhy?', undefined],
])('%s on %j', (name, prompt, expected) => {
  expect(rewritten(name, prompt)).toEqual(expected);
});

test("a recap lists the user's messages in order", () => {
  const chat = [said('user', 'It is A.'), said('assistant', 'Yes.'), said('user', 'Which?')];
  expect(rewritten('recap', chat)[2].content).toMatch(/^Which\?\n\nTo recap.*\n- It is A\.\n- Which\?$/);
});

test.each([
  [(text) => ({ role: 'tool', tool_call_id: 'c', content: text })],
  [(text) => said('user', [{ type: 'tool_result', tool_use_id: 'c', content: text }])],
  [(text) => ({ type: 'function_call_output', call_id: 'c', output: text })],
])('old results are cleared, and keep their ids', (result) => {
  const chat = (first) => [said('user', 'Why?'), ...[first, 'B', 'C', 'D'].map(result)];
  expect(rewritten('clear-old-results', chat('A'))).toEqual(chat('[cleared]'));
});
