import { expect, test } from 'vitest';
import { attentionTests } from '../../index.js';
import { project } from '../support/project.js';
import { completion, openai, promptOf, serve, solve } from '../support/server.js';

const OPTIONS = { samples: 1, tasks: ['shifting_long', 'distraction_k2_n12'] };
const ROWS = attentionTests(OPTIONS);
const byLabel = ({ providers }) => Object.fromEntries(providers.map((profile) => [profile.label, profile]));

test("through promptfoo's OpenAI provider, each kind of reply lands in its own count", async () => {
  let broken = true;
  const models = {
    good: (request) => completion(solve(request)),
    reasons: (request) =>
      completion(solve(request), { message: { reasoning_content: solve(request, { kind: 'origin' }) } }),
    cut: () => completion('First, Point A is at (1, 2, 3), and', { finish: 'length' }),
    silent: () => completion('', { finish: 'length', message: { reasoning_content: 'Let me think' } }),
    declines: () => completion(null, { message: { refusal: 'I will not.' } }),
    fails: (request) => (broken ? { status: 400, body: { error: { message: 'boom' } } } : completion(solve(request))),
  };
  const server = await serve((request) => models[request.json.model](request));
  const folder = project();
  folder.configure({
    providers: Object.keys(models).map((name) => openai(server, name, { showThinking: name === 'reasons' })),
    options: OPTIONS,
  });

  const { code, stdout } = await folder.evaluate();
  expect(code).toBe(2);
  expect(stdout).toMatch(/cut: 3 of 3 replies were cut off.*Raise max_tokens/);
  expect(stdout).toMatch(/fails: 3 of 3 calls failed/);
  const perfect = { suites: { geometry: { score: 1 }, distraction: { score: 1 } }, errors: 0, cutOff: 0 };
  const truncated = { errors: 0, cutOff: 3, refusals: { truncated: 9 } };
  const profiles = byLabel(await folder.report('results.json'));
  expect(profiles).toMatchObject({
    good: { ...perfect, tokens: { prompt: 300, reply: 60 } },
    reasons: perfect,
    cut: truncated,
    silent: truncated,
    declines: { errors: 0, refusals: { declined: 9 } },
    fails: { errors: 3 },
  });
  for (const unscored of ['fails', 'cut', 'silent']) expect(profiles[unscored].suites, unscored).toEqual({});

  // A request is the prompt and the model's settings, so it cannot hold a key.
  expect(new Set(server.requests.map(promptOf))).toEqual(new Set(ROWS.map(({ vars }) => vars.prompt)));
  for (const { json } of server.requests) {
    expect(json).toEqual({
      model: json.model,
      messages: [{ role: 'user', content: expect.any(String) }],
      max_tokens: 1024,
      temperature: 0,
    });
  }

  broken = false;
  server.requests.length = 0;
  const retried = await folder.promptfoo('eval', '--retry-errors', '--no-table');
  expect(new Set(server.requests.map(({ json }) => json.model))).toEqual(new Set(['fails']));
  const after = byLabel(await folder.report());
  expect(Object.keys(after).sort()).toEqual(Object.keys(models).sort());
  expect(after).toMatchObject({ fails: { ...perfect, tasks: { shifting_long: { rows: 2 } } }, cut: truncated });
  expect(retried.code).toBe(0);
});

test("KaggleProvider reads .env, and obeys promptfoo's cache, --no-cache and --repeat", async () => {
  const cost = { input_tokens_cost_nanodollars: 2_000_000 };
  const server = await serve((request) =>
    completion(`<think>[Answer count] 1</think>${solve(request)}`, { usage: { cost } }),
  );
  const folder = project();
  folder.write(
    '.env',
    `MODEL_PROXY_URL=${server.url}/openapi\nMODEL_PROXY_API_KEY=token\nMODEL_PROXY_EXPIRY_TIME=2999-01-01T00:00:00Z\n`,
  );
  folder.configure({
    providers: [{ id: 'package:promptfoo-attention:KaggleProvider', config: { model: 'google/gemma' } }],
    options: OPTIONS,
  });
  const calls = async (...args) => {
    server.requests.length = 0;
    expect((await folder.evaluate(...args)).code).toBe(0);
    return server.requests.length;
  };
  expect(await calls()).toBe(3);
  expect((await folder.report('results.json')).providers).toMatchObject([
    { label: 'kaggle:google/gemma', suites: { geometry: { score: 1 } }, cost: 0.006 },
  ]);
  expect([await calls(), await calls('--no-cache'), await calls('--no-cache', '--repeat', '2')]).toEqual([0, 3, 6]);
});
