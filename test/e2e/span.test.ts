import { expect, test } from 'vitest';
import { project } from '../support/project.js';
import { completion, openai, promptOf, serve, solve } from '../support/server.js';

const FORGETFUL = { kind: 'forgetful', rate: 0.06 };
const SPAN = ['span', '--axis', 'sustained', '--precision', '3'];

test('an interrupted search goes on without paying for any row twice, and opens in report', async () => {
  const answered = [];
  let running;
  const server = await serve((request, count) => {
    if (count === 12) return void running.child.kill('SIGKILL');
    answered.push(promptOf(request));
    return completion(solve(request, FORGETFUL));
  });
  const folder = project();
  // With promptfoo's cache off, only the search's own journal can save a second payment.
  folder.configure({ providers: [openai(server, 'model')], evaluateOptions: { maxConcurrency: 1, cache: false } });
  running = folder.launch('promptfoo-attention', SPAN);
  expect((await running.done).code).toBeNull();

  const { code, stdout, stderr } = await folder.cli(...SPAN);
  expect(code).toBe(0);
  expect(new Set(answered).size).toBe(answered.length);
  expect(stderr).toContain(`${answered.length} rows, ${(120 * answered.length).toLocaleString('en')} tokens spent`);
  const [line] = /sustained: 50% at depth [\d.]+ \([\d.]+ to [\d.]+\)/.exec(stdout);

  for (const source of [['span.json'], []]) expect((await folder.cli('report', ...source)).stdout).toContain(line);
  const [profile] = (await folder.report('span.json')).providers;
  expect([profile.suites, profile.tasks, profile.curves, profile.calls]).toEqual([{}, {}, {}, answered.length]);
});

test('each provider gets its own search, under the prompt of the config, and its own limit', async () => {
  const server = await serve((request) => {
    if (promptOf(request).length < 3000) return completion(solve(request));
    if (request.json.model === 'short') return completion('Point A is', { finish: 'length' });
    return {
      status: 400,
      body: {
        error: { message: "This model's maximum context length is 1000 tokens.", code: 'context_length_exceeded' },
      },
    };
  });
  const folder = project();
  const prompts = [{ label: 'careful', raw: 'Take care.\n{{prompt}}' }];
  folder.configure(
    { providers: [{ ...openai(server, 'small'), prompts: ['other'] }, openai(server, 'short')], prompts },
    'configs/models.yaml',
  );
  const { code, stdout } = await folder.cli(...SPAN, '-c', 'configs/models.yaml', '--out', 'found.jsonl');
  expect(stdout).toMatch(
    /^small\n {2}sustained: 50% above depth \d+; limited by context overflow from depth \d+, not by attention/m,
  );
  expect(stdout).toMatch(/^short\n {2}sustained: 50% above depth \d+; limited by cut-off replies/m);
  expect([code, server.requests.every((request) => promptOf(request).startsWith('Take care.\n'))]).toEqual([0, true]);
  expect(new Set(server.requests.map(({ text }) => text)).size).toBe(server.requests.length);
  expect((await folder.cli('report', 'found.jsonl')).stdout).toMatch(/small, sustained: .*context overflow/);
});

test('a provider that only fails ends with its error and exit code 2', async () => {
  const server = await serve(() => ({ status: 400, body: { error: { message: 'no such model' } } }));
  const folder = project();
  folder.configure({ providers: [openai(server, 'model')] });
  expect(await folder.cli(...SPAN)).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/stopped on errors.*no such model/s),
  });
});

test('a throttle, an outage and a spell of empty replies are asked again, and never journalled', async () => {
  const said = (status, message) => ({ status, headers: { 'retry-after': '0' }, body: { error: { message } } });
  const failures = {
    2: said(400, 'Too many tokens, please wait before trying again.'),
    4: said(429, 'Limit 500, Requested 413'),
    6: said(503, 'Request 7a-413-b failed'),
    8: completion(''),
    9: completion(''),
  };
  const server = await serve((request, count) => failures[count] ?? completion(solve(request)));
  const folder = project();
  folder.configure({ providers: [openai(server, 'model')], evaluateOptions: { maxConcurrency: 1 } });
  const { code, stdout } = await folder.cli(...SPAN);
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/^model\n {2}sustained: 50% above depth 1024\n.*reached the end of the range\n/),
  ]);
  const lines = folder.read('span.journal').trim().split('\n').map(JSON.parse);
  expect(lines.filter(({ response }) => !response.output)).toEqual([]);
  expect(lines).toHaveLength(server.requests.length - 5);
});

test('a cap that leaves the prompt no room is not taken for a limit of the model', async () => {
  const message =
    "This model's maximum context length is 8192 tokens. However, you requested 16400 tokens (400 in the messages, 16000 in the completion).";
  const server = await serve(() => ({ status: 400, body: { error: { message } } }));
  const folder = project();
  folder.configure({ providers: [openai(server, 'model', { max_tokens: 16_000 })] });
  const { code, stdout } = await folder.cli(...SPAN);
  expect([code, stdout]).toEqual([2, expect.stringMatching(/too few rows for a span\n.*Lower max_tokens/)]);
  expect((await folder.report('span.json')).providers).toMatchObject([{ errors: 2, overflows: 0 }]);
});
