import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { countTokens } from '../../core/tokens.js';
import { beforeAll } from '../../index.js';
import { inOrderOfAsking } from '../../stress/order.js';
import { docOf, lockerTests, stressed } from '../support/stress.js';

let told;
beforeEach(() => {
  told = [];
  vi.spyOn(console, 'error').mockImplementation((line) => told.push(line));
});
afterEach(() => vi.restoreAllMocks());

const ONE = { tests: lockerTests(1) };
const piecesIn = ({ sent }) => sent.split('\n\n');

test('without options, the hook changes nothing', async () => {
  const suite = { tests: lockerTests(2), prompts: [], providers: [], defaultTest: { metadata: {} } };
  expect((await beforeAll({ suite })).suite).toBe(suite);
});

test('a test gets load 0 and each default load at three positions, each within a document of its size', async () => {
  const { rows } = await stressed({}, ONE);
  expect(rows.map(({ load, position }) => `${load} ${position}`).join()).toBe(
    '0 none,1000 start,1000 middle,1000 end,4000 start,4000 middle,4000 end,16000 start,16000 middle,16000 end',
  );
  expect([rows[0].sent, rows[0].test.vars]).toEqual([docOf(0), lockerTests(1)[0].vars]);
  for (const { sent, load, position, vars, test } of rows.slice(1)) {
    const depth = sent.indexOf(docOf(0)) / (sent.length - docOf(0).length);
    expect(Math.abs(countTokens(sent) - countTokens(docOf(0)) - load)).toBeLessThan(50);
    expect(Math.abs(depth - { start: 0, middle: 0.5, end: 1 }[position])).toBeLessThan(0.05);
    // Assertions read both of these.
    expect([vars, test.vars.context]).toEqual([lockerTests(1)[0].vars, docOf(0)]);
  }
  expect(told).toEqual([
    'For 1 test, no other test has a document that is fair to add, so all that is added is invented news. To see whether your own documents mislead it, name them with --with.',
    'Stressing 1 test: 10 rows, 10 calls and about 63,000 prompt tokens. Replies come on top.',
  ]);
});

test('a heavier load only adds to a lighter one, whichever other loads are run', async () => {
  const { rows } = await stressed({ loads: '500,2k,40k' }, ONE);
  const alone = (await stressed({ loads: [500] }, ONE)).rows;
  for (const at of [1, 2, 3, 4, 5, 6]) expect(rows[at + 3].sent).toContain(rows[at].sent);
  expect(alone.map(({ id, sent }) => [id, sent])).toEqual(rows.slice(0, 4).map(({ id, sent }) => [id, sent]));
});

test('a seed or a sample gives other documents, and a new test changes no id', async () => {
  const options = { loads: [500], positions: 'end' };
  const sets = [await stressed({ ...options, samples: 2 }, ONE), await stressed({ ...options, seed: 1 }, ONE)];
  const loaded = sets.flatMap(({ rows }) => rows.filter(({ load }) => load !== '0'));
  expect([new Set(loaded.map(({ sent }) => sent)).size, new Set(loaded.map(({ id }) => id)).size]).toEqual([3, 3]);
  const grown = await stressed(options, { tests: lockerTests(4).toReversed() });
  expect(grown.rows.map(({ id }) => id)).toEqual(
    expect.arrayContaining((await stressed(options)).rows.map(({ id }) => id)),
  );
});

test("the other tests' documents come first, and filler has none of them", async () => {
  const tests = lockerTests(40);
  const [, own] = (await stressed({ loads: [300], positions: 'start' }, { tests })).rows;
  expect(piecesIn(own).filter((distractor) => !/^The code of locker/.test(distractor))).toEqual([]);
  expect(told.join()).not.toContain('invented news');
  const [, filled] = (await stressed({ loads: [300], positions: 'start', with: 'Filler' }, { tests })).rows;
  expect([filled.sent.match(/locker/g).length, filled.variant]).toEqual([1, 'with=filler']);
});

test.each([
  [{ type: 'icontains', value: 'blue' }, 'The BLUE one.'],
  [{ type: 'not-contains', value: 'refund' }, 'No refunds.'],
  [{ type: 'contains', value: '{{colour}}' }, 'It is teal.'],
  [{ type: 'contains-any', value: 'red, green' }, 'A green one.'],
  [{ type: 'contains-all', value: ['red', 42] }, 'Room 42.'],
  [{ type: 'regex', value: 'K\\d{3}' }, 'Try K123.'],
  [{ type: 'equals', value: 'no' }, 'No, it is not.'],
  [{ type: 'assert-set', assert: [{ type: 'contains', value: 'blue' }] }, 'The blue one.'],
  [{ type: 'contains', value: 'K0X' }, `Before it.  \r\n${docOf(0).replace('K0X', 'K0X').toUpperCase()}`],
  [{ type: 'is-json' }, docOf(0).slice(0, 40)],
])('a test with %j is not given %j', async (assertion, document) => {
  const other = (context) => ({ vars: { context }, assert: [{ type: 'is-json' }] });
  const tests = [
    { vars: { context: docOf(0), question: 'What is the code?', colour: 'teal' }, assert: [assertion] },
    other(document),
    other('Go north.'),
  ];
  const [, row] = (await stressed({ loads: [100], positions: 'start' }, { tests })).rows;
  expect(piecesIn(row).slice(0, 2)).toEqual([docOf(0), 'Go north.']);
  expect(
    piecesIn(row).filter((distractor) => distractor.startsWith(document.slice(0, 9)) && distractor !== docOf(0)),
  ).toEqual([]);
});

test('exchanges come between the system message and the own turns', async () => {
  const own = ['system', 'user', 'assistant', 'user'].map((role, at) => ({ role, content: `Own ${at}` }));
  const chatFor = async (raw) =>
    JSON.parse(
      (await stressed({ axis: 'turns', loads: [500] }, { ...ONE, prompts: [{ label: 'p', raw }] })).rows[1].sent,
    );
  const chat = await chatFor(JSON.stringify(own));
  expect([chat[0], ...chat.slice(-3)]).toEqual(own);
  expect(chat.map(({ role }) => role[0]).join('')).toMatch(/^s(ua){5,}u$/);
  expect(
    Math.abs(
      countTokens(
        chat
          .slice(1, -3)
          .map(({ content }) => content)
          .join(' '),
      ) - 500,
    ),
  ).toBeLessThan(50);
  expect(await chatFor('Hello')).toEqual([...chat.slice(1, -3), { role: 'user', content: 'Hello' }]);
  expect(await chatFor('- role: user\n  content: Hello')).toEqual(await chatFor('Hello'));
});

test("a chat that the user's code builds without escaping is not sent once added text breaks it", async () => {
  const prompts = [{ label: 'p', raw: '', function: ({ vars }) => `[{"role": "user", "content": "${vars.context}"}]` }];
  const { rows } = await stressed({ loads: [100] }, { prompts });
  expect([rows[0].error, rows[1].error]).toEqual([
    undefined,
    expect.stringContaining('cannot stand in this chat prompt'),
  ]);
});

test('a list is several tests, or with disableVarExpansion one list that grows', async () => {
  const tests = [{ ...lockerTests(1)[0], vars: { context: [docOf(0), docOf(1)], tone: ['dry', 'warm'] } }];
  const split = await stressed({ loads: [100], positions: 'end' }, { tests });
  expect(split.rows.filter(({ load }) => load === '0').map(({ vars }) => `${vars.context[19]} ${vars.tone}`)).toEqual([
    '0 dry',
    '0 warm',
    '1 dry',
    '1 warm',
  ]);
  expect(new Set(split.rows.map(({ sample }) => sample)).size).toBe(4);
  const [, whole] = (
    await stressed(
      { loads: [100], positions: 'end' },
      { tests, defaultTest: { options: { disableVarExpansion: true } } },
    )
  ).rows;
  expect([whole.sent.split(' | ').length > 3, whole.sent.split(' | ').slice(-2), whole.vars.context]).toEqual([
    true,
    tests[0].vars.context,
    tests[0].vars.context,
  ]);
});

test.each([
  [{ metadata: { attention: false } }, 'it opts out'],
  [{ metadata: { attention: 'FALSE' } }, 'it opts out'],
  [{ assert: [] }, 'it has no assertion'],
  [{ providerOutput: 'K0X' }, 'its own provider or output'],
  [{ assert: [{ type: 'select-best', value: 'x' }] }, 'against other replies'],
  [{ options: { storeOutputAs: 'earlier' } }, 'shares a reply'],
  [{ vars: { question: 'Why?' } }, 'it has no context'],
  [{ vars: { context: [{ price: 3 }] } }, 'not text'],
  [{ vars: { context: 'file://photo.png' } }, 'not text'],
  [{ assert: [{ type: 'contains', value: 'e' }] }, 'too little is left'],
])('a test with %j is named and left as it is', async (change, why) => {
  const odd = { ...lockerTests(1)[0], description: 'Odd', ...change };
  const { suite, rows } = await stressed({ loads: [100] }, { tests: [odd, lockerTests(2)[1]] });
  expect([suite.tests[0], rows.length]).toEqual([odd, 4]);
  expect(told[0]).toMatch(new RegExp(`^Left out of documents, because .*${why}.*: test "Odd"`));
});

test('a prompt or a provider that the text cannot reach is named and left out', async () => {
  const provider = (id, config) => ({ id: () => id, config, callApi: async (output) => ({ output }) });
  const prompts = [
    { label: 'p', raw: '{{context}}' },
    { label: 'bare', raw: 'context {{question}}' },
    { label: 'code', raw: '', function: ({ vars }) => vars.question },
  ];
  const providers = [
    provider('echo'),
    provider('ollama:small'),
    provider('http://app', { body: { q: '{{question}}' } }),
  ];
  const { rows } = await stressed({ axis: 'documents,turns', loads: [100] }, { ...ONE, prompts, providers });
  expect([rows[0].test, rows.at(-1).test]).toMatchObject([
    { prompts: ['p'], providers: ['echo', 'ollama:small'] },
    { providers: ['echo'] },
  ]);
  expect(told.filter((note) => note.startsWith('Left out'))).toEqual([
    'Left out of documents, because it never uses {{context}}: prompts "bare" and "code".',
    'Left out of documents, because its request uses neither {{prompt}} nor {{context}}: provider "http://app".',
    'Left out of turns, because it takes plain text, and not a chat: provider "ollama:small".',
    'Left out of turns, because its request never uses {{prompt}}: provider "http://app".',
  ]);
});

test('model-graded assertions are counted, and a budget refuses the run', async () => {
  const more = { ...ONE, defaultTest: { assert: [{ type: 'llm-rubric', value: 'Is polite' }] } };
  await stressed({ loads: ['1k'], budget: '5k' }, more);
  expect(told.at(-1)).toMatch(
    /4 calls and about 3,100 prompt tokens. Model-graded assertions add 4 calls and about 1,600/,
  );
  await expect(stressed({ loads: ['1k'], budget: '4k' }, more)).rejects.toThrow(
    'about 4,700 prompt tokens in all, and the budget is 4,000',
  );
});

test.each([
  [{ var: 'contxt' }, 'No test has a var "contxt" to add documents to. Did you mean "context"?'],
  [{ var: 'question' }, 'The var "question" is the tests\' question'],
  [{ loads: '5docs,2k' }, 'mixes tokens and docs'],
  [{ loads: '5docs', axis: 'turns' }, 'turns cannot take loads in docs'],
  [{ axis: 'turns', positions: 'end' }, 'The positions on turns are before and between, and not end'],
  [{ field: 'body' }, 'Name that pool with --with'],
  [{ axis: 'sweep', var: undefined }, 'Say what to sweep'],
  [{ sweep: 'topK=10,3' }, 'Write topK=3,10'],
  [{ sweep: 'topK=0.5,1' }, 'whole numbers'],
  [{ sweep: 'topK=3' }, 'whole numbers'],
  [{ loads: '2,000' }, 'write 2000 or 2k'],
  [{ loads: [0] }, 'loads needs one above 0'],
  [{ loads: '2M' }, 'from 0 to 1000k'],
  [{ loads: 'many' }, 'loads must be'],
  [{ positions: 'centre' }, 'The choices are start, middle, end, before, between'],
  [{ axis: 'turn' }, 'Did you mean "turns"?'],
  [{ load: 5 }, 'Did you mean "loads"?'],
])('%j is refused', async (options, message) => {
  await expect(stressed(options)).rejects.toThrow(message);
});

test('one call at a time, a request starts with the whole of the one before wherever a load allows that', async () => {
  const trials = [0, 1000, 4000].flatMap((load) =>
    (load ? ['start', 'end'] : [undefined]).map((position) => ({ load, position, draw: 0, addedItems: load })),
  );
  const stressedTest = { axis: {}, source: 'a test' };
  const order = (maxConcurrency) =>
    inOrderOfAsking(
      trials.map((trial) => ({ ...trial, test: stressedTest })),
      { sources: ['a test'], evalSettings: { maxConcurrency } },
    ).map(({ load, position = '' }) => load + position);
  expect(order(1)).toEqual(['0', '1000start', '4000start', '1000end', '4000end']);
  expect(order(4)).toEqual(['0', '1000start', '1000end', '4000start', '4000end']);
  const [light, heavy] = (await stressed({ loads: [1000, 4000], positions: 'start' }, ONE)).rows.slice(1);
  expect(heavy.sent.startsWith(light.sent)).toBe(true);
});
