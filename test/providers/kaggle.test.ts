import { expect, test } from 'vitest';
import { KaggleProvider } from '../../index.js';
import { completion, serve } from '../support/server.js';

async function call(replies, { env = {}, config = {}, suffix = '/openapi' } = {}) {
  const server = await serve((_request, count) => replies[Math.min(count, replies.length) - 1]);
  const credentials = { MODEL_PROXY_URL: server.url + suffix, MODEL_PROXY_API_KEY: 'secret-token', ...env };
  const provider = new KaggleProvider({
    config: { model: 'google/gemma@1', maxRetries: 1, ...config },
    env: { ...credentials, PROMPTFOO_REQUEST_BACKOFF_MS: '1' },
  });
  return { response: await provider.callApi('Hello'), requests: server.requests };
}

test.each(['', '/openapi', '/genai/'])(
  'posts one user message to the chat endpoint, from a URL ending in %j',
  async (suffix) => {
    const { requests } = await call([completion('Hi')], { suffix, config: { reasoning_effort: 'low' } });
    expect(requests.map(({ url, headers, json }) => [url.pathname, headers.authorization, json])).toEqual([
      [
        '/openapi/chat/completions',
        'Bearer secret-token',
        {
          model: 'google/gemma@1',
          messages: [{ role: 'user', content: 'Hello' }],
          max_completion_tokens: 16_000,
          reasoning_effort: 'low',
        },
      ],
    ]);
  },
);

test('keeps thinking apart, and reports tokens, cost and the finish reason', async () => {
  const cost = { input_tokens_cost_nanodollars: 1_000_000, output_tokens_cost_nanodollars: '500000' };
  const { response } = await call([
    completion('<think>hmm</think>\nHi', { message: { reasoning_content: 'well' }, usage: { cost } }),
  ]);
  expect(response).toMatchObject({
    output: 'Hi',
    metadata: { reasoning: 'well\nhmm' },
    finishReason: 'stop',
    tokenUsage: { prompt: 100, completion: 20, total: 120 },
    cost: 0.0015,
  });
});

test.each([completion(null, { finish: 'length' }), completion('<think>and then')])(
  'a reply cut off while thinking is cut off, not an error',
  async (reply) => {
    expect((await call([reply])).response).toMatchObject({ output: '', finishReason: 'length', cost: undefined });
  },
);

test.each([{ status: 429 }, { status: 529 }, { body: { choices: [] } }])('tries again after %j', async (first) => {
  expect((await call([first, completion('Hi')])).response.output).toBe('Hi');
});

test.each([
  [{ status: 401, body: { message: 'bad secret-token' } }, /401 \(bad \[token\]\).*kaggle b auth/, 1],
  [{ status: 403, body: { error: { message: 'quota' } } }, /403 \(quota\).*lower max_tokens/, 1],
  [{ status: 503, body: 'busy' }, /503 \(busy\).*eval again/, 2],
  [{ body: {} }, /empty each time/, 2],
  [{ body: { choices: [{ message: null }] } }, /empty each time/, 2],
  [completion(' '), /empty each time/, 2],
  [undefined, /did not answer within 0.2 s/, 2],
])('%j is an error that says what to do', async (reply, message, tries) => {
  const { response, requests } = await call([reply], { config: { timeoutSeconds: reply ? 60 : 0.2 } });
  expect(response).toEqual({ error: expect.stringMatching(message) });
  expect(requests).toHaveLength(tries);
});

test.each([
  [{ MODEL_PROXY_EXPIRY_TIME: '2020-01-01T00:00:00Z' }, /expired at 2020.*kaggle b auth/],
  [{ MODEL_PROXY_EXPIRY_TIME: '2020-01-01T00:00:00+00:00Z' }, /expired at 2020/],
  [{ MODEL_PROXY_API_KEY: '' }, /not both set.*kaggle b auth/],
])('%j is an error before any call', async (env, message) => {
  const { response, requests } = await call([completion('Hi')], { env });
  expect([response.error, requests]).toEqual([expect.stringMatching(message), []]);
});

test('a missing model or an unknown option is refused at once', () => {
  expect(() => new KaggleProvider({ env: { LLM_DEFAULT: '' } })).toThrow(
    /needs a model.*LLM_DEFAULT that "kaggle b init" writes.*without their vendor/,
  );
  expect(() => new KaggleProvider({ config: { modle: 'a/b' } })).toThrow(/Did you mean "model"/);
});
