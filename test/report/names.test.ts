import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { geometryTests } from '../../index.js';
import { safeMessage, safeProviderName } from '../../promptfoo/secrets.js';
import { project, ROOT } from '../support/project.js';
import { entries, judge, run } from '../support/results.js';

test.each([
  ['https://me:pw@app.test/v1/chat?api_key=abc def#part', 'https://app.test/v1/chat'],
  ['wss://app.test/live?token=abc', 'wss://app.test/live'],
  ['webhook:https://app.test/hook?sig=abc', 'webhook:https://app.test/hook'],
  ['https://app.test/bot123:AAHdqTcvCH1vGWJxfSeofSAs0K5PALDsaw/send', 'https://app.test/[hidden]/send'],
  ['https://app.test/llama-3-1-70b-instruct-turbo/chat', 'https://app.test/llama-3-1-70b-instruct-turbo/chat'],
  ['https://app.test/g/hunter2/x', 'https://app.test/g/[hidden]/x'],
  ['https://app.test/chat;token=abc', 'https://app.test/[hidden]'],
  ['https://app.test/key/swordfish/v1beta', 'https://app.test/key/[hidden]/v1beta'],
  ['https://app.test/hook/123e4567-e89b-12d3-a456-426614174000', 'https://app.test/hook/[hidden]'],
  ['https://app.test/[hidden]/send', 'https://app.test/[hidden]/send'],
  ['exec: ./app.sh --token abc', 'exec: ./app.sh'],
  ['exec:TOKEN="a b" "./my app" abc', 'exec:"./my app"'],
  ['openai:chat:gpt-4o', 'openai:chat:gpt-4o'],
  ['<a href="https://app.test/v2">New_2026</a>', '<a href="https://app.test/v2">New_2026</a>'],
  ['Is it better?', 'Is it better?'],
])('%s is shown as %s', (name, shown) => {
  expect(safeProviderName(name)).toBe(shown);
});

test("a message keeps the server's words, and loses the config's secrets and the stack", () => {
  const config = { apiKey: 'sk-12345678', max_tokens: '16000000', headers: { 'x-user': 'Bearer abcdefgh' } };
  const message = 'Key sk-12345678 or abcdefgh is wrong for 16000000 at https://a.test/x?k=1\n    at call (file.js:1)';
  expect(safeMessage(message, 'http', config)).toBe(
    'Key [hidden] or [hidden] is wrong for 16000000 at https://a.test/x',
  );
});

test('a key in a path is hidden where a server quotes the path alone', () => {
  expect(safeMessage('No route /hooks/S3cr3tK3y/chat', 'https://a.test/hooks/S3cr3tK3y/chat')).toBe(
    'No route /hooks/[hidden]/chat',
  );
});

const ROWS = geometryTests({ tasks: ['shifting_short'], samples: 6 });
const under = (prompts) =>
  prompts.flatMap(([label, kind], promptIdx) => run('m', ROWS, { kind }, { promptIdx, prompt: { label } }));

test('a prompt is named by its label, its file or its place, and never by its text', () => {
  const labels = [
    'Be brief. {{prompt}}',
    'prompts/a.txt: Hi {{prompt}}',
    'v2: careful',
    'mine: b.json: [{"role"',
    'two.txt: A {{prompt}}',
    'two.txt: B {{prompt}}',
  ];
  expect(
    entries(under(labels.map((label) => [label, 'solver'])))
      .map(({ prompt }) => prompt)
      .sort(),
  ).toEqual(['a.txt', 'mine', 'prompt 1', 'two.txt #1', 'two.txt #2', 'v2: careful']);
});

test('numbered prompts pair by their text, in whatever order a config has them', () => {
  const prompts = [
    ['Good {{prompt}}', 'solver'],
    ['Bad {{prompt}}', 'origin'],
  ];
  const [status, text] = judge(entries(under(prompts.toReversed())), entries(under(prompts)));
  expect(status).toBe('pass');
  expect(text.match(/no change/g)).toHaveLength(2);
});

test('prompts are numbered in the order of the config, whatever order their results ended in', async () => {
  const stored = JSON.parse(readFileSync(`${ROOT}/test/fixtures/stored/stress-2.json`, 'utf8'));
  const under = (promptIdx, success) =>
    stored.results.results
      .slice(0, 1)
      .map((result) => ({ ...result, promptIdx, success, prompt: { label: `{{text}} ${promptIdx}` } }));
  const folder = project();
  folder.write('run.json', {
    ...stored,
    results: { ...stored.results, results: [...under(1, false), ...under(0, true)] },
  });
  const { providers } = await folder.report('run.json');
  expect(Object.fromEntries(providers.map(({ label, suites }) => [label, suites.stress.score]))).toEqual({
    'app / prompt 1': 1,
    'app / prompt 2': 0,
  });
});

test('a key that no config names is known by its look', () => {
  const message = 'Sent Bearer abc.def-0123456789 and sk-proj-0123456789abcdef, but a Bearer token is needed';
  expect(safeMessage(message, 'http')).toBe('Sent Bearer [hidden] and [hidden], but a Bearer token is needed');
});

test('a password that was sent as a Basic header is hidden, and the word "Basic" spoils no message', () => {
  // `printf 'me:p@ss-word' | base64`
  const sent = 'bWU6cEBzcy13b3Jk';
  expect(safeMessage(`Refused ${sent}`, 'https://me:p%40ss-word@a.test/chat')).toBe('Refused [hidden]');
  expect(safeMessage(`Refused Basic ${sent}`, 'http')).toBe('Refused Basic [hidden]');
  expect(safeMessage('Basic Authentication is needed', 'http')).toBe('Basic Authentication is needed');
});
