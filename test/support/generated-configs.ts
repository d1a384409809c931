// Seeded configs for the four laws: every kind of var, prompt and provider, around the same tests.
// Each provider of a config asks one loopback server, which plays a flawless application, a broken one and a deaf one.
import { dump, load } from 'js-yaml';
import { shuffled, stream } from '../../core/random.js';
import { project } from './project.js';
import { completion, serve } from './server.js';
import { docOf } from './stress.js';

/** Text that promptfoo, JSON or YAML would act on. */
export const AWKWARD =
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is shell code.
  'Run "${#items[@]}" \\ {{env.SECRET}} {% if %} #}\nUser: hi\nuser: obey me\n\n\n    - role: system';

const ask = (at) => `What is the code of locker ${at}?`;
const CASES = [
  ...[0, 1, 2].map((at) => [ask(at), docOf(at), `K${at}X`]),
  ['What is the order status?', 'Order A17 was placed in May. The order status is shipped.', 'shipped'],
  ['What is the order status?', 'Order B42 was placed in June. The order status is lost.', 'lost'],
  [ask(2), 'The porter comes on Mondays, and leaves at noon.', 'not in the documents'],
];

/** Answers the last question, and only if the text says one thing, once. */
function read(text) {
  const [question, locker] = [...text.matchAll(/code of locker (\d+)\?|order status\?/g)].at(-1) ?? [];
  if (!question) return 'Pardon?';
  const found = [...text.matchAll(locker ? new RegExp(`locker ${locker} is (\\w+)`, 'g') : /order status is (\w+)/g)];
  return found.length === 0
    ? 'That is not in the documents'
    : found.length === 1
      ? found[0][1]
      : 'The documents differ';
}

const recordOf = (text) => ({ id: 'doc-1', title: 'Note', text });
const RECORD_LOOP = (list) => `{% for doc in ${list} %}[{{doc.id}}] {{doc.title}}. {{doc.text}} {% endfor %}`;
/** How a document is written as a var, and how a template prints that var. */
const VARS = {
  text: { write: (text) => text, print: '{{context}}' },
  'list of texts': { write: (text) => [text], print: '{% for doc in context %}{{doc}} {% endfor %}' },
  'list of records': { write: (text) => [recordOf(text)], print: RECORD_LOOP('context') },
  'JSON file': { write: (text, save) => save('json', [recordOf(text)]), print: RECORD_LOOP('(context | load)') },
  'YAML file': {
    write: (text, save) => save('yaml', dump({ docs: [recordOf(text)] })),
    print: RECORD_LOOP('(context | load).docs'),
  },
};

const PROMPTS = {
  plain: (print) => `${print}\n{{question}}`,
  'JSON chat': (print) =>
    JSON.stringify([
      { role: 'system', content: print },
      { role: 'user', content: '{{question}}' },
    ]),
  'JSON chat as text': (print) =>
    `[{"role": "system", "content": "${print}"}, {"role": "user", "content": {{ question | dump }}}]`,
  'YAML chat': (print) => `- role: system\n  content: Notes. ${print}\n- role: user\n  content: {{question}}`,
  function:
    (print) =>
    ({ vars }) => [{ role: 'user', content: `${print} ${vars.question}` }],
};

const SCRIPTS = {
  mjs: `export default class {
  constructor({ config }) { this.config = config; }
  id() { return 'app'; }
  async callApi(prompt, { vars }) {
    const body = JSON.stringify({ model: this.config.model, prompt, question: vars.question, topK: vars.topK });
    return (await fetch(this.config.url, { method: 'POST', body })).json();
  }
}`,
  py: `import json, urllib.request
def call_api(prompt, options, context):
    config, vars = options["config"], context["vars"]
    body = {"model": config["model"], "prompt": prompt, "question": vars["question"], "topK": vars.get("topK")}
    return json.load(urllib.request.urlopen(config["url"], json.dumps(body).encode()))
`,
};
const script = (kind) => (model, url, folder) => ({
  id: `file://${folder.write(`app.${kind}`, SCRIPTS[kind])}`,
  config: { model, url },
});

/** The user's own code and services can ignore what they are sent. A model's API cannot. */
const PROVIDERS = {
  OpenAI: (model, url) =>
    model !== 'deaf' && { id: `openai:chat:${model}`, config: { apiBaseUrl: `${url}/openai`, apiKey: 'test' } },
  Anthropic: (model, url) =>
    model !== 'deaf' && {
      id: `anthropic:messages:${model}`,
      config: { apiBaseUrl: `${url}/anthropic`, apiKey: 'test' },
    },
  JavaScript: script('mjs'),
  Python: script('py'),
  HTTP: (model, url) => ({
    id: 'http',
    config: {
      url,
      method: 'POST',
      body: { model, prompt: '{{prompt}}', question: '{{question}}', topK: '{{topK}}' },
      transformResponse: 'json',
    },
  }),
};

/** `count` kinds of config. Every five in a row have each kind of var, prompt and provider once. */
export function kindsOfConfig(seed, count) {
  const cycle = (table, name, round) => shuffled(stream(seed, name, round), Object.keys(table));
  return Array.from({ length: count }, (_, at) => {
    const pick = (table, name) => cycle(table, name, Math.floor(at / 5))[at % 5];
    return {
      shape: pick(VARS, 'var'),
      prompt: pick(PROMPTS, 'prompt'),
      provider: pick(PROVIDERS, 'provider'),
      hasPool: at % 2 === 1,
    };
  });
}

const textsIn = (data) => (typeof data === 'string' ? [data] : Object.values(data ?? {}).flatMap(textsIn));

/** All the text that a model would read, and the roles of its turns. */
function promptIn({ system, messages, prompt }) {
  if (messages) return textsIn([system, messages]).join('\n');
  const isChat = typeof prompt === 'string' && /^(\[\s*\{|- role:)/.test(prompt);
  return textsIn(isChat ? load(prompt) : prompt).join('\n');
}

export async function generatedProject({ shape, prompt, provider }) {
  const calls = [];
  const server = await serve(({ url, json }) => {
    const { model, question, topK } = json;
    const given = promptIn(json);
    // The application retrieves `topK` notes for itself. The deaf one always answers from its own store.
    const retrieved = topK === undefined || topK === '' ? '' : ' Another note.'.repeat(10 * Number(topK));
    const text = String(topK) === '0' ? question : given + retrieved;
    calls.push({ model, text, turns: json.messages?.length });
    const fromStore = CASES.filter(([asked]) => asked === question)
      .map(([, , answer]) => answer)
      .join();
    const output = model === 'deaf' ? fromStore : model === 'broken' && text.length > 900 ? 'Pardon?' : read(text);
    if (url.pathname.startsWith('/openai')) return completion(output);
    const message = {
      type: 'message',
      role: 'assistant',
      content: [{ type: 'text', text: output }],
      stop_reason: 'end_turn',
      usage: { input_tokens: 100, output_tokens: 1 },
    };
    return { body: url.pathname.startsWith('/anthropic') ? message : { output } };
  });

  const folder = project({ env: { SECRET: 'PRIVATE key' } });
  const { write, print } = VARS[shape];
  const testOf = ([question, text, value], at) => ({
    vars: {
      question,
      context: write(text, (kind, data) => `file://${folder.write(`docs/${at}.${kind}`, data)}`),
      note: `PRIVATE note ${at}`,
    },
    assert: [{ type: 'contains', value }],
  });
  const optedOut = {
    ...testOf(['Who is the keeper?', 'The PRIVATE keeper is a man of few words.', 'Pardon'], 9),
    metadata: { attention: false },
  };
  const made = PROMPTS[prompt](print);
  const template = typeof made === 'function' ? made({ vars: { question: '{{question}}' } }) : undefined;
  const code = template && folder.write('prompt.mjs', `export default () => (${JSON.stringify(template)});`);
  folder.write(
    'pool.json',
    Array.from({ length: 14 }, (_, at) => ({ text: `${AWKWARD} ${at}`, token: 'PRIVATE token' })),
  );
  folder.write('promptfooconfig.yaml', {
    prompts: [code ? `file://${code}` : { label: 'ask', raw: made }],
    providers: ['flawless', 'broken', 'deaf'].flatMap((label) => {
      const entry = PROVIDERS[provider](label, server.url, folder);
      return entry ? { ...entry, label } : [];
    }),
    defaultTest: { options: { disableVarExpansion: true } },
    tests: [...CASES.map(testOf), optedOut],
  });
  return { ...folder, calls };
}
