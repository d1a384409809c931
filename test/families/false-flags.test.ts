import { expect, test } from 'vitest';
import { setUp } from '../support/families.js';

test('a healthy provider gets no flag in 1,000 rows, with prompt caching or without', async () => {
  const { folder, each, profiles } = await setUp();
  const providers = [...each('healthy', 16_000, /^llama:/), ...each('caches', 16_000, /ollama|^bedrock:anthropic/)];
  const tests = [
    { samples: 50, tasks: ['s*'] },
    { samples: 6, tasks: ['distraction_*'] },
  ].map((config) => ({
    path: 'file://attention.mjs:attentionTests',
    config,
  }));
  folder.configure({ providers, tests });
  expect((await folder.promptfoo('eval', '--no-table', '--no-cache', '-o', 'results.jsonl')).code).toBe(0);
  const perfect = { score: 1 };
  const clean = {
    calls: 1008,
    errors: 0,
    cutOff: 0,
    overruled: 0,
    suites: { geometry: perfect, distraction: perfect },
  };
  expect(Object.values(await profiles('results.jsonl'))).toMatchObject(providers.map(() => clean));
});
