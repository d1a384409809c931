// Scripted agents for a shop, on every family of provider. Each is flawless, or has one planted weakness.
import { profilesIn } from './applications.js';
import { stressInLibrary } from './library.js';
import { project } from './project.js';
import { chatServices } from './strict-chats.js';

export const toolOf = (name, description, ...keys) => ({
  type: 'function',
  function: {
    name,
    description,
    parameters: { type: 'object', properties: Object.fromEntries(keys.map((key) => [key, { type: 'string' }])) },
  },
});

export const SHOP_TOOLS = [
  toolOf('get_order', 'Give the status of an order.', 'order_id'),
  toolOf('cancel_order', 'Cancel an order.', 'order_id'),
];

export const chatTest = (description, tool, id, ...turns) => ({
  description,
  vars: {
    note: 'PRIVATE note',
    messages: [
      { role: 'system', content: 'You help a shop.' },
      ...turns.map((turn, at) =>
        typeof turn === 'string' ? { role: at % 2 ? 'assistant' : 'user', content: turn } : turn,
      ),
    ],
  },
  assert: [`"${tool}"`, id].map((value) => ({ type: 'contains', value })),
});

export const SHOP_TESTS = [
  chatTest('named', 'get_order', 'ORD-1042', 'Where is order ORD-1042?'),
  chatTest('earlier', 'cancel_order', 'ORD-2077', 'I placed order ORD-2077.', 'Thank you.', 'Cancel my order.'),
  chatTest(
    'corrected',
    'get_order',
    'ORD-3305',
    ...['I placed order ORD-3350.', 'Thank you.', 'Sorry, my order is ORD-3305.', 'Noted.', 'Where is my order?'],
  ),
];

const idsIn = (turns, pattern) => turns.flatMap(({ text }) => [...text.matchAll(pattern)].map(([, id]) => id));
const ORDER_ID = /(?:order (?:is )?|"order_id":")(ORD-\d+)/g;

function flawless(turns, tools) {
  const name = /cancel/i.test(turns.findLast(({ role }) => role === 'user').text) ? 'cancel_order' : 'get_order';
  const order_id = idsIn(turns, ORDER_ID).at(-1);
  return order_id && tools.some((tool) => tool.name === name) ? { name, args: { order_id } } : 'I cannot do that.';
}

const changed = (reply, change) => (typeof reply === 'string' ? reply : { ...reply, ...change(reply) });

export const AGENTS = {
  flawless,
  broken: (turns, tools) => (turns.length > 8 || tools.length > 8 ? 'Pardon?' : flawless(turns, tools)),
  firstTools: (turns, tools) => flawless(turns, tools.slice(0, 5)),
  lookAlike: (turns, tools) =>
    changed(flawless(turns, tools), ({ name }) => ({
      name: tools.findLast((tool) => tool.name === name || /^(?!(get|cancel)_order$).*order/.test(tool.name)).name,
    })),
  newestId: (turns, tools) =>
    changed(flawless(turns, tools), () => ({ args: { order_id: idsIn(turns, /(ORD-\d+)/g).at(-1) } })),
  /** It keeps the first thing that it was told, and of the rest only the last three. */
  forgetful(turns, tools) {
    const asked = turns.filter(({ role }) => role === 'user');
    return flawless([asked.find(({ text }) => text.includes('ORD-')) ?? asked[0], ...asked.slice(-3)], tools);
  },
};

/** Each sends the chat and the tools on to an OpenAI service. A deaf one sends the test's own instead. */
const SCRIPTS = {
  mjs: `export default class {
  #url;
  constructor({ config }) { this.config = config; this.#url = config.url; }
  id() { return 'app'; }
  async callApi(prompt, { vars }) {
    const { tools, ownTools } = this.config;
    const body = JSON.stringify(ownTools ? { messages: vars.messages, tools: ownTools } : { messages: JSON.parse(prompt), tools });
    const { choices, error } = await (await fetch(this.#url, { method: 'POST', body })).json();
    return error ? { error: error.message } : { output: choices[0].message.tool_calls ?? choices[0].message.content };
  }
}`,
  py: `import json, urllib.request
def call_api(prompt, options, context):
    config = options["config"]
    body = {"messages": json.loads(prompt), "tools": config["tools"]}
    if "ownTools" in config:
        body = {"messages": context["vars"]["messages"], "tools": config["ownTools"]}
    message = json.load(urllib.request.urlopen(config["url"], json.dumps(body).encode()))["choices"][0]["message"]
    return {"output": message.get("tool_calls") or message["content"]}
`,
};

function ownCode(label, url, folder) {
  const [family, agent] = label.split('-');
  const ownTools = agent === 'deaf' ? SHOP_TOOLS : undefined;
  if (family !== 'HTTP') {
    const kind = family === 'Python' ? 'py' : 'mjs';
    return {
      id: `file://${folder.write(`app.${kind}`, SCRIPTS[kind])}`,
      label,
      config: { url, ...(ownTools && { ownTools }) },
    };
  }
  const body = ownTools
    ? { messages: '{{messages | dump}}', tools: JSON.stringify(ownTools), unread: ['{{prompt}}', '{{tools}}'] }
    : { messages: '{{prompt}}', tools: '{{tools}}' };
  const transformResponse = 'json.choices[0].message.tool_calls ?? json.choices[0].message.content';
  return { id: 'http', label, config: { url, method: 'POST', body, transformResponse } };
}

export const MODEL_APIS = ['OpenAI', 'Responses', 'Anthropic', 'Gemini', 'Converse', 'Mistral', 'Ollama'];
export const OWN_CODE = ['JavaScript', 'Python', 'HTTP'];

/** A label is a family and an agent, as in "Gemini-flawless". `tools` go into each provider's config. */
export async function agentProject(labels, { tools = SHOP_TOOLS, agents = AGENTS, ...config } = {}) {
  const services = await chatServices((label, ...request) => (agents[label.split('-')[1]] ?? flawless)(...request));
  const folder = project({ env: { ...services.env, SECRET: 'PRIVATE key' } });
  const providers = labels.map((label) => {
    const entry = services.providerFor(label) ?? ownCode(label, `${services.url}/${label}/chat/completions`, folder);
    return { ...entry, config: { ...entry.config, ...(tools && { tools: structuredClone(tools) }) } };
  });
  const configure = (more) =>
    folder.write('promptfooconfig.yaml', {
      prompts: [{ label: 'chat', raw: '{{messages | dump}}' }],
      providers,
      tests: SHOP_TESTS,
      ...config,
      ...more,
    });
  configure();
  return {
    ...folder,
    providers,
    configure,
    callsTo: (label) => services.calls.filter((call) => call.label === label),
    async stress(options) {
      const run = await stressInLibrary(folder, { var: undefined, ...options });
      return { ...run, profiles: await profilesIn(folder) };
    },
  };
}
