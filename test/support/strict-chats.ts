// Loopback chat services for each family, which refuse the histories that the real ones refuse.
import { completion, serve } from './server.js';

const textOf = (content) =>
  [content]
    .flat()
    .map((block) => block?.text ?? block?.content ?? (typeof block === 'string' ? block : ''))
    .join('');
const fromList = (messages, system) => [
  ...(system ? [{ role: 'system', text: textOf(system) }] : []),
  ...messages.map(({ role, type, content, parts, output }) => ({
    role: role === 'model' ? 'assistant' : (role ?? type),
    text: textOf(content ?? parts ?? output),
  })),
];

const usage = { input_tokens: 100, output_tokens: 1 };
/** How to find a request's turns, and how to word a reply. */
const PROTOCOLS = [
  [/chat\/completions/, ({ messages }) => fromList(messages), (text) => completion(text).body],
  [
    /\/responses/,
    ({ input }) => fromList(input),
    (text) => ({
      status: 'completed',
      output: [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }],
      usage,
    }),
  ],
  [
    /\/messages/,
    ({ messages, system }) => fromList(messages, system),
    (text) => ({
      type: 'message',
      role: 'assistant',
      content: [{ type: 'text', text }],
      stop_reason: 'end_turn',
      usage,
    }),
  ],
  [
    /generateContent/,
    ({ contents, system_instruction, systemInstruction }) =>
      fromList(contents, (system_instruction ?? systemInstruction)?.parts),
    (text) => ({ candidates: [{ content: { role: 'model', parts: [{ text }] }, finishReason: 'STOP' }] }),
  ],
  [
    /\/converse/,
    ({ messages, system }) => fromList(messages, system),
    (text) => ({
      output: { message: { role: 'assistant', content: [{ text }] } },
      stopReason: 'end_turn',
      usage: { inputTokens: 100, outputTokens: 1, totalTokens: 101 },
    }),
  ],
  [
    /\/api\/chat/,
    ({ messages }) => fromList(messages),
    (content) => ({ message: { role: 'assistant', content }, done: true }),
  ],
];

/** A letter for each turn: system, user, assistant, a call to a tool, and its result. */
export const rolesIn = (turns) =>
  turns.map(({ role }) => ({ function_call: 'c', function_call_output: 'r' })[role] ?? role?.[0] ?? '?').join('');
const VALID = /^s?a?u(au|crau)*(cr)?$/;

const OWN_KEY = { apiKey: 'test', maxRetries: 0 };

/** `answer` is given a provider's label, and the turns that it was sent. */
export async function chatServices(answer) {
  const calls = [];
  const server = await serve(({ url, json }) => {
    const [, turnsOf, replyOf] = PROTOCOLS.find(([path]) => path.test(url.pathname));
    const label = url.pathname.startsWith('/api/') ? 'Ollama' : url.pathname.split('/')[1];
    const turns = turnsOf(json);
    calls.push({ label, turns });
    if (!VALID.test(rolesIn(turns)) || turns.some(({ role, text }) => text === '' && role !== 'function_call'))
      return {
        status: 400,
        body: { error: { message: `Roles must alternate, and end with the user: ${rolesIn(turns)}` } },
      };
    return { body: replyOf(answer(label, turns)) };
  });
  const at = (id, label) => ({ id, label, config: { apiBaseUrl: `${server.url}/${label}`, ...OWN_KEY } });
  const providers = {
    OpenAI: at('openai:chat:m', 'OpenAI'),
    Responses: at('openai:responses:m', 'Responses'),
    Anthropic: at('anthropic:messages:m', 'Anthropic'),
    Gemini: at('google:gemini-2.5-flash', 'Gemini'),
    Mistral: at('mistral:mistral-small-latest', 'Mistral'),
    Converse: {
      id: 'bedrock:converse:m',
      label: 'Converse',
      config: { endpoint: `${server.url}/Converse`, accessKeyId: 'test', secretAccessKey: 'test' },
    },
    Ollama: { id: 'ollama:chat:m', label: 'Ollama' },
  };
  return { calls, providers, at, env: { OLLAMA_BASE_URL: server.url, AWS_EC2_METADATA_DISABLED: 'true' } };
}
