import { readdirSync, readFileSync } from 'node:fs';
import { load } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { gradeCall } from '../../assertions/call.js';
import { geometryTests } from '../../index.js';
import { fairProvider } from '../../promptfoo/fair-provider.js';
import { entryOf, setupOf } from '../../promptfoo/provider-setup.js';
import { play } from '../../providers/baseline/play.js';
import { geometry } from '../../suites/geometry.js';
import { ROOT } from '../support/project.js';

const [ROW] = geometryTests({ tasks: ['sustained_short'], samples: 1 });
const PROMPT = ROW.vars.prompt;
const RIGHT = play(PROMPT, { kind: 'solver' });
const usage = (prompt, completion, more) => ({
  tokenUsage: { prompt, completion, total: prompt + completion, ...more },
});

function judge(response, { id = 'openai:gpt-4o', config, sent } = {}) {
  return gradeCall(
    geometry,
    { providerId: id, setup: setupOf({ id, config }), row: PROMPT, sent, response },
    ROW.assert[0].config,
  );
}

test.each([
  ['overflow', 'API error: 400 Bad Request\n{"message":"This model\'s maximum prompt length is 131072"}'],
  ['overflow', 'The decoder prompt (length 9000) is longer than the maximum model length of 8192.'],
  ['overflow', 'Input length 5000 exceeds the maximum allowed input length of 4096 tokens'],
  ['overflow', 'API error: 413 Payload Too Large\nRequest too large on tokens per minute: rate_limit_exceeded'],
  ['overflow', 'API error: 500 Internal Server Error\nthe request exceeds the available context size'],
  ['error', 'ThrottlingException: Too many tokens, please wait before trying again.'],
  ['error', 'API error: 429 Too Many Requests\nLimit 500, Used 300, Requested 413'],
  ['error', 'API error: 429 \nToo many input tokens'],
  ['error', 'API error: 503 Service Unavailable\n{"id": "req-413-a"}'],
  ['error', 'context deadline exceeded'],
  ['cut off', 'No output found in response: {"candidates":[{"finishReason":"MAX_TOKENS"}]}'],
  ['answered', 'Response was blocked with finish reason: SAFETY'],
  ['answered', 'API response error: content_filter The prompt triggered the content management policy'],
])('%s: %j', (outcome, error) => {
  expect(judge({ error }).outcome).toBe(outcome);
});

test.each([
  "This model's maximum context length is 8192 tokens. However, you requested 16400 tokens (400 in the messages, 16000 in the completion).",
  "This model's maximum context length is 8,192 tokens.",
  'max_tokens is too large: 16000. This model supports at most 4096 completion tokens.',
  'max_tokens: 16000 > 8192, which is the maximum allowed number of output tokens',
])('a cap that the model has no room for is an error that says to lower it: %j', (error) => {
  expect(judge({ error }, { config: { max_tokens: 16_000 } })).toMatchObject({
    outcome: 'error',
    problem: expect.stringContaining('Lower max_tokens'),
  });
});

test.each([
  ['cut off', { output: 'So', finishReason: 'model_length' }],
  ['cut off', { output: 'So', finishReason: 'model_context_window_exceeded' }],
  ['cut off', { output: 'So', ...usage(400, 1024) }],
  ['cut off', { output: 'So', ...usage(400, 24, { completionDetails: { reasoning: 1000 } }) }],
  ['cut off', { output: [{ type: 'thinking', thinking: [] }], tokenUsage: { total: 1424 } }],
  ['cut off', { output: `<mm:think>${RIGHT}`, finishReason: 'stop', ...usage(400, 50) }],
  ['answered', { output: 'So', finishReason: 'stop', ...usage(400, 1024) }],
  ['answered', { output: 'So', ...usage(400, 3000) }],
  ['answered', { output: '', finishReason: 'stop', ...usage(400, 1) }],
  ['answered', { output: `${'word '.repeat(900)}\n${RIGHT}` }],
  ['error', { output: '' }],
  ['error', { output: '', finishReason: 'stop', ...usage(400, 0) }],
])('under a cap of 1,024, this is %s: %j', (outcome, response) => {
  expect(judge(response).outcome).toBe(outcome);
});

test.each([
  ['overflow', usage(512, 20)],
  ['overflow', { tokenUsage: { total: 532 } }],
  ['cut off', usage(450, 100)],
  ['answered', usage(450, 40)],
  ['answered', usage(3, 40)],
])('in a window of 512, this is %s: %j', (outcome, counts) => {
  expect(judge({ output: RIGHT, ...counts }, { id: 'ollama:chat:m', config: { num_ctx: 512 } }).outcome).toBe(outcome);
});

describe('a model that never saw the row', () => {
  const puzzled = { output: 'How can I help?' };
  const http = (body) => ({ id: 'http://127.0.0.1/chat', config: { body } });

  test.each([
    [{ sent: 'Answer this: ' }, /config's prompt never uses \{\{prompt\}\}/],
    [http({ question: '{{question}}', prompt: 'fixed' }), /HTTP provider's request never uses \{\{prompt\}\}/],
  ])('is an error that names the cause: %j', (provider, problem) => {
    expect(judge(puzzled, provider)).toEqual({ outcome: 'error', problem: expect.stringMatching(problem) });
  });

  test.each([
    [puzzled, { sent: JSON.stringify([{ role: 'user', content: PROMPT }]) }],
    [puzzled, { sent: PROMPT.toUpperCase().slice(-200) }],
    [puzzled, http({ question: '{{ prompt | dump }}' })],
    [puzzled, http('file://body.json')],
    [{ output: RIGHT }, { sent: 'A provider that reads the vars ignores this.' }],
  ])('is not suspected here: %#', (response, provider) => {
    expect(judge(response, provider).outcome).toBe('answered');
  });
});

test.each(readdirSync(`${ROOT}/examples`).filter((name) => name.endsWith('.yaml')))(
  '%s has its providers as init would write them',
  (name) => {
    const { providers } = load(readFileSync(`${ROOT}/examples/${name}`, 'utf8'));
    expect(providers.map((provider) => fairProvider(entryOf(provider)).provider)).toEqual(providers);
  },
);

describe("a request that is over the account's tokens a minute", () => {
  const groq =
    'API error: 413 Payload Too Large\nRequest too large for model `m` on tokens per minute (TPM): Limit 6000, Requested 16400, please reduce your message size';
  test.each([{ max_tokens: 16_000 }, { max_tokens: -1 }])(
    'is an error that names the cap, if that is to blame: %j',
    (config) => {
      expect(judge({ error: groq }, { id: 'groq:llama', config })).toMatchObject({
        outcome: 'error',
        problem: expect.stringMatching(/more than the account allows in a minute. Lower max_tokens/),
      });
    },
  );

  test('is a limit of the account, and no throttle, if the prompt is', () => {
    const error =
      'API error: 429 Too Many Requests\nRequest too large for gpt-4o on tokens per min (TPM): Limit 200, Requested 450.';
    expect(judge({ error }, { config: { max_tokens: 20 } })).toMatchObject({
      outcome: 'overflow',
      problem: expect.stringContaining("over the account's limit"),
    });
  });
});
