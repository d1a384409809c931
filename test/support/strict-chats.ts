// Loopback chat services for each family, which refuse the requests that the real ones refuse.
// They read a request by themselves, and share no code with the package's own readers.
import { completion, serve } from './server.js';

const textOf = (content) =>
  [content]
    .flat()
    .map((block) => block?.text ?? (typeof block === 'string' ? block : ''))
    .join('');
const said = (role, content) => ({ role: role === 'model' ? 'assistant' : role, text: textOf(content) });
const called = (id, name, args) => ({ role: 'call', text: '', id, name, args });
const gave = (id, content) => ({ role: 'result', text: textOf(content), id });
const withSystem = (system, turns) => [...(system ? [said('system', system)] : []), ...turns];
const declared = ({ name, description }, schema) => ({ name, description, schema });

/** A message of blocks is its calls and results, or else its words. */
const fromBlocks = (role, blocks, read) => {
  const parts = [blocks].flat().flatMap((block) => read(block) || []);
  return parts.length > 0 ? parts : said(role, blocks);
};

const openaiTools = ({ tools }) => tools?.map((tool) => declared(tool.function, tool.function.parameters));
const openaiTurns = (messages, argumentsOf) =>
  messages.flatMap(({ role, content, tool_calls, tool_call_id }) =>
    role === 'tool'
      ? gave(tool_call_id, content)
      : (tool_calls?.map(({ id, function: call }) => called(id, call.name, argumentsOf(call.arguments))) ??
        said(role, content)),
  );

const usage = { input_tokens: 100, output_tokens: 1 };
/** How to find a request's turns and tools, and how to word a reply, which is a text or a call. A reader may throw. */
const PROTOCOLS = [
  {
    path: /chat\/completions/,
    turns: ({ messages }) => openaiTurns(messages, JSON.parse),
    tools: openaiTools,
    reply: ({ text, name, args }) =>
      completion(
        text ?? null,
        name && {
          finish: 'tool_calls',
          message: { tool_calls: [{ id: 'c', type: 'function', function: { name, arguments: JSON.stringify(args) } }] },
        },
      ).body,
  },
  {
    path: /\/responses/,
    turns: ({ input }) =>
      (Array.isArray(input) ? input : [{ role: 'user', content: input }]).map((item) => {
        if (item.type === 'function_call') return called(item.call_id, item.name, JSON.parse(item.arguments));
        return item.type === 'function_call_output' ? gave(item.call_id, item.output) : said(item.role, item.content);
      }),
    tools: ({ tools }) =>
      tools?.filter(({ type }) => type === 'function').map((tool) => declared(tool, tool.parameters)),
    reply: ({ text, name, args }) => ({
      status: 'completed',
      output: [
        name
          ? { type: 'function_call', call_id: 'c', name, arguments: JSON.stringify(args) }
          : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] },
      ],
      usage,
    }),
  },
  {
    path: /\/messages/,
    turns: ({ messages, system }) =>
      withSystem(
        system,
        messages.flatMap(({ role, content }) =>
          fromBlocks(role, content, ({ type, id, name, input, tool_use_id, content: result }) =>
            type === 'tool_use' ? called(id, name, input) : type === 'tool_result' && gave(tool_use_id, result),
          ),
        ),
      ),
    tools: ({ tools }) => tools?.map((tool) => declared(tool, tool.input_schema)),
    reply: ({ text, name, args }) => ({
      type: 'message',
      role: 'assistant',
      content: [name ? { type: 'tool_use', id: 'c', name, input: args } : { type: 'text', text }],
      stop_reason: name ? 'tool_use' : 'end_turn',
      usage,
    }),
  },
  {
    path: /generateContent/,
    turns: ({ contents, system_instruction, systemInstruction }) =>
      withSystem(
        (system_instruction ?? systemInstruction)?.parts,
        contents.flatMap(({ role = 'user', parts }) =>
          fromBlocks(role, parts, ({ functionCall: call, functionResponse: result, thoughtSignature }) => {
            if (call && !thoughtSignature) throw new Error('Function call is missing a thought_signature');
            if (result && typeof result.response !== 'object') throw new Error('A response must be a Struct');
            return call
              ? called(call.name, call.name, call.args)
              : result && gave(result.name, JSON.stringify(result.response));
          }),
        ),
      ),
    tools({ tools }) {
      if (tools?.length > 1) throw new Error('At most one tool can be specified');
      if (JSON.stringify(tools ?? []).includes('$schema')) throw new Error('Unknown name "$schema"');
      return tools?.[0]?.functionDeclarations.map((tool) => declared(tool, tool.parameters));
    },
    reply: ({ text, name, args }) => ({
      candidates: [
        {
          content: { role: 'model', parts: [name ? { functionCall: { name, args } } : { text }] },
          finishReason: 'STOP',
        },
      ],
    }),
  },
  {
    path: /\/converse/,
    turns: ({ messages, system }) =>
      withSystem(
        system,
        messages.flatMap(({ role, content }) =>
          fromBlocks(role, content, ({ toolUse: call, toolResult: result }) =>
            call ? called(call.toolUseId, call.name, call.input) : result && gave(result.toolUseId, result.content),
          ),
        ),
      ),
    tools: ({ toolConfig }) => toolConfig?.tools.map(({ toolSpec }) => declared(toolSpec, toolSpec.inputSchema.json)),
    reply: ({ text, name, args }) => ({
      output: {
        message: { role: 'assistant', content: [name ? { toolUse: { toolUseId: 'c', name, input: args } } : { text }] },
      },
      stopReason: name ? 'tool_use' : 'end_turn',
      usage: { inputTokens: 100, outputTokens: 1, totalTokens: 101 },
    }),
  },
  {
    path: /\/api\/chat/,
    turns: ({ messages }) =>
      openaiTurns(messages, (args) => {
        if (typeof args === 'string') throw new Error('cannot unmarshal string into ToolCallFunctionArguments');
        return args;
      }),
    tools: openaiTools,
    reply: ({ text = '', name, args }) => ({
      message: {
        role: 'assistant',
        content: text,
        ...(name && { tool_calls: [{ function: { name, arguments: args } }] }),
      },
      done: true,
    }),
  },
];

/** A letter for each turn: system, user, assistant, a call to a tool, and its result. */
export const rolesIn = (turns) => turns.map(({ role }) => role?.[0] ?? '?').join('');

const MOST_TOOLS = 128;

function requireValid(family, turns, tools = []) {
  const roles = rolesIn(turns);
  const ids = turns.filter(({ role }) => role === 'call').map(({ id }) => id);
  const faults = {
    [`Roles must alternate, and end with the user: ${roles}`]: !/^s?a?u((cr)*au)*(cr)*$/.test(roles),
    'A message is empty': turns.some(({ role, text }) => text === '' && role !== 'call'),
    'A result has no call': turns.some(({ role, id }, at) => role === 'result' && turns[at - 1].id !== id),
    'Two calls have one id': !/Gemini|Ollama/.test(family) && new Set(ids).size < ids.length,
    'A call id must be 9 letters or digits': family === 'Mistral' && ids.some((id) => !/^[a-z\d]{9}$/i.test(id)),
    'Tool blocks need a toolConfig': family === 'Converse' && ids.length > 0 && tools.length === 0,
    'A tool has no valid name or schema': tools.some(
      ({ name = '', schema }) => !/^[\w-]{1,64}$/.test(name) || !/^object$/i.test(schema?.type),
    ),
    'Tool names must be unique': new Set(tools.map(({ name }) => name)).size < tools.length,
    [`Invalid 'tools': array too long. Expected an array with maximum length ${MOST_TOOLS}.`]:
      tools.length > MOST_TOOLS,
  };
  const fault = Object.keys(faults).find((message) => faults[message]);
  if (fault) throw new Error(fault);
}

const OWN_KEY = { apiKey: 'test', maxRetries: 0 };

/** `answer` is given a provider's label, the turns and the tools. It gives a text, or a call's `name` and `args`. */
export async function chatServices(answer) {
  const calls = [];
  const server = await serve(({ url, json }) => {
    const protocol = PROTOCOLS.find(({ path }) => path.test(url.pathname));
    const label = url.pathname.startsWith('/api/') ? json.model : url.pathname.split('/')[1];
    let request;
    try {
      request = { label, turns: protocol.turns(json), tools: protocol.tools(json) };
      calls.push(request);
      requireValid(label.split('-')[0], request.turns, request.tools);
    } catch ({ message }) {
      return { status: 400, body: { error: { message } } };
    }
    const reply = answer(label, request.turns, request.tools ?? []);
    return { body: protocol.reply(typeof reply === 'string' ? { text: reply } : reply) };
  });
  const at = (id, label) => ({ id, label, config: { apiBaseUrl: `${server.url}/${label}`, ...OWN_KEY } });
  const makers = {
    OpenAI: (label) => at('openai:chat:m', label),
    Responses: (label) => at('openai:responses:m', label),
    Anthropic: (label) => at('anthropic:messages:m', label),
    Gemini: (label) => at('google:gemini-2.5-flash', label),
    Mistral: (label) => at('mistral:mistral-small-latest', label),
    Converse: (label) => ({
      id: 'bedrock:converse:m',
      label,
      config: { endpoint: `${server.url}/${label}`, accessKeyId: 'test', secretAccessKey: 'test' },
    }),
    Ollama: (label) => ({ id: `ollama:chat:${label}`, label }),
  };
  return {
    calls,
    url: server.url,
    at,
    /** A label is a family's name, alone or before a hyphen. */
    providerFor: (label) => makers[label.split('-')[0]]?.(label),
    env: { OLLAMA_BASE_URL: server.url, AWS_EC2_METADATA_DISABLED: 'true' },
  };
}
