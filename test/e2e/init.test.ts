import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { project } from '../support/project.js';

const SIDE = 'promptfooconfig.attention.yaml';

const providersIn = (folder, name = SIDE) => load(folder.read(name)).providers;

test('in an empty folder, init writes the default config, and says what each provider may write', async () => {
  const folder = project();
  const ids = [
    'openai:gpt-4o',
    'cerebras:llama',
    'bedrock:amazon.titan-text',
    'ollama:chat:llama3.2',
    'acme:big',
    'file://mine.js',
  ];
  const { stdout } = await folder.cli('init', ...ids.flatMap((id) => ['--provider', id]));
  expect(stdout).toMatch(/Next: npx promptfoo eval -o results.json\n$/);
  expect(folder.read('attention.mjs')).toBe("export * from 'promptfoo-attention';\n");
  expect(providersIn(folder, 'promptfooconfig.yaml').map(({ config }) => config)).toEqual([
    { max_tokens: 16_000, showThinking: false },
    { max_tokens: 16_000 },
    { textGenerationConfig: { maxTokenCount: 16_000 } },
    { num_predict: 16_000, num_ctx: 32_768, showThinking: false, passthrough: { truncate: false } },
    { max_tokens: 16_000, showThinking: false },
    undefined,
  ]);
  expect(stdout.match(/^\S+(?= may write up to 16000)/gm)).toEqual(ids.slice(0, 4));
  expect(stdout.match(/^\S+(?=: init cannot set an output cap)/gm)).toEqual(ids.slice(4));
});

test("init leaves out and names what would change a reply, and keeps the config's pace and keys", async () => {
  const folder = project({ env: { SECRET: 'hunter2' } });
  const config = { apiKey: '{{env.SECRET}}', stop: ['\n'], tools: [{ type: 'code_interpreter' }], response_format: {} };
  folder.write('promptfooconfig.yaml', {
    providers: [
      { id: 'openai:gpt-4o', transform: 'JSON.parse(output)', config },
      { id: 'google:gemini', config: { generationConfig: { stopSequences: ['.'], topK: 1 } } },
    ],
    evaluateOptions: { maxConcurrency: 2, repeat: 5 },
    commandLineOptions: { delay: 500, envPath: '.env.keys', filterPattern: 'theirs' },
  });
  const { stdout } = await folder.cli('init');
  expect(stdout).toContain('openai:gpt-4o: left out transform, tools, response_format, stop,');
  expect(stdout).toContain('google:gemini: left out generationConfig.stopSequences,');
  const { providers, evaluateOptions, commandLineOptions } = load(folder.read(SIDE));
  expect(providers).toEqual([
    { id: 'openai:gpt-4o', config: { apiKey: '{{env.SECRET}}', max_tokens: 16_000, showThinking: false } },
    { id: 'google:gemini', config: { generationConfig: { topK: 1 }, maxOutputTokens: 16_000 } },
  ]);
  expect([evaluateOptions, commandLineOptions]).toEqual([{ maxConcurrency: 2 }, { delay: 500, envPath: '.env.keys' }]);
});

test("init never advises deleting a config that runs the benchmark: it may be the user's own", async () => {
  const folder = project();
  folder.configure({ providers: ['echo'] });
  const { code, stderr } = await folder.cli('init');
  expect([code, stderr]).toEqual([2, expect.stringMatching(/promptfooconfig.yaml is already here/)]);
  expect(stderr).not.toMatch(/delet|remov/i);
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
  ['promptfooconfig.yaml', 'providers: [', /not valid YAML/],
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
