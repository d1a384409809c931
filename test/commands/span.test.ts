import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { profilesIn } from '../support/applications.js';
import { project } from '../support/project.js';
import { billed, completion, openai, promptOf, serve, solve } from '../support/server.js';

const SPAN = ['span', '--axis', 'sustained', '--precision', '3'];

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
  folder.write('configs/attention.mjs', "export * from 'promptfoo-attention';\n");
  const prompts = [
    { label: 'careful', raw: 'Take care.\n{{prompt}}' },
    { label: 'other', raw: 'Hello' },
  ];
  folder.configure(
    { providers: [{ ...openai(server, 'small'), prompts: ['other'] }, openai(server, 'short')], prompts },
    'configs/models.yaml',
  );
  const { code, stdout, stderr } = await folder.cli(...SPAN, '-c', 'configs/models.yaml', '--out', 'found.jsonl');
  expect(stdout, stderr).toMatch(
    /^small\n {2}sustained: 50% above depth \d+; limited by context overflow from depth \d+, not by attention/m,
  );
  expect(stdout).toMatch(/^short\n {2}sustained: 50% above depth \d+.*; limited by cut-off replies/m);
  expect([code, server.requests.every((request) => promptOf(request).startsWith('Take care.\n'))]).toEqual([0, true]);
  expect(new Set(server.requests.map(({ text }) => text)).size).toBe(server.requests.length);
  expect((await folder.cli('report', 'found.jsonl')).stdout).toMatch(/small, sustained: .*context overflow/);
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
  const lines = folder.read('span.journal').trim().split('\n').slice(1, -1).map(JSON.parse);
  expect(lines.filter(({ response }) => !response.output)).toEqual([]);
  expect(lines).toHaveLength(server.requests.length - 5);
});

test('a provider that only fails ends with its error, and costs the others nothing', async () => {
  const noRoom =
    "This model's maximum context length is 8192 tokens. However, you requested 16400 tokens (400 in the messages, 16000 in the completion).";
  const faults = { locked: [401, 'Bad key'], absent: [400, 'no such model'], capped: [400, noRoom] };
  const server = await serve((request) => {
    const [status, message] = faults[request.json.model] ?? [];
    return status ? { status, body: { error: { message } } } : billed(request, solve(request));
  });
  const folder = project();
  // With no label, the first of these two has a name that is also the id of the second.
  const twins = [{ ...openai(server, 'good'), label: undefined }, openai(server, 'good', { temperature: 1 })];
  folder.configure({
    providers: [...Object.keys(faults).map((name) => openai(server, name, { max_tokens: 16_000 })), ...twins],
  });
  const { code, stdout } = await folder.cli(...SPAN, '--budget', '10k');
  expect(code).toBe(2);
  expect(stdout).toMatch(/^locked\n.*\n.*stopped on errors.*\n.*Bad key/m);
  expect(stdout).toMatch(/^absent\n.*\n.*stopped on errors.*\n.*no such model/m);
  expect(stdout).toMatch(/^capped\n.*too few rows for a span\n.*Lower max_tokens/m);
  const callsAt = (temperature) =>
    server.requests.filter(({ json }) => json.model === 'good' && json.temperature === temperature).length;
  expect(await profilesIn(folder, 'span.json')).toMatchObject({
    capped: { errors: 2, overflows: 0 },
    'openai:chat:good': { errors: 0, calls: callsAt(0) },
    good: { errors: 0, calls: callsAt(1) },
  });
});

test('a second search asks afresh, under its own prompt, and the search that it replaces is kept', async () => {
  let isBroken = false;
  const server = await serve((request) =>
    billed(request, isBroken || request.json.temperature ? 'No idea' : solve(request)),
  );
  const folder = project();
  const prompts = [0, 1].map((temperature) => ({
    label: temperature ? 'hot' : 'cold',
    raw: '{{prompt}}',
    config: { temperature },
  }));
  folder.configure({ providers: [openai(server, 'm')], prompts });
  const search = async (...flags) => (await folder.cli('span', '--axis', 'shifting', '--budget', '4k', ...flags)).code;
  const passed = (label) =>
    folder
      .json('span.json')
      .results.results.filter(({ prompt }) => prompt.label === label)
      .map(({ success }) => success);
  const datedCopies = () => readdirSync(folder.folder).filter((name) => /^span\..+\.json$/.test(name));

  await search('--prompt', 'cold');
  // Even with the journal open to it, the same text at another temperature is another request.
  await search('--prompt', 'hot', '--resume');
  expect({ cold: new Set(passed('cold')), hot: new Set(passed('hot')) }).toEqual({
    cold: new Set([true]),
    hot: new Set([false]),
  });
  expect(datedCopies()).toEqual([]);

  const earlier = folder.read('span.json');
  isBroken = true;
  await search('--prompt', 'cold');
  expect(new Set(passed('cold'))).toEqual(new Set([false]));
  expect(datedCopies().map(folder.read)).toEqual([earlier]);
  expect((await folder.cli('check', 'span.json')).code).toBe(0);
});

test("a search that outlasts the config's limit on the time of an eval still stores all its rows", async () => {
  // Long enough for promptfoo to start and store the rows on a busy machine. The first reply alone outlasts it.
  const limit = 25_000;
  const server = await serve(async (request, count) => {
    if (count === 1) await sleep(limit + 1000);
    return billed(request, solve(request));
  });
  const folder = project();
  folder.configure({ providers: [openai(server, 'm')], tests: [], evaluateOptions: { maxEvalTimeMs: limit } });
  await folder.cli('span', '--axis', 'shifting', '--budget', '4k');
  expect(server.requests.length).toBeGreaterThan(2);
  expect((await profilesIn(folder, 'span.json')).m).toMatchObject({ errors: 0, calls: server.requests.length });
});
