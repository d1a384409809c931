// Loopback stand-ins for each provider family's service, around a flawless model.
// A provider names its service's behaviour in its key, its address or its seed.
import { play } from '../../providers/baseline/play.js';
import { certificate, serve } from './server.js';

export const WINDOW = 768;

const tokensIn = (text) => Math.ceil(text.length / 2.5);
const textOf = (content) => (Array.isArray(content) ? content.map((part) => part.text).join('') : content);
const said = (message) => ({ error: { message } });

const chat = {
  prompt: ({ messages }) => textOf(messages.at(-1).content),
  cap: (body) => body.max_completion_tokens ?? body.max_tokens,
  reply: ({ text, cut, blocked, input, output }) => ({
    choices: [
      {
        message: { role: 'assistant', content: text },
        finish_reason: blocked ? 'content_filter' : cut ? 'length' : 'stop',
      },
    ],
    usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
  }),
  tooLong: () => ({
    error: { message: `This model's maximum context length is ${WINDOW} tokens.`, code: 'context_length_exceeded' },
  }),
};

const claude = {
  prompt: chat.prompt,
  cap: (body) => body.max_tokens,
  reply: ({ text, cut, blocked, input, output, cached }) => ({
    type: 'message',
    role: 'assistant',
    content: text ? [{ type: 'text', text }] : [],
    stop_reason: blocked ? 'refusal' : cut ? 'max_tokens' : 'end_turn',
    usage: { input_tokens: input - cached, cache_read_input_tokens: cached, output_tokens: output },
  }),
  tooLong: (tokens) => said(`prompt is too long: ${tokens} tokens > ${WINDOW} maximum`),
};

const BEDROCK = {
  tooLong: () => ({ __type: 'ValidationException', message: 'Input is too long for requested model.' }),
  throttled: { __type: 'ThrottlingException', message: 'Too many tokens, please wait before trying again.' },
};

const PROTOCOLS = [
  [/chat\/completions/, chat],
  [
    /\/responses/,
    {
      prompt: ({ input }) => (typeof input === 'string' ? input : textOf(input.at(-1).content)),
      cap: (body) => body.max_output_tokens,
      reply: ({ text, cut, blocked, input, output }) => ({
        status: cut ? 'incomplete' : 'completed',
        incomplete_details: cut ? { reason: 'max_output_tokens' } : null,
        output: [
          text || blocked
            ? {
                type: 'message',
                role: 'assistant',
                content: [blocked ? { type: 'refusal', refusal: 'No.' } : { type: 'output_text', text }],
              }
            : { type: 'reasoning', summary: [] },
        ],
        usage: { input_tokens: input, output_tokens: output, total_tokens: input + output },
      }),
      tooLong: () => said('Your input exceeds the context window of this model.'),
    },
  ],
  [/\/messages/, claude],
  [
    /generateContent/,
    {
      prompt: ({ contents }) => textOf(contents.at(-1).parts),
      cap: (body) => body.generationConfig.maxOutputTokens,
      reply: ({ text, cut, blocked, input, output }) => ({
        candidates: [
          {
            content: { role: 'model', ...(text && { parts: [{ text }] }) },
            finishReason: blocked ? 'SAFETY' : cut ? 'MAX_TOKENS' : 'STOP',
          },
        ],
        usageMetadata: {
          promptTokenCount: input,
          [text ? 'candidatesTokenCount' : 'thoughtsTokenCount']: output,
          totalTokenCount: input + output,
        },
      }),
      tooLong: (tokens) => said(`The input token count (${tokens}) exceeds the maximum number of tokens allowed.`),
    },
  ],
  [
    /\/converse/,
    {
      ...BEDROCK,
      prompt: chat.prompt,
      cap: (body) => body.inferenceConfig?.maxTokens,
      reply: ({ text, cut, blocked, input, output, cached }) => ({
        output: { message: { role: 'assistant', content: [{ text }] } },
        stopReason: blocked ? 'content_filtered' : cut ? 'max_tokens' : 'end_turn',
        usage: {
          inputTokens: input - cached,
          cacheReadInputTokens: cached,
          outputTokens: output,
          totalTokens: input + output,
        },
      }),
    },
  ],
  [/claude.*\/invoke/, { ...claude, ...BEDROCK }],
  [
    /llama.*\/invoke/,
    {
      ...BEDROCK,
      prompt: (body) => body.prompt.replace(/^.*<\|end_header_id\|>\s*(?=\S.*<\|eot_id\|>)|<\|eot_id\|>.*$/gs, ''),
      cap: (body) => body.max_gen_len,
      reply: ({ text, input, output }) => ({
        generation: text,
        prompt_token_count: input,
        generation_token_count: output,
      }),
    },
  ],
  [
    /nova.*\/invoke/,
    {
      ...BEDROCK,
      prompt: chat.prompt,
      cap: (body) => body.inferenceConfig.maxTokens ?? body.inferenceConfig.max_new_tokens,
      reply: ({ text, input, output }) => ({
        output: { message: { role: 'assistant', content: [{ text }] } },
        usage: { inputTokens: input, outputTokens: output, totalTokens: input + output },
      }),
    },
  ],
  [
    /\/api\/chat/,
    {
      prompt: chat.prompt,
      cap: (body) => body.options.num_predict,
      reply: ({ text, cut, input, output, cached }) => ({
        message: { role: 'assistant', content: text },
        done: true,
        done_reason: cut ? 'length' : 'stop',
        prompt_eval_count: input - cached,
        eval_count: output,
      }),
      tooLong: () => ({ error: 'the input length exceeds the context length' }),
    },
  ],
  [
    /\/completion$/,
    {
      prompt: (body) => body.prompt,
      cap: (body) => body.n_predict,
      reply: ({ text }) => ({ content: text }),
      tooLong: () => said('the request exceeds the available context size, try increasing it'),
    },
  ],
];

/** A flawless reply, after working that grows with the prompt. */
function fullReply(prompt) {
  const working = 'Next I add (1.25, -3.5, 2.75) to the last point.\n'.repeat(Math.min(200, prompt.length / 400));
  return working + (play(prompt, { kind: 'solver' }) ?? 'I see only part of a text.');
}

function answer(protocol, body, behaviour, turn) {
  const headers = { 'retry-after': '0', 'x-should-retry': 'false' };
  const throttled = protocol.throttled ?? said('Rate limit reached on tokens: Limit 500, Requested 413.');
  if (behaviour === 'throttle' && turn % 4 === 2) return { status: 429, headers, body: throttled };
  if (behaviour === 'outage' && turn > 5) return { status: 503, headers, body: said('Service unavailable, id 413') };

  const whole = protocol.prompt(body);
  if (behaviour === 'window' && tokensIn(whole) > WINDOW)
    return { status: 400, body: protocol.tooLong(tokensIn(whole)) };
  const prompt = behaviour === 'shortens' ? whole.slice(-2.5 * WINDOW) : whole;
  const [input, cap] = [tokensIn(prompt), protocol.cap(body)];
  // A cache holds some blocks of the prompt, all but its last tokens, or nothing.
  const cached = behaviour === 'caches' ? [0, input - 3, 256 * Math.floor(input / 256), 200][turn % 4] : 0;
  if (behaviour === 'blocks') return { body: protocol.reply({ text: '', blocked: true, input, output: 1, cached }) };
  if (behaviour === 'thinks') return { body: protocol.reply({ text: '', cut: true, input, output: cap, cached }) };
  const text = fullReply(prompt).slice(0, 2.5 * (cap ?? 1e6));
  return { body: protocol.reply({ text, cut: tokensIn(text) === cap, input, output: tokensIn(text), cached }) };
}

const ADDRESSED = {
  openai: (url, key) => ({ apiBaseUrl: `${url}/${key}`, apiKey: 'test' }),
  bedrock: (url, key) => ({ endpoint: `${url}/${key}`, accessKeyId: 'test', secretAccessKey: 'test' }),
  vertex: (url, key) => ({ apiHost: `${url.slice('https://'.length)}/${key}`, apiKey: 'test' }),
};

/** Starts the services. `provider(id, behaviour)` gives a config entry, and `caps` has what each one sent. */
export async function services() {
  const [callers, turns, caps] = [[], new Map(), new Map()];
  const handle = ({ url, json }) => {
    const { label, behaviour } = callers[json.seed ?? json.options?.seed ?? url.pathname.split('/')[1]];
    const [, protocol] = PROTOCOLS.find(([path]) => path.test(url.pathname));
    turns.set(label, (turns.get(label) ?? 0) + 1);
    caps.set(label, new Set(caps.get(label)).add(protocol.cap(json)));
    return answer(protocol, json, behaviour, turns.get(label));
  };
  const tls = await certificate();
  const [plain, secure] = [await serve(handle), await serve(handle, tls)];

  const provider = (id, behaviour, config = {}) => {
    const label = `${id} ${behaviour}${Object.keys(config).length > 0 ? ` ${JSON.stringify(config)}` : ''}`;
    const [key, [family]] = [callers.push({ label, behaviour }) - 1, id.split(':')];
    const address = /llama/.test(family)
      ? { seed: key }
      : (ADDRESSED[family] ?? ADDRESSED.openai)(family === 'vertex' ? secure.url : plain.url, key);
    return { id, label, config: { ...address, maxRetries: 0, ...config } };
  };
  const env = {
    OLLAMA_BASE_URL: plain.url,
    LLAMA_BASE_URL: plain.url,
    AWS_BEDROCK_MAX_RETRIES: '1',
    AWS_EC2_METADATA_DISABLED: 'true',
    PROMPTFOO_DISABLE_ADAPTIVE_SCHEDULER: 'true',
  };
  return { provider, env, caps, certificate: tls.cert, requests: () => [...plain.requests, ...secure.requests] };
}
