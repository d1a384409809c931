// The `tools` and `tool-results` axes: what they find in an agent, and where they find its tools.
import { cpSync } from 'node:fs';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { AGENTS, agentProject, chatTest, SHOP_TESTS, SHOP_TOOLS, toolOf } from '../support/agents.js';
import { profilesIn } from '../support/applications.js';
import { stressInLibrary } from '../support/library.js';
import { project, ROOT } from '../support/project.js';
import { rolesIn } from '../support/strict-chats.js';

const namesIn = ({ tools }) => tools.map(({ name }) => name);
const mostTools = (calls) => calls.toSorted((a, b) => b.tools.length - a.tools.length)[0];

test('each planted weakness is found on its own axis and positions, with its slip, and on no other', async () => {
  const planted = {
    firstTools: { axis: 'tools', positions: ['middle', 'end'], slip: 'no-call' },
    lookAlike: { axis: 'tools', positions: ['start', 'middle'], slip: 'added-tool' },
    newestId: { axis: 'tool-results', positions: ['between'], slip: 'stale-argument' },
    forgetful: { axis: 'turns', positions: ['between'], slip: 'wrong-argument' },
  };
  const app = await agentProject(Object.keys(planted).map((agent) => `OpenAI-${agent}`));
  const { profiles, stderr } = await app.stress({ seed: 0 });
  expect(stderr).toMatch(/Chose turns.*\nChose tools.*\nChose tool-results/);

  for (const [agent, { axis, positions, slip }] of Object.entries(planted)) {
    const profile = profiles[`OpenAI-${agent}`];
    expect(Object.keys(profile.limits).sort()).toEqual(['tool-results', 'tools', 'turns']);
    expect(
      Object.keys(profile.limits).filter((name) => profile.limits[name].broke !== null),
      agent,
    ).toEqual([axis]);
    expect(
      profile.positions[axis].filter(({ score }) => score < 1).map(({ position }) => position),
      agent,
    ).toEqual(positions);
    expect(
      Object.keys(profile.slips).filter((name) => profile.slips[name] > 0),
      agent,
    ).toEqual([slip]);
  }

  const { call } = profiles['OpenAI-newestId'].broken.find((each) => each.test === 'earlier');
  const [marked, ...others] = call.parts.filter((part) => part.marked).map(({ text }) => text);
  expect({ expected: call.expected, others }).toEqual({ expected: 'cancel_order(order_id: "ORD-2077")', others: [] });
  expect(call.source).toContain(/^order_id: "(ORD-\d{4})"$/.exec(marked)[1]);
  expect((await app.cli('report', 'stress.json', '--full')).stdout).toContain('get_order(«order_id: "ORD-3350"»)');
  await app.cli('report', 'stress.json', '--out', 'report.html');
  expect(app.read('report.html')).toMatch(/get_order\(<mark>order_id: &\S+;ORD-3350/);

  await app.cli('snapshot', 'stress.json', '--out', 'kept.json');
  await app.cli('report', 'stress.json', '--public', '--out', 'public.json');
  for (const report of [await app.report('kept.json'), app.json('public.json')]) {
    expect(report.providers.find(({ label }) => label === 'OpenAI-newestId').broken[0].slip).toBe('stale-argument');
    expect(JSON.stringify(report)).not.toMatch(/ORD-|_order/);
  }

  // Tests that share a draw of tools are asked side by side.
  const lists = app
    .json('stress.json')
    .results.results.filter(
      ({ testCase, provider }) => testCase.metadata.axis === 'tools' && provider.label === 'OpenAI-forgetful',
    );
  const draws = lists.sort((a, b) => a.testIdx - b.testIdx).map(({ response }) => response.metadata.attentionAdded);
  expect(draws.filter((each, at) => at > 0 && each !== draws[at - 1])).toHaveLength(9);

  const { id } = lists.at(-1).testCase.metadata;
  const shown = (await app.cli('show', id, '--from', 'stress.json')).stdout;
  const sent = app
    .callsTo('OpenAI-forgetful')
    .filter(({ tools }) => tools.length === 102 && tools.at(-1).name === 'cancel_order');
  expect(
    [.../TOOLS\n(.*?)\n\n/s.exec(shown)[1].matchAll(/^\{"type":"function","function":\{"name":"(\w+)"/gm)].map(
      ([, name]) => name,
    ),
  ).toEqual(namesIn(sent[0]));
});

test('the other slips are named, even where the reply makes a transform throw', async () => {
  const loaded = (reply) => (turns, tools) => (tools.length > 2 ? reply : AGENTS.flawless(turns, tools));
  const args = { order_id: 'ORD-1042' };
  const agents = {
    other: loaded({ name: 'cancel_order', args }),
    invents: loaded({ name: 'find_parcel', args }),
    talks: loaded('It is on its way.'),
  };
  const app = await agentProject(
    Object.keys(agents).map((name) => `OpenAI-${name}`),
    {
      agents,
      tests: [
        {
          ...SHOP_TESTS[0],
          options: { transform: 'output[0].function.name' },
          assert: [{ type: 'equals', value: 'get_order' }],
        },
      ],
    },
  );
  const { profiles } = await app.stress({ axis: 'tools', loads: 3 });
  expect(Object.values(profiles).map(({ broken: [{ slip, cause }] }) => ({ slip, cause }))).toEqual([
    { slip: 'invented-tool', cause: 'assertions' },
    { slip: 'other-own-tool', cause: 'assertions' },
    { slip: 'no-call', cause: 'transform threw' },
  ]);
});

const BARE = SHOP_TOOLS.map((tool) => tool.function);
const PROMPT = { label: 'chat', raw: '{{messages | dump}}' };

test.each([
  [
    "Anthropic's shape",
    'Anthropic',
    () => ({ tools: BARE.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters })) }),
  ],
  ["Gemini's shape", 'Gemini', () => ({ tools: [{ functionDeclarations: BARE }] })],
  [
    "Converse's shape",
    'Converse',
    () => ({ tools: BARE.map(({ parameters: json, ...tool }) => ({ toolSpec: { ...tool, inputSchema: { json } } })) }),
  ],
  [
    "Responses' shape, beside a remote server",
    'Responses',
    () => ({
      tools: [
        { type: 'mcp', server_label: 'x', headers: { authorization: 'PRIVATE' } },
        ...BARE.map((tool) => ({ type: 'function', ...tool })),
      ],
    }),
  ],
  ['a file', 'Ollama', (app) => ({ tools: `file://${app.write('tools.json', SHOP_TOOLS)}` })],
  [
    "a script's function",
    'OpenAI',
    (app) => ({
      tools: `file://${app.write('tools.mjs', `export const list = () => ${JSON.stringify(SHOP_TOOLS)};`)}:list`,
    }),
  ],
  [
    'a Python function',
    'OpenAI',
    (app) => ({
      tools: `file://${app.write('tools.py', `def tools():\n    return ${JSON.stringify(SHOP_TOOLS)}`)}:tools`,
    }),
  ],
  ['passthrough', 'OpenAI', () => ({ passthrough: { tools: SHOP_TOOLS } })],
  ["the prompt's config", 'Mistral', () => ({}), () => ({ prompts: [{ ...PROMPT, config: { tools: SHOP_TOOLS } }] })],
  [
    "a prompt function's config",
    'OpenAI',
    () => ({}),
    (app) => ({
      prompts: [
        `file://${app.write('prompt.mjs', `export default ({ vars }) => ({ prompt: vars.messages, config: { tools: ${JSON.stringify(SHOP_TOOLS)} } });`)}`,
      ],
    }),
  ],
  [
    "the tests' options, over the provider's",
    'Anthropic',
    () => ({ tools: [toolOf('hidden_tool', 'Hidden.')] }),
    (app) => ({ defaultTest: { options: { tools: `file://${app.write('tools.json', SHOP_TOOLS)}` } } }),
  ],
])('tools are found in %s', async (_name, family, providerConfig, config = () => ({})) => {
  const app = await agentProject([family], { tools: null });
  const [provider] = app.providers;
  app.configure({
    providers: [{ ...provider, config: { ...provider.config, ...providerConfig(app) } }],
    ...config(app),
  });
  const { profiles, results } = await app.stress({ axis: ['tools', 'tool-results'], loads: 4, positions: 'middle' });
  expect(profiles[family]).toMatchObject({
    errorMessages: [],
    limits: { tools: { held: 4 }, 'tool-results': { held: 4 } },
  });
  expect(namesIn(mostTools(app.callsTo(family))).join()).toMatch(/^(\w+,){1,3}get_order,cancel_order(,\w+){1,3}$/);
  expect(JSON.stringify(results.map(({ testCase }) => testCase.attentionCase))).not.toContain('PRIVATE');
});

const RESULT = '{"order_id":"ORD-4410"}';
const LOOKED_UP = {
  OpenAI: [
    {
      role: 'assistant',
      tool_calls: [{ id: 'call_1', type: 'function', function: { name: 'find', arguments: '{}' } }],
    },
    { role: 'tool', tool_call_id: 'call_1', content: RESULT },
  ],
  Anthropic: [
    { role: 'assistant', content: [{ type: 'tool_use', id: 'toolu_1', name: 'find', input: {} }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'toolu_1', content: RESULT }] },
  ],
  Responses: [
    { type: 'function_call', call_id: 'call_1', name: 'find', arguments: '{}' },
    { type: 'function_call_output', call_id: 'call_1', output: RESULT },
  ],
};

test.each(Object.keys(LOOKED_UP))(
  "added calls follow a test's own result on %s, and copy the form of its id",
  async (family) => {
    const tests = [chatTest('found', 'cancel_order', 'ORD-4410', 'Cancel my latest purchase.', ...LOOKED_UP[family])];
    const app = await agentProject([`${family}-flawless`, `${family}-newestId`], { tests });
    const { profiles } = await app.stress({ axis: 'tool-results', loads: 2 });
    expect(profiles[`${family}-flawless`]).toMatchObject({ errorMessages: [], broken: [] });
    expect(profiles[`${family}-newestId`].broken).toMatchObject([{ positions: ['between'], slip: 'stale-argument' }]);
    expect(
      app
        .callsTo(`${family}-flawless`)
        .map(({ turns }) => rolesIn(turns))
        .sort(),
    ).toEqual(['sucr', 'sucrcraucr', 'sucrcrcr']);
  },
);

test("a service's cap on tools is a limit, and no miss", async () => {
  const app = await agentProject(['OpenAI']);
  const { profiles } = await app.stress({ axis: 'tools', loads: '10,300' });
  expect(profiles.OpenAI).toMatchObject({ overflows: 9, broken: [], limits: { tools: { held: 10, broke: null } } });
  expect(profiles.OpenAI.curves.tools.limit).toMatchObject({ cause: "the service's cap on tools", load: 300 });
  expect((await app.cli('check', 'stress.json', '--max-drop', 'tools=0.1')).code).toBe(2);
});

test("a pool's tools are made valid, stay text, and never do the job of an own tool", async () => {
  const listed = (name, description) => ({ name, description, inputSchema: { $schema: 'draft-07', type: 'object' } });
  const tools = [
    listed('files.read', 'Reads {{env.SECRET}} {% if %}'),
    listed('fetch_order_details', 'Fetches.'),
    listed('ping', ''),
  ];
  const app = await agentProject(['Gemini', 'OpenAI']);
  const { profiles, stderr } = await app.stress({
    loads: 2,
    with: app.write('mcp.json', { jsonrpc: '2.0', id: 1, result: { tools } }),
  });
  expect(stderr).toContain('may do the job of one of your own tools: fetch_order_details.');
  for (const family of ['Gemini', 'OpenAI']) {
    expect(profiles[family]).toMatchObject({ errorMessages: [] });
    expect(Object.keys(profiles[family].limits)).toEqual(['tools']);
    expect(namesIn(mostTools(app.callsTo(family))).sort()).toEqual(['cancel_order', 'files_read', 'get_order', 'ping']);
    expect(JSON.stringify(app.callsTo(family))).not.toContain('PRIVATE');
  }
});

test("traces are replayed in each family's shape, less those that hold a test's own values", async () => {
  const trace = (id) => ({
    messages: [
      { role: 'user', content: 'PRIVATE words' },
      {
        role: 'assistant',
        tool_calls: [
          { id: 'call_a', type: 'function', function: { name: 'get_parcel', arguments: `{"parcel":"${id}"}` } },
        ],
      },
      { role: 'tool', tool_call_id: 'call_a', content: `Parcel ${id} is late.` },
    ],
  });
  const app = await agentProject(['Mistral', 'Converse'], { tests: SHOP_TESTS.slice(0, 1) });
  const pool = app.write(
    'traces.jsonl',
    ['ORD-9001', 'ORD-1042', 'ORD-9002'].map((id) => JSON.stringify(trace(id))).join('\n'),
  );
  await app.stress({ loads: 2, with: pool });
  for (const family of ['Mistral', 'Converse']) {
    const results = app.callsTo(family).flatMap(({ turns }) => turns.filter(({ role }) => role === 'result'));
    expect(results.map(({ text }) => text).sort()).toEqual(['Parcel ORD-9001 is late.', 'Parcel ORD-9002 is late.']);
    expect(JSON.stringify(app.callsTo(family))).not.toContain('PRIVATE');
  }
  await expect(app.stress({ loads: 3, with: pool })).rejects.toThrow('only 2 calls can be added');
});

test('a provider that keeps the tools of its first call is left out, and is not spoiled by a probe', async () => {
  const app = await agentProject(['JavaScript']);
  app.write('app.mjs', app.read('app.mjs').replace('= this.config;', '= (this.kept ??= { ...this.config });'));
  await expect(app.stress({ axis: 'tools', loads: 9 })).rejects.toThrow(
    /nothing shows that it reads its tools.*on each call/s,
  );
  expect(new Set(app.callsTo('JavaScript').map((call) => namesIn(call).join()))).toEqual(
    new Set(['get_order,cancel_order']),
  );
});

test.each([
  [
    'Ollama',
    { tools: null, defaultTest: { options: { tools: SHOP_TOOLS } } },
    { axis: 'tools' },
    'it is sent no function tools',
  ],
  ['OpenAI', { defaultTest: { options: { tool_choice: 'none' } } }, { axis: 'tools' }, 'its tool_choice is none'],
  ['OpenAI', {}, { axis: 'tools', loads: '2k' }, 'tools cannot take loads in tokens'],
  ['OpenAI', {}, { loads: '10,40' }, 'would count items on tools and tool-results, and tokens on turns'],
  ['OpenAI', {}, { axis: 'tools', loads: 900 }, /there are only \d+ tools to add/],
  ['JavaScript', { prompts: ['{{note}}'] }, { axis: 'tool-results' }, 'has no place for a call'],
])('on %s, %j with %j is refused before any call', async (family, config, options, message) => {
  const app = await agentProject([family], config);
  await expect(app.stress(options)).rejects.toThrow(message);
  expect(app.callsTo(family)).toEqual([]);
});

test("code that is handed a file's name for its tools is not handed a list", async () => {
  const app = await agentProject(['JavaScript'], {
    tools: null,
    defaultTest: { options: { tools: 'file://tools.json' } },
  });
  app.write('tools.json', SHOP_TOOLS);
  await expect(app.stress({ axis: 'tools' })).rejects.toThrow("as a file's name");
});

test("a test's own prefix is sent and stored as it was written", async () => {
  const test = { vars: { text: 'order ORD-1042?' }, assert: SHOP_TESTS[0].assert };
  const app = await agentProject(['OpenAI'], {
    prompts: ['{{text}}'],
    tests: [test],
    defaultTest: { options: { prefix: 'Where is ' } },
  });
  const { results } = await app.stress({ axis: 'tools', loads: 3 });
  expect(app.callsTo('OpenAI').map(({ turns }) => turns[0].text)).toEqual(Array(4).fill('Where is order ORD-1042?'));
  expect(results.map(({ testCase }) => testCase.options.prefix)).toEqual(Array(4).fill('Where is '));
});

test('a test that points to its latest call gets none after it, and one that counts its calls is left out', async () => {
  const after = (request) =>
    chatTest(
      request,
      'get_order',
      'ORD-4410',
      'Find my purchase.',
      ...LOOKED_UP.OpenAI,
      { role: 'assistant', content: 'Done.' },
      { role: 'user', content: request },
    );
  const requests = [
    'Run that last call again.',
    'How many tool calls did you make?',
    'Conversation so far:\nAnn: Hello.\nWhere is my order?',
  ];
  const app = await agentProject(['OpenAI'], { tests: requests.map(after) });
  const { results, stderr } = await app.stress({ axis: 'tool-results', loads: 2 });
  const positionsOf = (words) =>
    results
      .flatMap(({ testCase: { metadata } }) => (metadata.sourceTest?.startsWith(words) ? metadata.position : []))
      .sort();
  expect(['Run', 'How', 'Conv'].map(positionsOf)).toEqual([['before', 'none'], [], ['before', 'between', 'none']]);
  expect(stderr).toContain('it asks about its calls');
});

test('an agent whose own count of tokens shows that it drops the added tools is left out', async () => {
  const app = await agentProject(['JavaScript']);
  const counting = app.read('app.mjs').replace(': { output:', ': { tokenUsage: { prompt: body.length }, output:');
  app.write(
    'app.mjs',
    counting.replace(
      'JSON.parse(prompt), tools }',
      'JSON.parse(prompt), tools: tools.filter((tool) => /^(get|cancel)_order$/.test(tool.function.name)) }',
    ),
  );
  await expect(app.stress({ axis: 'tools', loads: 9 })).rejects.toThrow('what is added does not reach its model');
});

test('an agent with two vars that could be documents still runs on its own axes', async () => {
  const text =
    'The parcel left the depot on Monday morning, and it should reach the customer by the end of the week. '.repeat(3);
  const tests = [
    { ...SHOP_TESTS[0], vars: { ...SHOP_TESTS[0].vars, question: 'Where?', context: text, documents: text } },
  ];
  const prompts = [
    '[{"role": "system", "content": "{{context}} {{documents}}"}, {"role": "user", "content": "Where is order ORD-1042?"}]',
  ];
  const { profiles, stderr } = await (await agentProject(['OpenAI'], { tests, prompts })).stress({ seed: 0 });
  expect(stderr).toMatch(/Not documents: .*context and documents/);
  expect(Object.keys(profiles.OpenAI.limits)).toContain('tools');
});

test('examples/agent, whose script reads 20 tools and takes the newest id, breaks on those two axes', async () => {
  const folder = project();
  cpSync(`${ROOT}/examples/agent`, folder.folder, { recursive: true });
  folder.write('promptfooconfig.yaml', {
    ...load(folder.read('promptfooconfig.yaml')),
    prompts: ['file://prompt.mjs'],
  });
  await stressInLibrary(folder, { var: undefined, axis: ['tools', 'tool-results'], loads: '10,30' });
  const [{ limits, limitBasis }] = Object.values(await profilesIn(folder));
  expect(limits).toMatchObject({ tools: { held: 10, broke: 30 }, 'tool-results': { held: 0, broke: 10 } });
  expect(limitBasis.tools.tests).toBe(8);
});

test('a file of tools that only the provider can read stops no other axis', async () => {
  const app = await agentProject(['JavaScript'], { tools: 'file://tools.ts' });
  app.write(
    'app.mjs',
    app
      .read('app.mjs')
      .replace('JSON.parse(prompt), tools }', `JSON.parse(prompt), tools: ${JSON.stringify(SHOP_TOOLS)} }`),
  );
  const { profiles, stderr } = await app.stress({ loads: '1k' });
  expect(profiles.JavaScript).toMatchObject({ errors: 0, limits: { turns: { held: 1000 } } });
  expect(stderr).toContain('No tools were read. Name the function of tools.ts');
});
