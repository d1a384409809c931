import { expect, test } from 'vitest';
import { baseline, project } from '../support/project.js';
import { billed, completion, openai, promptOf, serve, solve } from '../support/server.js';

const FEW = { samples: 1, tasks: ['sustained_short'] };
const SHORT_SPAN = ['span', '--axis', 'sustained', '--budget', '4k'];
const solver = () => serve((request) => billed(request, solve(request)));
const labels = ({ providers }) => providers.map(({ label }) => label).sort();

test('a prompt or an HTTP body that never uses the row is an error, and span makes no call', async () => {
  const server = await serve(() => completion('How can I help?'));
  const folder = project();
  const http = { id: server.url, label: 'app', config: { method: 'POST', body: { text: '{{question}}' } } };
  for (const [config, cause] of [
    [
      { providers: [openai(server, 'model')], prompts: [{ label: 'attention', raw: 'Solve: {{question}}' }] },
      /prompt.* never uses \{\{prompt\}\}/,
    ],
    [{ providers: [http] }, /HTTP provider's request never uses \{\{prompt\}\}/],
  ]) {
    folder.configure({ ...config, options: FEW });
    expect(await folder.inLibrary()).toMatchObject({ code: 2, stdout: expect.stringMatching(cause) });
    server.requests.length = 0;
    expect(await folder.cli(...SHORT_SPAN)).toMatchObject({ code: 2, stderr: expect.stringMatching(cause) });
    expect(server.requests).toEqual([]);
  }
});

test.each([
  ['RESPONSE_OUTPUT', ['--rescore'], []],
  ['GRADING_RESULT', [], ['--rescore']],
  ['METADATA', [], undefined],
])('results stored under PROMPTFOO_STRIP_%s get a message that names it', async (part, flags, working) => {
  const setting = `PROMPTFOO_STRIP_${part}`;
  const folder = project({ env: { [setting]: 'true' } });
  folder.configure({ providers: [baseline('solver')], options: FEW });
  await folder.inLibrary();
  expect(await folder.cli('report', 'results.json', ...flags)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(setting),
  });
  if (working) expect((await folder.report('results.json', ...working)).providers[0].suites.geometry.score).toBe(1);
});

test('a provider whose own list of prompts shuts ours out fails the run, and is named', async () => {
  const folder = project();
  folder.configure({
    providers: [{ id: 'echo', label: 'app', prompts: ['greeting'] }],
    prompts: [
      { label: 'greeting', raw: 'Hello' },
      { label: 'attention', raw: '{{prompt}}' },
    ],
    defaultTest: { prompts: ['greeting'] },
    tests: [
      { vars: { name: 'Ada' } },
      { path: 'file://attention.mjs:attentionTests', config: { ...FEW, promptLabel: 'attention' } },
    ],
  });
  expect(await folder.inLibrary()).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/app ran no attention rows: its own "prompts:" list/),
  });
});

test('two providers of one name from a file are two entries', async () => {
  const folder = project();
  folder.write('providers.yaml', [baseline('solver', {}, 'model'), baseline('origin', {}, 'model')]);
  folder.configure({ providers: ['file://providers.yaml'], options: FEW });
  expect((await folder.evaluate()).stdout).toMatch(/model #1 \(simulated\) +1\.00.*model #2 \(simulated\) +0\.00/s);
  expect(labels(await folder.report('results.json'))).toEqual(['model #1', 'model #2']);
});

test.each([
  ['some', (count) => count % 2 === 0],
  ['all', () => true],
])("after --retry-errors on %s of a provider's rows, JSONL has one entry for each provider", async (_name, fails) => {
  let [broken, calls] = [true, 0];
  const server = await serve((request) =>
    broken && request.json.model === 'b' && fails(calls++)
      ? { status: 400, body: { error: { message: 'boom' } } }
      : completion(solve(request)),
  );
  const folder = project();
  folder.configure({ providers: [openai(server, 'a'), openai(server, 'b')], options: FEW });
  await folder.promptfoo('eval', '--no-table', '-o', 'run.jsonl');
  broken = false;
  await folder.promptfoo('eval', '--retry-errors', '--no-table');
  const whole = { errors: 0, suites: { geometry: { score: 1, rows: 2 } } };
  expect((await folder.report('run.jsonl')).providers).toMatchObject([
    { label: 'a', ...whole },
    { label: 'b', ...whole },
  ]);
});

test.each([
  [{ options: { sampels: 2 } }, /unknown option "sampels". Did you mean "samples"/],
  [{ options: { seed: '{{env.SEED}}' } }, /seed is "\{\{env.SEED\}\}", which was not filled in/],
  [{ providers: [baseline('solvr')] }, /kind cannot be "solvr"/],
])('a bad option stops an eval with its message alone: %j', async (config, message) => {
  const folder = project();
  folder.configure({ providers: [baseline('solver')], ...config });
  const { code, all } = await folder.evaluate();
  expect([code, all]).toEqual([1, expect.stringMatching(message)]);
  expect(all).not.toMatch(/\n\s+at |triggerUncaughtException|InputError/);
});

test("generate -c counts a config's rows, with its templates, anchors, references and files", async () => {
  const folder = project({ env: { N: '30' } });
  folder.write('configs/attention.mjs', "export * from 'promptfoo-attention';\n");
  folder.write('.env', 'TASK=sustained_short\n');
  await folder.cli('generate', '--tasks', 'distraction_k2_*', '--out', 'configs/frozen.jsonl');
  const tests = `tests:
  - vars: { name: Ada }
  - file://frozen.jsonl
  - { path: 'file://attention.mjs:geometryTests', config: { <<: *size, tasks: '{{env.TASK}}' } }
  - { path: 'file://attention.mjs:geometryTests', config: { tasks: [shifting_short], samples: "{{ env.M | default(2) }}" } }`;
  folder.write('configs/ci.yaml', `size: &size { samples: '{{env.N}}' }\nproviders: [echo]\n${tests}`);
  folder.write(
    'configs/ci.ts',
    "const samples: number = 3;\nexport default { providers: ['echo'], tests: [{ path: 'file://attention.mjs:geometryTests', config: { samples } }] };",
  );
  expect((await folder.cli('generate', '-c', 'configs/ci.yaml')).stdout).toMatch(
    /distraction: 6 rows.*\ngeometry: 64 rows.*\ntotal: 70 rows/,
  );
  expect((await folder.cli('generate', '-c', 'configs/ci.ts')).stdout).toMatch(/^geometry: 54 rows/);
  expect(await folder.cli('generate', '-c', 'configs/ci.yaml', '--seed', '1')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/Set seed in/),
  });
});

test("after init, a plain span uses our config and not the application's", async () => {
  const server = await solver();
  const folder = project();
  folder.write('promptfooconfig.yaml', {
    providers: [openai(server, 'model', { max_tokens: 50 })],
    prompts: ['Hello {{name}}'],
  });
  await folder.cli('init');
  expect((await folder.cli(...SHORT_SPAN)).code).toBe(0);
  expect(new Set(server.requests.map(({ json }) => json.max_tokens))).toEqual(new Set([16_000]));
});

test.each([
  [['Hello {{name}}', 'file://wrapper.txt']],
  [[{ id: 'file://wrapper.txt', label: 'attention' }]],
  [{ 'file://wrapper.txt': 'careful' }],
])('span uses a prompt from a file, with the default vars: %j', async (prompts) => {
  const server = await solver();
  const folder = project();
  folder.write('wrapper.txt', 'Take {{manner}}.\n{{prompt}}');
  folder.configure({ providers: [openai(server, 'model')], prompts, defaultTest: { vars: { manner: 'care' } } });
  expect((await folder.cli(...SHORT_SPAN)).code).toBe(0);
  expect(new Set(server.requests.map((request) => promptOf(request).slice(0, 15)))).toEqual(
    new Set(['Take care.\nWork']),
  );
});

test("span finds its server through the config's env or envPath, and is not resumed when that changes", async () => {
  const ollama = () => serve((request) => ({ body: { message: { content: solve(request) }, done: true } }));
  const [first, second] = [await ollama(), await ollama()];
  const folder = project();
  const search = async (config, ...flags) => {
    folder.configure({ providers: ['ollama:chat:model'], ...config });
    const { code, stderr } = await folder.cli(...SHORT_SPAN, ...flags);
    return { code, stderr, paid: [first, second].map(({ requests }) => requests.splice(0).length > 0) };
  };
  folder.write('second.env', `OLLAMA_BASE_URL=${second.url}\nOLLAMA_API_KEY=new\n`);
  const viaFile = { commandLineOptions: { envPath: 'second.env' } };
  expect(await search({ env: { OLLAMA_BASE_URL: first.url } })).toMatchObject({ code: 0, paid: [true, false] });
  expect(await search(viaFile, '--resume')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('the variable OLLAMA_BASE_URL changed'),
  });
  expect(await search(viaFile)).toMatchObject({ code: 0, paid: [false, true] });
  expect(await search({ env: { OLLAMA_BASE_URL: second.url } }, '--resume')).toMatchObject({
    code: 0,
    paid: [false, false],
  });
});

test('before any call, span warns of a small cap, a small window and too few articles, and searches what it can', async () => {
  let running;
  let warned;
  const server = await serve((request) => {
    warned ??= running.seen.stderr;
    return { body: { message: { content: solve(request) }, done: true } };
  });
  const folder = project({ env: { OLLAMA_BASE_URL: server.url } });
  folder.write(
    'news.json',
    Array.from({ length: 20 }, (_, at) => ({ title: `Story ${at}`, description: 'Text' })),
  );
  folder.configure({ providers: [{ id: 'ollama:chat:m', config: { num_predict: 500, num_ctx: 1024 } }] });
  running = folder.launch('promptfoo-attention', ['span', '--axis', 'distraction', '--news', 'news.json']);
  const { code, stdout } = await running.done;
  expect(warned).toMatch(
    /20 usable articles.*up to 20 messages.*cap of 500 tokens.*Set num_predict.*window of 1024 tokens.*Raise num_ctx/s,
  );
  expect([code, stdout]).toEqual([0, expect.stringContaining('50% above 20 messages')]);
});
