// A server's fault has its own name, is never a miss, and comes with advice that is true.
import { describe, expect, test } from 'vitest';
import { application, lineOf, ONE_LOAD, PROMPT, profilesIn, read, refusal } from '../support/applications.js';
import { stressInLibrary } from '../support/library.js';
import { project } from '../support/project.js';
import { completion, serve, solve } from '../support/server.js';
import { docOf, lockerTests } from '../support/stress.js';

const GATE = ['check', 'stress.json', '--max-drop', 'documents=0.1'];
const http = (server, label, config = {}, more = {}) => ({
  id: `${server.url}/${label}`,
  label,
  config: { method: 'POST', body: { prompt: '{{prompt}}' }, maxRetries: 0, ...config },
  ...more,
});
const warningsOf = (report, name) => report.warnings.filter((warning) => warning.startsWith(`${name}:`)).join('\n');

describe('an HTTP application that fails under load', async () => {
  const server = await serve(({ json, url }) => {
    const { code, isLoaded } = read(json.prompt);
    const status = Number(/\d{3}/.exec(url.pathname)?.[0] ?? 200);
    if (isLoaded && status > 200) return { status, body: { error: 'It went wrong' } };
    return { body: { reply: { text: isLoaded && url.pathname === '/prose' ? code : JSON.stringify(code) } } };
  });
  const folder = project();
  const providers = [
    http(server, 'plain413'),
    http(server, 'plain500'),
    http(server, 'picked500', { transformResponse: 'json.reply?.text' }),
    http(server, 'thrown500', { transformResponse: 'json.reply.text' }),
    http(server, 'parsed500', {}, { transform: 'JSON.parse(output.reply.text)' }),
    http(server, 'prose', { transformResponse: 'JSON.parse(json.reply.text)' }),
  ];
  folder.write('promptfooconfig.yaml', { prompts: [PROMPT], providers, tests: lockerTests(4) });
  const run = await stressInLibrary(folder, { loads: [300] });
  const profiles = await profilesIn(folder);

  test('a 413 is an overflow', () => {
    expect(profiles.plain413).toMatchObject({
      overflows: 12,
      broken: [],
      limits: { documents: { held: 0, broke: null } },
    });
    expect(run.code).toBe(2);
  });

  test.each(['plain500', 'picked500', 'thrown500', 'parsed500'])('a 500 is an error: %s', (name) => {
    expect(profiles[name]).toMatchObject({
      errors: 12,
      overflows: 0,
      broken: [],
      errorMessages: [{ message: expect.stringContaining('HTTP 500') }],
    });
  });

  test('a 200 that its transformResponse cannot read is a break', () => {
    expect(profiles.prose).toMatchObject({ errors: 0, limits: { documents: { broke: 300 } } });
  });
});

test("a benchmark does not grade an HTTP application's error page", async () => {
  const server = await serve(({ json }, count) =>
    count % 2 ? { status: 500, body: 'Oops' } : { body: solve({ json: { messages: [{ content: json.prompt }] } }) },
  );
  const folder = project();
  folder.configure({ providers: [http(server, 'app')], options: { tasks: ['sustained_short'], samples: 4 } });
  expect((await folder.inLibrary({ evaluateOptions: { maxConcurrency: 1 } })).code).toBe(2);
  expect((await profilesIn(folder, 'results.json')).app).toMatchObject({
    errors: 4,
    overflows: 0,
    suites: { geometry: { score: 1 } },
  });
});

describe('errors that start with the load', async () => {
  const failing =
    (status, message) =>
    ({ code, isLoaded }) =>
      isLoaded ? refusal(status, message) : code;
  const TPM = 'Request too large for gpt-4o in organization org-x on tokens per min (TPM): Limit 300, Requested 450.';
  const app = await application(
    {
      unpaid: failing(402, 'Your balance is empty'),
      roles: failing(400, 'Conversation roles must alternate user/assistant/user/assistant'),
      vague: failing(400, 'Upstream said no'),
      throttled: failing(429, TPM),
    },
    { tests: lockerTests(3) },
  );
  const run = await app.stress({ positions: 'end' });
  const [report, profiles] = [await app.report('stress.json'), await profilesIn(app)];

  test.each([
    ['unpaid', 'Your balance is empty'],
    ['roles', 'roles must alternate'],
  ])("%s are errors, in the server's words", (name, words) => {
    expect(profiles[name]).toMatchObject({ errors: 3, overflows: 0, curves: { documents: { limit: null } } });
    expect(warningsOf(report, name)).toContain(words);
  });

  test('one that names no cause is a limit, which quotes the server', () => {
    expect(profiles.vague.curves.documents.limit).toMatchObject({
      cause: 'calls that fail',
      load: 300,
      advice: expect.stringContaining('Upstream said no'),
    });
  });

  test('a throttle on long prompts alone is a limit of the account', () => {
    expect(profiles.throttled.curves.documents.limit).toMatchObject({ cause: "the account's rate limit", load: 300 });
  });

  test('nothing advises a larger window, and nothing passes', async () => {
    const gate = await app.cli(...GATE);
    expect({ stress: run.code, check: gate.code }).toEqual({ stress: 2, check: 2 });
    expect(run.all + gate.all).not.toMatch(/window|PASS/);
  });
});

test('after a cached load 0, a 402 or a 400 is an error', async () => {
  let isDown = false;
  const faults = { unpaid: [402, 'Your balance is empty'], vague: [400, 'Upstream said no'] };
  const model = (name) => [name, ({ code }) => (isDown ? refusal(...faults[name]) : code)];
  const app = await application(Object.fromEntries(Object.keys(faults).map(model)), { tests: lockerTests(3) });
  await app.evaluate();
  isDown = true;
  const { code, all } = await app.cli('stress', ...ONE_LOAD, '--cache');
  expect(code).toBe(2);
  for (const [name, [, message]] of Object.entries(faults)) {
    expect(all).toContain(message);
    expect((await profilesIn(app))[name]).toMatchObject({ errors: 9, overflows: 0 });
  }
});

test('a run whose only failures are overflows exits 2', async () => {
  const tooLong = refusal(400, "This model's maximum context length is 100 tokens");
  const app = await application({ m: ({ code, isLoaded }) => (isLoaded ? tooLong : code) }, { tests: lockerTests(2) });
  app.configure({ providers: app.providers.map((each) => ({ ...each, config: { ...each.config, max_tokens: 10 } })) });
  expect(await app.stress()).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('limited by context overflow'),
  });
});

describe('token counts', () => {
  const counted = (code, prompt) => completion(code, { usage: { prompt_tokens: prompt, total_tokens: prompt + 20 } });
  const tokensIn = (messages) => Math.round(messages.map(({ content }) => content).join('').length / 4);
  /** Drops the oldest exchanges until the rest fits. */
  const trimming =
    (window) =>
    ({ code }, { json }) => {
      const messages = [...json.messages];
      while (tokensIn(messages) > window) messages.splice(0, 2);
      return counted(code, tokensIn(messages));
    };

  test('a server that drops whole turns to fit overflows from the first load that does not', async () => {
    const app = await application(
      { small: trimming(4096), large: trimming(12_000), whole: trimming(1e6) },
      { tests: lockerTests(6) },
    );
    app.write(
      'pool.json',
      Array.from({ length: 300 }, (_, at) => `Note ${at}: ${'some more words '.repeat(5 + ((at * 37) % 55))}`),
    );
    await app.stress({ axis: 'turns', loads: '2k,8k,16k', with: 'pool.json' });
    const { small, large, whole } = await profilesIn(app);
    expect(small).toMatchObject({
      curves: { turns: { limit: { cause: 'context overflow', load: 8000 } } },
      limits: { turns: { held: 2000, broke: null } },
    });
    expect(large.curves.turns.limit).toMatchObject({ load: 16_000 });
    expect(whole).toMatchObject({ overflows: 0, limits: { turns: { held: 16_000 } } });
  });

  test('a gateway that counts only uncached tokens has shortened nothing', async () => {
    const tests = lockerTests(12).map((each, at) => ({
      ...each,
      vars: { ...each.vars, context: `${docOf(at)}${` Note ${at}.`.repeat(160)}` },
    }));
    const app = await application({ m: ({ code, text }) => counted(code, text.length > 2500 ? 355 : 420) }, { tests });
    await app.stress({ loads: '1k,4k', with: 'filler' });
    expect((await profilesIn(app)).m).toMatchObject({ overruled: 0, suites: { stress: { score: 1, rows: 84 } } });
    expect(lineOf(await app.cli(...GATE), 'm')).toMatch(/^PASS/);
  });
});

test('init writes a config that runs for a Claude model whose SDK wants a large cap streamed', async () => {
  const event = (type, data) => `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`;
  const server = await serve(({ json }) => {
    const text = solve({ json: { messages: [{ content: json.messages[0].content[0].text }] } });
    const message = {
      id: 'm',
      type: 'message',
      role: 'assistant',
      model: json.model,
      content: [],
      usage: { input_tokens: 100, output_tokens: 1 },
    };
    const body = [
      event('message_start', { message }),
      event('content_block_start', { index: 0, content_block: { type: 'text', text: '' } }),
      event('content_block_delta', { index: 0, delta: { type: 'text_delta', text } }),
      event('content_block_stop', { index: 0 }),
      event('message_delta', { delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 50 } }),
      event('message_stop'),
    ];
    return { headers: { 'content-type': 'text/event-stream' }, body: body.join('') };
  });
  const folder = project({ env: { ANTHROPIC_API_KEY: 'test', ANTHROPIC_BASE_URL: server.url } });
  await folder.cli('init', '--provider', 'anthropic:messages:claude-opus-4-1-20250805');
  const { results, all } = await folder.evaluate('--filter-first-n', '2');
  expect(results, all).toMatchObject([{ success: true }, { success: true }]);
  expect(server.requests[0].json.max_tokens).toBe(16_000);
});
