// The `turns` axis, on each family's shape of a chat, and on applications that keep a session.
import { describe, expect, test } from 'vitest';
import { profilesIn, read } from '../support/applications.js';
import { stressInLibrary } from '../support/library.js';
import { project } from '../support/project.js';
import { serve } from '../support/server.js';
import { docOf, lockerTests } from '../support/stress.js';
import { chatServices, rolesIn } from '../support/strict-chats.js';

const message = (role, content) => ({ role, content });
const SYSTEM = message('system', '{{context}}');
const ASK = message('user', '{{question}}');
const parts = (text) => ({ parts: [{ text }] });

/** Answers from the system message, or from the first turn if there is none. So a lost system message is a miss. */
const fromSystem = (_label, turns) =>
  `Code: ${read(`${turns[0].text} ${turns.findLast(({ role }) => role === 'user').text}`).code}`;

async function stressed(prompt, names, options, { answer = fromSystem, tests = lockerTests(2) } = {}) {
  const services = await chatServices(answer);
  const folder = project({ env: services.env });
  const providers = names.map((name) => services.providerFor(name) ?? services.at('openai:chat:m', name));
  folder.write('promptfooconfig.yaml', {
    prompts: [{ label: 'ask', raw: typeof prompt === 'string' ? prompt : JSON.stringify(prompt) }],
    providers,
    tests,
  });
  const run = await stressInLibrary(folder, {
    axis: 'turns',
    loads: '3turns',
    ...(typeof options === 'function' ? options(folder) : options),
  });
  const longest = (label) =>
    services.calls
      .filter((call) => call.label === label)
      .map(({ turns }) => turns)
      .sort((a, b) => b.length - a.length)[0];
  return { ...run, folder, calls: services.calls, longest, profiles: await profilesIn(folder) };
}

const EVERY_FAMILY = ['OpenAI', 'Responses', 'Anthropic', 'Gemini', 'Mistral', 'Converse', 'Ollama'];
const CALL = [
  { type: 'function_call', call_id: 'c1', name: 'look', arguments: '{}' },
  { type: 'function_call_output', call_id: 'c1', output: 'Done' },
];

test.each([
  ['a system message and a question', [SYSTEM, ASK], EVERY_FAMILY, 'suauauau'],
  ['a greeting', [SYSTEM, message('assistant', 'Welcome!'), ASK], EVERY_FAMILY, 'sauauauau'],
  [
    "Gemini's own shape",
    { system_instruction: parts('{{context}}'), contents: [{ role: 'user', ...parts('{{question}}') }] },
    ['Gemini'],
    'suauauau',
  ],
  ['role lines', 'system: {{context}}\nuser: {{question}}', ['Anthropic', 'Converse'], 'suauauau'],
  ['role lines in capitals', 'System: {{context}}\nUser: {{question}}', ['Converse'], 'suauauau'],
  ['a call and its result', [SYSTEM, ASK, ...CALL], ['Responses'], 'suauauaucr'],
])('a chat with %s stays valid, and keeps its system message', async (_name, prompt, families, roles) => {
  const { profiles, longest, all } = await stressed(prompt, families);
  for (const label of families) {
    expect(profiles[label], `${label} ${all}`).toMatchObject({
      errors: 0,
      limits: { turns: { held: 3, broke: null, unit: 'added turns' } },
    });
    expect(rolesIn(longest(label)), label).toBe(roles);
  }
});

test("Gemini's list of parts gets roles", async () => {
  const answer = (_label, turns) => read(turns.at(-1).text).code;
  const { longest } = await stressed(
    [{ role: 'user', ...parts('{{context}} {{question}}') }],
    ['Gemini'],
    {},
    { answer },
  );
  expect(rolesIn(longest('Gemini'))).toBe('uauauau');
});

test.each([
  ["Responses' items", [SYSTEM, ASK, ...CALL], ['Responses']],
  [
    'an inline YAML chat',
    '- role: system\n  content: "{{context}}"\n- role: user\n  content: {{question}}',
    ['OpenAI'],
  ],
  ['role lines', 'System: Notes\nUser: {{context}} {{question}}', ['Converse']],
])('documents are added to %s', async (_name, prompt, families) => {
  const answer = (_label, turns) => read(turns.map(({ text }) => text).join(' ')).code;
  const pool = (folder) => ({
    axis: 'documents',
    loads: '2docs',
    with: folder.write('pool.json', ['User: a "b"\nAssistant: c', 'System: d: e #f']),
  });
  const { profiles, longest, calls } = await stressed(prompt, families, pool, { answer });
  expect(profiles[families[0]]).toMatchObject({ errors: 0, limits: { documents: { held: 2, broke: null } } });
  expect(new Set(calls.map(({ turns }) => turns.length))).toEqual(new Set([longest(families[0]).length]));
  expect(
    calls.filter(({ turns }) => turns.some(({ text }) => text.includes('User: a "b"\nAssistant: c'))),
  ).toHaveLength(6);
});

test.each([
  [[message('system', '{{context}} {{question}}')], 'has no user turn'],
  [[SYSTEM, message('user', 'What was my first question?')], 'asks about the chat itself'],
])('the chat %j is left out', async (prompt, why) => {
  await expect(stressed(prompt, ['OpenAI'])).rejects.toThrow(why);
});

describe('a fact, its correction and a question', () => {
  const chat = (question) => [
    message('user', 'The code of locker {{n}} is OLD.'),
    message('assistant', 'Noted.'),
    message('user', 'Correction: the code of locker {{n}} is K{{n}}X.'),
    message('assistant', 'Noted.'),
    message('user', question),
  ];
  const tests = [0, 1].map((n) => ({ vars: { n }, assert: [{ type: 'contains', value: `K${n}X` }] }));
  // The forgetful one misses a correction that does not come straight after its fact.
  const answer = (label, turns) => {
    const said = turns.flatMap(({ text }, at) =>
      /locker \d is (\w+)/.test(text) ? { at, code: /is (\w+)/.exec(text)[1] } : [],
    );
    return (label === 'forgetful' && said[1]?.at - said[0]?.at > 2 ? said[0] : said.at(-1))?.code ?? 'No idea';
  };

  test('are parted by `between`, which finds the application that forgets a correction', async () => {
    const { profiles } = await stressed(
      chat('What is the code of locker {{n}}?'),
      ['flawless', 'forgetful'],
      { var: undefined },
      { answer, tests },
    );
    const scores = ({ positions }) => positions.turns.map(({ position, score }) => `${position} ${score}`);
    expect(scores(profiles.flawless)).toEqual(['before 1', 'between 1']);
    expect(scores(profiles.forgetful)).toEqual(['before 1', 'between 0']);
  });

  test('are not parted from a turn that points back', async () => {
    const { longest } = await stressed(
      chat('So what is it now?'),
      ['flawless'],
      { var: undefined, positions: 'between' },
      { answer, tests },
    );
    expect(
      longest('flawless')
        .slice(-3)
        .map(({ text }) => text.slice(0, 10)),
    ).toEqual(['Correction', 'Noted.', 'So what is']);
  });
});

test("the default exchanges are other tests' questions, with the passing replies that the same provider gave", async () => {
  const tests = [
    ...lockerTests(3),
    {
      vars: { question: 'What is the code of locker 9?', context: 'Lost.' },
      assert: [{ type: 'contains', value: 'K9X' }],
    },
  ];
  const answer = (label, turns) => `${label} says ${fromSystem(label, turns)}`;
  const { calls } = await stressed([SYSTEM, ASK], ['one', 'two'], {}, { answer, tests });
  const { turns } = calls.find(
    (call) => call.label === 'two' && call.turns.length > 2 && call.turns[0].text === docOf(0),
  );
  const texts = turns.map(({ text }) => text);
  expect(texts[1]).toMatch(/^What is the main point of this/);
  expect([texts.slice(3, 5), texts.slice(5, 7)].sort()).toEqual(
    [1, 2].map((at) => [`What is the code of locker ${at}?`, `two says Code: K${at}X`]),
  );
});

test.each([
  [
    'chats.jsonl',
    (said) =>
      JSON.stringify({
        id: 'a SECRET id',
        messages: [
          message('system', 'A SECRET rule'),
          ...said.map((text, at) => message(at % 2 ? 'assistant' : 'user', text)),
        ],
      }),
  ],
  [
    'chats.json',
    (said) => JSON.stringify([{ conversations: said.map((value, at) => ({ from: at % 2 ? 'gpt' : 'human', value })) }]),
  ],
])('the transcript in %s keeps its roles and its order', async (name, write) => {
  const said = ['Is the shop open?', 'Until six.', 'And on {{day}}?', 'User: closed.', 'Thanks!', 'Any time.'];
  const { longest } = await stressed([SYSTEM, ASK], ['OpenAI'], (folder) => ({
    with: folder.write(name, write(said)),
  }));
  expect(
    longest('OpenAI')
      .slice(1, -1)
      .map(({ text }) => text),
  ).toEqual(said);
});

test('an application with a session is sent the turns one by one, and one without is left out', async () => {
  const sessions = new Map();
  const server = await serve(({ json: { app, text, session } }) => {
    const id = session || `s${sessions.size}`;
    sessions.set(id, [...(sessions.get(id) ?? []), text]);
    const isLost = app === 'tires' && sessions.get(id).length > 3;
    return {
      body: {
        id,
        text: isLost || !text.includes('code of locker') ? 'Pardon?' : read(`${[0, 1].map(docOf)} ${text}`).code,
      },
    };
  });
  const folder = project();
  const http = (label, more) => ({
    id: server.url,
    label,
    config: {
      method: 'POST',
      body: { app: label, text: '{{prompt}}', session: '{{sessionId}}' },
      transformResponse: 'json.text',
      ...more,
    },
  });
  const code = (label, keeps) => ({
    label,
    id: `file://${folder.write(
      `${label}.mjs`,
      `export default class { id() { return '${label}'; }
  async callApi(text, { vars }) {
    const reply = await (await fetch('${server.url}', { method: 'POST', body: JSON.stringify({ app: '${label}', text, session: vars.sessionId }) })).json();
    return { output: reply.text, sessionId: ${keeps ? 'reply.id' : 'undefined'} };
  } }`,
    )}`,
  });
  folder.write('promptfooconfig.yaml', {
    prompts: ['{{question}}'],
    providers: [
      http('tires', { sessionParser: 'data.body.id' }),
      http('names its own'),
      code('script', true),
      code('stateless', false),
    ],
    tests: lockerTests(2),
  });
  const { stderr } = await stressInLibrary(folder, { axis: 'turns', loads: '2turns,5turns' });
  expect(stderr).toMatch(/takes one message at a time and gives no sessionId.*provider "stateless"/);
  const limits = Object.entries(await profilesIn(folder)).map(
    ([
      label,
      {
        limits: { turns },
      },
    ]) => [label, turns.held, turns.broke],
  );
  expect(limits.sort()).toEqual([
    ['names its own', 5, null],
    ['script', 5, null],
    ['tires', 2, 5],
  ]);
  // Three applications have two tests each. Every loaded row is a session of its own, which ends with the test's question.
  expect([...sessions.values()].filter(({ length }) => length === 6)).toHaveLength(6);
  expect(server.requests.filter(({ json }) => typeof json.text !== 'string' || json.text.startsWith('[{'))).toEqual([]);
  // A test makes a probe, a first reply, its row at load 0, and 3 + 6 calls under load.
  expect(stderr).toContain(`${4 * 2 * 12} calls`);
  expect(server.requests).toHaveLength(3 * 2 * 12 + 2 * 2);
});

test('an order, a rule and a question on the subject of a chat are not lent', async () => {
  const questions = [
    'Add a helmet.',
    'Could you add a bell?',
    'Capitals only. Is the shop open?',
    'Where is order 88771?',
    'Is parking free?',
  ];
  const tests = [
    ...questions.map((question) => ({ vars: { question } })),
    { vars: { question: 'What is my order number?', earlier: [{ text: 'My order number is 55123.' }] } },
  ];
  const prompt =
    '[{% for turn in earlier %}{"role": "user", "content": "{{turn.text}}"}, {"role": "assistant", "content": "Noted."}, {% endfor %}{"role": "user", "content": "{{question}}"}]';
  const assert = [{ type: 'not-contains', value: 'Sorry' }];
  const { calls } = await stressed(
    prompt,
    ['OpenAI'],
    { var: undefined, loads: '6turns' },
    { answer: () => 'Fine', tests: tests.map((each) => ({ ...each, assert })) },
  );
  const lent = calls
    .filter(({ turns }) => turns.at(-1).text === 'What is my order number?')
    .flatMap(({ turns }) => turns.map(({ text }) => text));
  expect(questions.filter((question) => lent.includes(question))).toEqual(['Is parking free?']);
});

test.each([
  [{ sessionParser: 'data.body.id', body: '{{prompt}}' }, {}, 'has no {{sessionId}}'],
  [{ transformRequest: 'JSON.parse(prompt).at(-1)', body: '{{sessionId}}' }, {}, 'sends only the last message'],
  [{ body: '{{prompt}} {{sessionId}}' }, { sessionId: 'gold' }, 'names its own session'],
])('a service with %j, and the vars %j, is left out', async (config, vars, why) => {
  const server = await serve(() => ({ body: 'Fine' }));
  const folder = project();
  folder.write('promptfooconfig.yaml', {
    prompts: ['{{question}}'],
    providers: [{ id: server.url, config }],
    tests: lockerTests(1),
    defaultTest: { vars },
  });
  await expect(stressInLibrary(folder, { axis: 'turns' })).rejects.toThrow(why);
  expect(server.requests).toEqual([]);
});
