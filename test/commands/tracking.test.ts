import { describe, expect, test } from 'vitest';
import { trackingTests } from '../../index.js';
import { play } from '../../providers/baseline/play.js';
import { baseline, project } from '../support/project.js';
import { completion, openai, serve } from '../support/server.js';

const SUITE = ['--suite', 'tracking'];

describe('a project that init set up', () => {
  const folder = project();

  test('runs the suite, and gets a report, a gate and a snapshot', async () => {
    expect((await folder.cli('init', ...SUITE)).code).toBe(0);
    expect((await folder.cli('generate', '-c', 'promptfooconfig.yaml')).stdout).toMatch(/^tracking: 180 rows/);
    const { code, results, all } = await folder.evaluate();
    expect([code, results.length], all).toEqual([0, 360]);
    const [solver, forgetful] = (await folder.report('results.json')).providers;
    expect([solver.suites.tracking.score, forgetful.curves.lookalikes.drop.low > 0]).toEqual([1, true]);
    expect(Object.keys(forgetful.positions)).toEqual(['tracking', 'lookalikes', 'links', 'moves']);

    const check = async (...flags) => (await folder.cli('check', 'results.json', ...flags)).code;
    await folder.cli('snapshot', 'results.json', '--out', 'kept.json');
    expect([
      await check('--min', 'tracking=0.1'),
      await check('--min', 'links=0.9'),
      await check('--against', 'kept.json'),
    ]).toEqual([0, 1, 0]);
    const { id } = results[0].testCase.metadata;
    for (const flags of [SUITE, ['--from', 'results.json']])
      expect((await folder.cli('show', id, ...flags)).stdout).toContain('Only these lines matter');
  });

  test('finds a span, in tokens too', async () => {
    folder.configure({ providers: [baseline('forgetful')] }, 'one.yaml');
    const { code, stdout } = await folder.cli('span', ...SUITE, '-c', 'one.yaml', '--axis', 'lookalikes');
    const [, low, high] =
      /forgetful.*\n +lookalikes: 50% at [\d.]+ other points \(([\d.]+) to ([\d.]+)\)\n.*\n +That is about [\d,]+ prompt tokens/.exec(
        stdout,
      );
    // It loses its place at one line in 50, so half of its answers last 34 lines. Five of those are not other points.
    expect([code, low <= 29, high >= 29], stdout).toEqual([0, true, true]);
  });
});

const CHAT = { axis: 'moves', loads: [1], samples: 2, form: 'chat' };
const chatConfig = (more) => ({
  tests: [{ path: 'file://attention.mjs:trackingTests', config: CHAT }],
  extensions: ['file://attention.mjs:beforeAll', 'file://attention.mjs:afterAll'],
  ...more,
});
const textOf = (content) => (typeof content === 'string' ? content : content.map(({ text }) => text).join(''));
const turnsOf = ({ json }) => json.messages.map(({ role, content }) => ({ role, content: textOf(content) }));

async function chatServer() {
  return serve((request) => {
    const text = play(JSON.stringify(request.json.messages ? turnsOf(request) : []), { kind: 'solver' }) ?? 'No idea';
    const { pathname } = request.url;
    if (pathname.startsWith('/api/'))
      return {
        body: {
          message: { role: 'assistant', content: text },
          response: text,
          done: true,
          eval_count: 9,
          prompt_eval_count: 200,
        },
      };
    if (pathname !== '/v1/messages') return completion(text);
    const usage = { input_tokens: 200, output_tokens: 9 };
    return {
      body: {
        id: 'm',
        type: 'message',
        role: 'assistant',
        content: [{ type: 'text', text }],
        stop_reason: 'end_turn',
        usage,
      },
    };
  });
}

test('a chat reaches OpenAI, Anthropic and Ollama as separate turns', async () => {
  const server = await chatServer();
  const folder = project({ env: { OLLAMA_BASE_URL: server.url } });
  const anthropic = { id: 'anthropic:messages:claude-haiku-4-5', config: { apiBaseUrl: server.url, apiKey: 'test' } };
  folder.configure(
    chatConfig({ providers: [openai(server, 'm'), anthropic, 'ollama:chat:small', baseline('solver')] }),
  );
  const { code, results, all } = await folder.inLibrary();
  expect([code, results.map(({ score }) => score)], all).toEqual([0, Array(8).fill(1)]);
  const chats = trackingTests(CHAT).map(({ vars }) => JSON.parse(vars.prompt));
  expect(chats[0]).toHaveLength(17);
  for (const path of ['/v1/chat/completions', '/v1/messages', '/api/chat'])
    expect(server.requests.filter(({ url }) => url.pathname === path).map(turnsOf)).toEqual(
      expect.arrayContaining(chats),
    );
});

describe.each([
  ['a prefix', { defaultTest: { options: { prefix: 'Be brief. ' } } }, /its prefix would turn each into one message/],
  [
    'a chat around it',
    { prompts: ['[{"role":"user","content":"{{prompt}}"}]'] },
    /its prompt .* would turn each into one message/,
  ],
  ['a completion endpoint', { providers: ['ollama:small'] }, /small takes only plain text/],
])('a config that would flatten a chat with %s', (_, change, words) => {
  test('is refused before any call, and without the hook is never scored', async () => {
    const server = await chatServer();
    const folder = project({ env: { OLLAMA_BASE_URL: server.url } });
    const config = chatConfig({ providers: [openai(server, 'm')], ...change });
    folder.configure(config);
    // span makes the same check, so it is tried on one of these configs.
    const commands = [
      ['generate', '-c', 'promptfooconfig.yaml'],
      ['span', ...SUITE, '--form', 'chat'],
    ];
    const runs = [
      folder.evaluate(),
      ...(change.providers ? commands : commands.slice(0, 1)).map((args) => folder.cli(...args)),
    ];
    for (const { code, all } of await Promise.all(runs)) {
      expect([code > 0, all]).toEqual([true, expect.stringMatching(words)]);
      expect(all).not.toMatch(/\n +at /);
    }
    expect(server.requests).toEqual([]);

    folder.configure({ ...config, extensions: ['file://attention.mjs:afterAll'] });
    const { code, all } = await folder.inLibrary();
    expect([code, all]).toEqual([
      2,
      expect.stringContaining(
        '2 of 2 calls failed, and are in no score. The row is a chat, and it reached the model as one message',
      ),
    ]);
  });
});
