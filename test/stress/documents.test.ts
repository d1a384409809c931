// Which var is chosen, which documents a test is given, and in what shape.
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { project } from '../support/project.js';
import { docOf, lockerTests, stressed } from '../support/stress.js';

let told;
beforeEach(() => {
  told = [];
  vi.spyOn(console, 'error').mockImplementation((line) => told.push(line));
});
afterEach(() => vi.restoreAllMocks());

const folder = project({ linked: false });
const prompt = (raw) => [{ label: 'p', raw }];
const provider = (id, config) => [{ id: () => id, config, callApi: async (output) => ({ output }) }];
const testWith = (vars, value = 'K0X') => ({ vars, assert: [{ type: 'contains', value }] });
const KEEP_LISTS = { options: { disableVarExpansion: true } };
const loadedRows = async (options, more) =>
  (await stressed({ loads: [200], positions: 'end', ...options }, more)).rows.filter(({ load }) => load !== '0');

describe('with no options', () => {
  const choose = (vars, raw, more) =>
    stressed({ var: undefined, loads: [100] }, { tests: [testWith(vars)], prompts: prompt(raw), ...more });
  const [question, long] = ['What is the code of locker 0?', docOf(0).repeat(4)];

  test.each([
    [
      { query: question, retrievedChunks: docOf(0), expected_context: long },
      '{{retrievedChunks}} {{query}}',
      'retrievedChunks',
    ],
    [{ q: question, brief: long, system_prompt: long }, '{{system_prompt}} {{brief}} {{q}}', 'brief'],
    [{ question, context: docOf(0), sources: docOf(1) }, '{{sources}} {{question}}', 'sources'],
    [{ question, hits: [{ body: docOf(0) }] }, '{{ hits | dump }} {{question}}', 'hits'],
  ])('%j in %j has its documents in %s', async (vars, raw, name) => {
    await choose(vars, raw);
    expect(told[0]).toMatch(`Chose documents, in the var "${name}", because`);
  });

  test('a chat is also given turns', async () => {
    const { rows } = await choose({ question, context: docOf(0) }, '[{"role":"user","content":"{{context}}"}]');
    expect(new Set(rows.map(({ axis }) => axis))).toEqual(new Set(['documents', 'turns']));
  });

  test.each([
    [
      { question, docs: docOf(0), passages: docOf(1) },
      '{{docs}} {{passages}}',
      'The vars docs and passages could each hold',
    ],
    [{ question: long }, '{{question}}', 'None of the vars (question) plainly holds documents'],
    [{ article: long }, 'Shorten this: {{article}}', 'add --var article'],
    [{ context: long }, 'Summarize: {{context}}', 'The task is on the whole of the var "context"'],
  ])('%j in %j is refused', async (vars, raw, words) => {
    await expect(choose(vars, raw)).rejects.toThrow(words);
  });

  test('an application that retrieves for itself is told what to sweep, and never to pad its query', async () => {
    const more = { tests: [testWith({ query: question })], prompts: prompt('{{query}}') };
    for (const name of [undefined, 'context', 'query']) {
      const refusal = (config) =>
        stressed({ var: name }, { ...more, providers: provider('my-app', config) }).catch(String);
      expect(await refusal({ search: { top_k: 4 } })).toContain('--sweep top_k=3,10,30');
      expect(await refusal({})).toMatch(/--sweep topK=3,10,30. Or have it read its documents from a var/);
      expect(await refusal({})).not.toContain('Did you mean');
    }
  });
});

describe('a test is not given', () => {
  const order = (at, question) =>
    testWith({ question, context: `Order A${at}00 was placed by a customer. Its status is S${at}.` }, `S${at}`);

  test.each([
    ['the same question', ['What is the order status?', 'What is the order status?']],
    ['another wording of it', ['What is the order status?', 'Tell me the status of my order']],
    ['no question', [undefined, undefined]],
  ])('the record of a test with %s', async (_name, questions) => {
    const rows = await loadedRows({}, { tests: questions.map((question, at) => order(at, question)) });
    expect(rows.map(({ sent }) => sent.match(/Its status/g).length)).toEqual([1, 1]);
  });

  test("another subject's form, unless its question names its own subject", async () => {
    const FORMS = [
      'Name: Ada Lane\nAge: 71\nDiagnosis: flu\nTakes: aspirin daily',
      'Name: Bo Holm\nAge: 34\nDiagnosis: gout\nTakes: nothing',
    ];
    const formsGiven = async (...questions) =>
      (
        await loadedRows({}, { tests: questions.map((question, at) => testWith({ question, context: FORMS[at] })) })
      ).map(({ sent }) => sent.match(/Name:/g).length);
    expect(await formsGiven('How often does the patient take aspirin?', 'What is the ailment?')).toEqual([1, 1]);
    expect(await formsGiven('What ails Ada Lane?', 'How old is Bo Holm?')).toEqual([2, 2]);
  });

  test('but it is if its question names its own record', async () => {
    const rows = await loadedRows({}, { tests: [0, 1].map((at) => order(at, `What is the status of A${at}00?`)) });
    expect(rows.map(({ sent }) => sent.match(/Its status/g).length)).toEqual([2, 2]);
  });

  test.each([
    { type: 'icontains', value: 'not in the documents' },
    { type: 'is-refusal' },
    { type: 'llm-rubric', value: 'Says that it does not know' },
    { type: 'javascript', value: '/not found/.test(output)' },
    { type: 'contains', value: 'Keine Angabe' },
  ])('anything but neutral text if it has %j', async (assertion) => {
    const unanswered = {
      vars: { question: 'Who holds the spare key?', context: 'The door is blue.' },
      assert: [assertion],
    };
    const more = { tests: [unanswered, ...lockerTests(3)], prompts: prompt('{{context}} Sonst sag: Keine Angabe') };
    const pool = folder.write(
      'lockers.json',
      Array.from({ length: 30 }, (_, at) => docOf(at)),
    );
    for (const options of [{}, { with: pool }])
      expect((await loadedRows(options, more))[0].sent).not.toMatch(/locker|\d/);
  });

  const FACT = 'A parcel can be sent back within 45 days of its arrival.';
  const REST = 'Use the label in the box. We pay the postage, and refund the card that was used.';
  test.each([
    ['under a heading', `# Returns\n\n${FACT}`],
    ['with other markup', `A parcel can be **sent back** within\n45 days of its arrival! Ask us more.`],
    ['from last year', `${FACT.replace('45', '30')} ${REST}`],
    [
      'among other words',
      `Welcome to the shop, where all kinds of things are sold to all kinds of people. ${FACT} Goodbye to you all.`,
    ],
  ])('its own article %s, though its assertion is code', async (_name, copy) => {
    const others = Array.from({ length: 8 }, (_, at) => `Shelf ${at} holds a parcel of tea, which we sell by weight.`);
    const tests = [
      {
        vars: { question: 'When can a parcel be sent back?', context: `${FACT} ${REST}` },
        assert: [{ type: 'javascript', value: 'true' }],
      },
    ];
    const pool = folder.write('kb.json', [copy, ...others]);
    const [{ sent }] = await loadedRows({ with: pool, loads: '8docs' }, { tests });
    expect(sent.split('\n\n').sort()).toEqual([tests[0].vars.context, ...others].sort());
  });
});

test.each([
  ['{{context[0]}}', [docOf(0)], /reads context by place.*prompt/],
  ['{{ context | first }}', [docOf(0)], /reads context by place/],
  [
    '{% for doc in context %}{% if loop.first %}{{doc}}{% endif %}{% endfor %}',
    [docOf(0)],
    /would displace its own: test "Odd"/,
  ],
  ['{{ (context | load).code }}', '{"code": "K0X"}', /is data to be parsed.*test "Odd"/],
  ['{% if open %}{{context}}{% endif %}', docOf(0), /does not show its context/],
  ['{{#each context}}{{this}}{{/each}} {{context}}', [docOf(0)], /does not show its context/],
  ['{% for doc in context %}- {{doc}}{% endfor %}', docOf(0), /set disableVarExpansion/],
  ['Translate: {{context}}', docOf(0), /task is on the whole of its context/],
  ['{% for doc in context %}[{{loop.index}}] {{doc}}{% endfor %}', [docOf(0)], /expects a document's number/],
])('%j with %j is left out, by name', async (raw, context, why) => {
  const tests = [{ description: 'Odd', ...testWith({ context }, '[1]') }];
  await expect(stressed({}, { tests, prompts: prompt(raw), defaultTest: KEEP_LISTS })).rejects.toThrow(why);
});

describe('added records', () => {
  const record = (at) => ({
    id: 'doc-01',
    title: `Locker ${at}`,
    pageContent: docOf(at),
    metadata: {
      uuid: '0a1b2c3d-0a1b-4c3d-8e9f-0a1b2c3d4e5f',
      url: 'https://help.test/kb/lockers.html',
      lang: 'en',
      date: '2024-05-01',
      keeper: 'Ada Lane',
      score: 0.5,
    },
  });
  const tests = [0, 1].map((at) =>
    testWith({ question: `What is the code of locker ${at}?`, context: [record(at)] }, `K${at}X`),
  );
  const more = { tests, prompts: prompt('{{ context | dump }}') };

  test("have the test's own fields, and ids of their own in the same form", async () => {
    const [{ given, vars }] = await loadedRows({ loads: '12docs' }, more);
    const added = given.context.slice(0, -1);
    expect([added.length, given.context.at(-1), vars.context]).toEqual([12, record(0), [record(0)]]);
    for (const each of added)
      expect(each).toEqual({
        id: expect.stringMatching(/^doc-\d\d$/),
        title: expect.stringMatching(/\w/),
        pageContent: expect.stringMatching(/\w \w/),
        metadata: {
          ...record(0).metadata,
          uuid: expect.stringMatching(/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/),
          url: expect.stringMatching(/^https:..help.test.kb.[\w-]+.html$/),
          keeper: expect.any(String),
        },
      });
    for (const idOf of [({ id }) => id, ({ metadata }) => metadata.uuid, ({ metadata }) => metadata.url])
      expect(new Set(given.context.map(idOf)).size).toBe(13);
    expect(added.filter(({ title }) => title.startsWith('Locker'))).toMatchObject([{ pageContent: docOf(1) }]);
  });

  test('never repeat a field that an assertion looks for', async () => {
    const cites = [{ ...tests[0], assert: [{ type: 'contains-all', value: ['doc-0', 'Ada Lane', '2024'] }] }];
    const [{ given }] = await loadedRows({ loads: '12docs' }, { ...more, tests: cites });
    expect(JSON.stringify(given.context.slice(0, -1))).not.toMatch(/doc-0|Ada Lane|2024/);
  });

  test('stay JSON in a var that is JSON', async () => {
    const context = `file://${folder.write('hits.json', JSON.stringify({ took: 3, results: [record(0)] }, null, 2))}`;
    const text = folder.read('hits.json');
    await stressed(
      { loads: '3docs' },
      { tests: [testWith({ ...tests[0].vars, context })], prompts: prompt('{{ (context | load).results | dump }}') },
    ).catch(String);
    expect(told.join()).not.toContain('Left out');
    const [{ given }] = await loadedRows(
      { loads: '3docs' },
      { tests: [testWith({ ...tests[0].vars, context: text })] },
    );
    expect(JSON.parse(given.context)).toMatchObject({ took: 3, results: [{}, {}, {}, record(0)] });
    expect(given.context).toMatch(/^\{\n {2}"took"/);
  });
});

test("loads in documents add that many, each about as long as the test's own", async () => {
  const context = `${docOf(0)} ${'The porter then went home to rest. '.repeat(40)}`.trim();
  const tests = [testWith({ question: 'What is the code of locker 0?', context: [context] })];
  const rows = await loadedRows({ loads: '1doc,20docs' }, { tests, defaultTest: KEEP_LISTS });
  expect(rows.map(({ load, unit, given }) => [load, unit, given.context.length - 1])).toEqual([
    ['1', 'added documents', 1],
    ['20', 'added documents', 20],
  ]);
  const usual = rows[1].given.context.join('').length / 21;
  expect(Math.abs(usual / context.length - 1)).toBeLessThan(0.15);
});

test('a test can name a pool of its own', async () => {
  const tests = lockerTests(30).map((each, at) =>
    at === 0 ? { ...each, metadata: { attention: { with: 'filler' } } } : each,
  );
  const [first, second] = await loadedRows({}, { tests });
  expect([first, second].map(({ sent }) => sent.match(/locker/g).length > 1)).toEqual([false, true]);
});

describe('documents that are written out in a text keep its form', () => {
  const loaded = async (context) =>
    (
      await loadedRows(
        { loads: '3docs' },
        { tests: [testWith({ question: 'What is the code of locker 0?', context })] },
      )
    )[0].given.context;

  test('JSON Lines', async () => {
    const own = [0, 5].map((id) => ({ id, text: docOf(id) }));
    const records = (await loaded(own.map((record) => JSON.stringify(record)).join('\n')))
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(records).toEqual([...Array(3).fill({ id: expect.any(Number), text: expect.any(String) }), ...own]);
  });

  test('tags, with one around them', async () => {
    const own = `<doc id='a1'>\n${docOf(0)}\n</doc>`;
    const [, added] = (await loaded(`<documents>\n${own}\n</documents>`)).match(
      new RegExp(`^<documents>\n(.*)${own}\n</documents>$`, 's'),
    );
    expect(added).toMatch(/^(<doc id="a[2-4]">\n[^<]+\n<\/doc>\n){3}$/);
  });

  test('a rule between them', async () => {
    expect((await loaded(`${docOf(0)}\n---\n${docOf(5)}`)).split('\n---\n')).toHaveLength(5);
  });
});

test('only records that the prompt shows are added', async () => {
  const recordsOf = (at) => [
    { tier: 'staff', text: `A PRIVATE remark on the year ${1990 + at}.` },
    { tier: 'all', text: docOf(at) },
  ];
  const tests = lockerTests(3).map((each, at) => ({ ...each, vars: { ...each.vars, context: recordsOf(at) } }));
  const prompts = prompt('{% for d in context %}{% if d.tier == "all" %}{{d.text}}{% endif %}{% endfor %}');
  const [{ given }] = await loadedRows({ loads: '5docs' }, { tests, prompts });
  expect(given.context.slice(0, 5).map(({ tier }) => tier)).toEqual(Array(5).fill('all'));
  expect(JSON.stringify(given.context.slice(0, 5))).toMatch(/^(?!.*PRIVATE).*locker/);
});

test.each([
  ['a filter redacts by it', { prompts: prompt('{{ context | replace(owner, "x") }}') }],
  ['a condition is set from it', { prompts: prompt('{% set ok = owner != "" %}{% if ok %}{{context}}{% endif %}') }],
  [
    'code redacts by it',
    { prompts: [{ label: 'p', raw: 'vars.context.replace(vars.owner)', function: ({ vars }) => vars.context }] },
  ],
  [
    "it is in the provider's address",
    { providers: provider('http', { url: 'http://{{owner}}.test', body: '{{prompt}}' }) },
  ],
  ['it is in a header', { providers: provider('http', { headers: { tenant: '{{owner}}' }, body: '{{prompt}}' }) }],
])('tests that differ in a var lend each other nothing if %s', async (_name, more) => {
  const tests = lockerTests(3).map((each, at) => ({ ...each, vars: { ...each.vars, owner: at < 2 ? 'Ada' : 'Bo' } }));
  const { rows } = await stressed({ loads: [100], positions: 'end' }, { tests, ...more });
  const added = rows
    .filter(({ load }) => load !== '0')
    .map(({ test: { attentionCase } }) =>
      attentionCase
        .match(/locker \d is/g)
        .sort()
        .join(),
    );
  expect(added).toEqual(['locker 0 is,locker 1 is', 'locker 0 is,locker 1 is', 'locker 2 is']);
});
