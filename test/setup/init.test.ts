import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { project } from '../support/project.js';

const SIDE = 'promptfooconfig.attention.yaml';

test('in an empty folder, init writes the default config with a safe cap for each kind of provider', async () => {
  const folder = project();
  const ids = ['openai:gpt-4o', 'openai:gpt-5', 'openai:responses:o3', 'google:gemini-2.5-pro', 'ollama:chat:llama3.2'];
  const { stdout } = await folder.cli('init', ...ids.flatMap((id) => ['--provider', id]));
  expect(stdout).toMatch(/Next: npx promptfoo eval -o results.json\n$/);
  expect(folder.read('attention.mjs')).toBe("export * from 'promptfoo-attention';\n");
  expect(load(folder.read('promptfooconfig.yaml')).providers.map(({ config }) => config)).toEqual(
    [
      { max_tokens: 16_000 },
      { max_completion_tokens: 16_000 },
      { max_output_tokens: 16_000 },
      { maxOutputTokens: 16_000 },
      { num_predict: 16_000, num_ctx: 32_768 },
    ].map((cap) => ({ ...cap, showThinking: false })),
  );
});

test("beside a config, init takes over its providers and leaves the user's files as they were", async () => {
  const folder = project();
  const theirs = `\uFEFFshared: { temperature: 0, max_tokens: 50 }\r
providers:\r
  - { id: 'openai:gpt-4o', label: main, prompts: [theirs], config: { $ref: '#/shared' } }\r
  - 'anthropic:messages:big': { config: { max_tokens: 20000 } }\r
  - file://more.yaml\r\n`;
  folder.write('promptfooconfig.yaml', theirs);
  folder.write('more.yaml', [{ id: 'echo' }]);
  folder.write('attention.mjs', '// theirs');
  const { stdout } = await folder.cli('init');
  expect(stdout).toContain(`npx promptfoo eval -c ${SIDE}`);
  expect([folder.read('promptfooconfig.yaml'), folder.read('attention.mjs')]).toEqual([theirs, '// theirs']);
  expect(load(folder.read(SIDE))).toMatchObject({ extensions: ['file://promptfoo-attention.mjs:afterAll'] });
  expect(load(folder.read(SIDE)).providers).toEqual([
    { id: 'openai:gpt-4o', label: 'main', config: { temperature: 0, max_tokens: 16_000, showThinking: false } },
    { id: 'anthropic:messages:big', config: { max_tokens: 20_000, showThinking: false } },
    { id: 'echo' },
  ]);

  const written = folder.read(SIDE);
  expect(await folder.cli('init', '--provider', 'echo')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/already here, so nothing was changed/),
  });
  expect(folder.read(SIDE)).toBe(written);
});

test.each([
  ['promptfooconfig.yaml', 'providers: [', /neither JSON nor YAML/],
  ['promptfooconfig.js', 'throw new Error("ran")', /is a script/],
])('beside an unreadable %s, init says so and falls back on the baselines', async (name, content, message) => {
  const folder = project();
  folder.write(name, content);
  expect((await folder.cli('init')).stdout).toMatch(message);
  expect(load(folder.read(SIDE)).providers.map(({ label }) => label)).toEqual([
    'solver (simulated)',
    'forgetful (simulated)',
  ]);
});
