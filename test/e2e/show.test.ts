// `show` prints the request of a stress row to the byte, from the results alone.
import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { stressInLibrary } from '../support/library.js';
import { project } from '../support/project.js';
import { serve } from '../support/server.js';
import { lockerTests } from '../support/stress.js';

const POOL = Array.from(
  { length: 30 },
  (_, at) => `Plan ${at} has "quotes", a \\ backslash, {{ tags }},\ttabs and 汉字.\n\nIt renews on day ${at}.`,
);

async function stressed(prompt, options, env = {}) {
  const server = await serve(() => ({ body: 'No idea' }));
  const folder = project({ env });
  // A URL's query carries the prompt as it is. A JSON body would have it parsed.
  const provider = { id: `${server.url}/?`, label: 'app', config: { method: 'GET', queryParams: { q: '{{prompt}}' } } };
  folder.write('promptfooconfig.yaml', { prompts: [prompt], providers: [provider], tests: lockerTests(1) });
  folder.write('pool.json', POOL);
  await stressInLibrary(folder, { loads: [100], with: 'pool.json', probe: false, ...options });
  for (const name of ['promptfooconfig.yaml', 'pool.json']) rmSync(folder.path(name));
  const ids = folder.json('stress.json').results.results.map(({ testCase }) => testCase.metadata.id);
  const shown = await Promise.all(
    ids.map(async (id) => (await folder.cli('show', id, '--from', 'stress.json')).stdout),
  );
  return { folder, shown, sent: server.requests.map(({ url }) => url.searchParams.get('q')) };
}

const CHAT = JSON.stringify([
  { role: 'system', content: '{{context}}' },
  { role: 'user', content: '{{question}}' },
]);

test.each([
  ['text', 'documents', 'Notes:\n{{context}}\n\n{{question}}'],
  ['a JSON chat', 'documents', CHAT],
  ['a chat laid out by hand', 'documents', '[ {"role" : "user",\n\t"content": {{ (context + question) | dump }} } ]'],
  ['a chat built as text', 'documents', '[{"role": "user", "content": "{{context}}"}{% if question %}]{% endif %}'],
  ['a JSON chat', 'turns', CHAT],
])('%s on %s', async (_name, axis, prompt) => {
  const { shown, sent } = await stressed(prompt, { axis });
  const printed = shown.map(
    (text) =>
      /^Row \S+\n\nPROMPT\n([\s\S]*?)\n\n(ADDED: \d+ items\n(pool.json#\d+\n)+\n)?REPLY of app: failed\nNo idea/.exec(
        text,
      )?.[1],
  );
  expect(printed.sort()).toEqual(sent.sort());
  expect(shown.filter((text) => text.includes('ADDED'))).toHaveLength(sent.length - 1);
});

test('a key that promptfoo hid stays hidden, and show says that the prompt is not exact', async () => {
  const { folder, shown } = await stressed('{"apiKey": "{{env.KEY}}", "text": "{{context}}"}', {}, { KEY: 'MARKER' });
  expect(JSON.stringify(folder.json('stress.json').results.results.map(({ testCase }) => testCase))).not.toContain(
    'MARKER',
  );
  expect(shown).toEqual(Array(4).fill(expect.stringContaining('not exactly what was sent')));
});

test('with prompts stripped from the results, no added text is stored', async () => {
  const { folder, shown } = await stressed('{{context}}', {}, { PROMPTFOO_STRIP_PROMPT_TEXT: 'true' });
  expect(folder.read('stress.json')).not.toContain('renews');
  expect(shown[1]).toContain('stored without its case');
});
