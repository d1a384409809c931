// What a run announces is what it sends, and it sends no more than it may.
import { getEncoding } from 'js-tiktoken';
import { describe, expect, test } from 'vitest';
import { integer, range, stream } from '../../core/random.js';
import { geometryTests } from '../../index.js';
import { application, PROBED_LOAD, PROMPT, profilesIn, read } from '../support/applications.js';
import { stressInLibrary } from '../support/library.js';
import { baseline, project, ROOT, start } from '../support/project.js';
import { completion, openai, serve } from '../support/server.js';
import { docOf, lockerTests } from '../support/stress.js';

const flawless = ({ code }) => code;
const HOOKS = ['file://attention.mjs:beforeAll', 'file://attention.mjs:afterAll'];

/** Another implementation of o200k than the product's. */
const o200k = getEncoding('o200k_base');
const tokensSent = ({ requests }) =>
  o200k.encode(requests.flatMap(({ json }) => json.messages.map(({ content }) => content)).join('\n')).length;

function announced({ stderr }) {
  const [, tests, calls, tokens] = /Stressing (\d+) tests?: .*, ([\d,]+) calls and about ([\d,]+)/
    .exec(stderr)
    .map((text) => Number(text.replaceAll(',', '')));
  return { tests, calls, tokens };
}

function expectTrueCount(run, server) {
  const { calls, tokens } = announced(run);
  expect(calls).toBe(server.requests.length);
  expect(Math.abs(tokens / tokensSent(server) - 1)).toBeLessThan(0.1);
}

describe('the announced tokens are within 10% of those sent', () => {
  const sentences = (words, gap) => (random) =>
    range(12)
      .map(() =>
        range(8)
          .map(() => words[integer(random, 0, words.length - 1)])
          .join(gap),
      )
      .join('. ');
  test.each([
    ['Chinese', sentences('退货 政策 客户 订单 发票 仓库 工作日 申请 保修 电池 地址 我们 必须 之内'.split(' '), '')],
    [
      'Russian',
      sentences('возврат заказ покупатель склад гарантия батарея адрес должен рабочих дней заявка'.split(' '), ' '),
    ],
    ['base64', (random) => Buffer.from(range(300).map(() => integer(random, 0, 255))).toString('base64')],
  ])('with a pool of %s', async (name, document) => {
    const app = await application({ flawless }, { tests: lockerTests(2) });
    app.write(
      'pool.json',
      range(60).map((at) => document(stream(name, at))),
    );
    expectTrueCount(await app.stress({ loads: '2k', with: 'pool.json', positions: 'end' }), app.server);
  });

  test.each([
    ['a prompt that prints its documents twice', { prompts: ['{{context}}\n{{question}}\n{{context}}'] }, {}],
    [
      'a long var from a file, and one that is never sent',
      {
        prompts: ['{{rules}}\n{{context}}\n{{question}}'],
        defaultTest: { vars: { rules: 'file://rules.txt', unused: 'file://rules.txt' } },
      },
      {},
    ],
    ['a prompt function', { prompts: ['file://prompt.mjs'] }, {}],
    ['repeats', { defaultTest: { options: { repeat: 3 } } }, {}],
    ['documents that are far larger than the load', {}, { loads: [10] }],
    ['turns', {}, { axis: 'turns', positions: undefined }],
  ])('with %s', async (_name, config, options) => {
    const app = await application({ flawless }, { tests: lockerTests(2), ...config });
    app.write('rules.txt', 'Answer with the code alone. '.repeat(100));
    app.write(
      'prompt.mjs',
      "export default ({ vars }) => ['Be brief. '.repeat(100), vars.context, vars.question].join(' ');",
    );
    expectTrueCount(await app.stress({ positions: 'end', ...options }), app.server);
  });

  test("with a provider's own list of prompts", async () => {
    const app = await application({ flawless });
    const prompts = ['a', 'b', 'c', 'd'].map((label) => ({ ...PROMPT, label }));
    app.configure({ prompts, providers: [{ ...app.providers[0], prompts: ['c'] }], tests: lockerTests(5) });
    const run = await app.stress({ positions: 'end' });
    expect(announced(run).calls).toBe(5 * 3);
    expectTrueCount(run, app.server);
  });
});

test('a document that goes in an HTTP body, and not in the prompt, is counted', async () => {
  const server = await serve(({ json }) => ({
    body: json.document.length < 6000 ? read(`${json.document} ${json.prompt}`).code : 'No idea',
  }));
  const folder = project();
  const config = { method: 'POST', body: { prompt: '{{prompt}}', document: '{{context}}' } };
  folder.write('promptfooconfig.yaml', {
    prompts: ['{{question}}'],
    providers: [{ id: server.url, label: 'app', config }],
    tests: lockerTests(4),
  });
  const run = await stressInLibrary(folder, { loads: '1k,2k', positions: 'end' });
  const sizes = server.requests.map(({ json }) => o200k.encode(json.document + json.prompt).length);
  expect(announced(run).tokens / sizes.reduce((a, b) => a + b)).toBeCloseTo(1, 1);
  const { low, high } = (await profilesIn(folder)).app.curves.documents.spans[1].tokens;
  expect([low / 1030, high / 2030]).toEqual([expect.closeTo(1, 0), expect.closeTo(1, 0)]);

  const { testCase } = folder
    .json('stress.json')
    .results.results.find(({ testCase }) => testCase.metadata.load === '2000');
  const { stdout } = await folder.cli('show', testCase.metadata.id, '--from', 'stress.json');
  expect(
    server.requests.filter(({ json }) =>
      stdout.includes(`PROMPT\n${json.prompt}\n\nVAR context\n${json.document}\n\nADDED`),
    ),
  ).toHaveLength(1);
});

test("the hook counts --repeat, and the config's own PROMPTFOO_DISABLE_VAR_EXPANSION", async () => {
  const tests = lockerTests(3).map((each, at) => ({
    ...each,
    vars: { ...each.vars, context: [docOf(at), 'A note.', 'Another.'] },
  }));
  const defaultTest = { metadata: { attention: { var: 'context', loads: ['1k'], budget: '10k' } } };
  const app = await application(
    { flawless },
    { env: { PROMPTFOO_DISABLE_VAR_EXPANSION: 'true' }, tests, defaultTest, extensions: HOOKS },
  );
  app.write('attention.mjs', "export * from 'promptfoo-attention';\n");
  const run = await app.evaluate('--repeat', '5');
  expect(announced(run)).toMatchObject({ tests: 3, calls: 60 + 3 });
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining('the budget is 10,000') });
  expect(app.server.requests).toEqual([]);
});

describe('with no budget, a run of over 2 million tokens', () => {
  test('stops and names the option, as a command and as the hook', async () => {
    const app = await application({ flawless }, { tests: lockerTests(200) });
    const run = await app.cli('stress', '--var', 'context', '--out', 'stress.jsonl');
    expect(run).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/about 13,000,000 prompt tokens[\s\S]*Allow it with "--budget 16M"/),
    });
    await expect(app.stress({ loads: undefined })).rejects.toThrow('Allow it with "budget: 16M"');
    expect(app.server.requests).toEqual([]);
  });

  test('stops as a search too, where baselines count for nothing', async () => {
    const server = await serve(() => completion('No idea'));
    const folder = project();
    folder.configure({ providers: [openai(server, 'a'), openai(server, 'b'), baseline('solver')], tests: [] });
    expect(await folder.cli('span')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Allow it with "--budget 4M"'),
    });
    expect(server.requests).toEqual([]);
  });

  test.each([
    ['y\n', /stops at 6000000/],
    ['\n', /Allow it with/],
    ['\x04', /Allow it with/],
  ])('asks on a terminal, where the answer is %j', async (answer, outcome) => {
    const script = `const { approveSpending } = await import('${ROOT}/dist/engine/approval.js');
      await approveSpending({ tokens: 3e6 }, '--budget').then((limit) => console.log('stops at ' + limit), (error) => console.log(error.message));`;
    const terminal = 'import pty, sys; pty.spawn(sys.argv[1:])';
    const { child, seen, done } = start(
      'python3',
      ['-c', terminal, process.execPath, '--input-type=module', '-e', script],
      { keepsInput: true },
    );
    await expect.poll(() => seen.stdout, { timeout: 30_000 }).toContain('Go on? [y/N]');
    child.stdin.write(answer);
    expect((await done).stdout).toMatch(outcome);
  });
});

test('a run stops when its providers and graders report more than the budget, and gives no verdict', async () => {
  const costly = (text) => completion(text, { usage: { prompt_tokens: 5000, total_tokens: 5020 } });
  const app = await application({ m: ({ code }) => costly(code) });
  const grader = await serve(() => costly('{"pass": true, "score": 1, "reason": "Fine"}'));
  const defaultTest = { assert: [{ type: 'llm-rubric', value: 'Is brief', provider: openai(grader, 'grader') }] };
  app.configure({ tests: lockerTests(3), defaultTest, evaluateOptions: { maxConcurrency: 1, timeoutMs: 60_000 } });
  const run = await app.cli('stress', ...PROBED_LOAD, '--budget', '20k');
  expect(run).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/12 of 12 calls.* It was not asked.*reached the budget/),
  });
  expect({ calls: app.server.requests.length, grades: grader.requests.length }).toEqual({ calls: 2, grades: 2 });
  expect((await profilesIn(app)).m).toMatchObject({ overflows: 0, limits: { documents: { broke: null } } });
  expect(run.stderr).toContain('Raise --budget, and add --resume');
  // What has been paid counts, so this leaves room for one more call.
  await app.cli('stress', ...PROBED_LOAD, '--budget', '30k', '--resume');
  expect(app.server.requests).toHaveLength(3);
});

test("the hook's budget is for its own rows, and not for a benchmark in the same config", async () => {
  const server = await serve(() => completion('No idea', { usage: { prompt_tokens: 2000 } }));
  const folder = project();
  const rows = geometryTests({ tasks: ['sustained_short'], samples: 3, promptLabel: 'attention' });
  folder.write('promptfooconfig.yaml', {
    prompts: [PROMPT, { label: 'attention', raw: '{{prompt}}' }],
    providers: [openai(server, 'm')],
    tests: [...rows, { ...lockerTests(1)[0], prompts: ['ask'] }],
  });
  await stressInLibrary(folder, { loads: [100], positions: 'end', budget: '5k' });
  expect(server.requests).toHaveLength(6 + 3);
});

test('generate prices every prompt and repeat of a config, whatever its pilot had', async () => {
  const folder = project();
  const pilot = `${ROOT}/test/fixtures/stored/promptfoo-0.121.json`;
  const [{ provider }] = (await folder.report(pilot)).providers;
  folder.write('two.txt', 'First: {{prompt}}\n---\nSecond: {{prompt}}\n');
  const tokensFor = async (more, ...flags) => {
    folder.configure({
      providers: [{ id: 'echo', label: provider, prompts: more.listed }],
      options: { tasks: ['shifting_short'] },
      ...more,
    });
    const { stdout } = await folder.cli('generate', '-c', 'promptfooconfig.yaml', ...flags);
    return Number(/(?:about|\n.* +\d+) +([\d,]{5,})/.exec(stdout)[1].replaceAll(',', ''));
  };
  const three = { prompts: [{ label: 'bare', raw: '{{prompt}}' }, 'file://two.txt'] };
  const like = ['--like', pilot];
  const one = await tokensFor({}, ...like);
  expect((await tokensFor(three, ...like)) / one).toBeCloseTo(3, 1);
  expect((await tokensFor({ ...three, listed: ['bare'], evaluateOptions: { repeat: 2 } }, ...like)) / one).toBeCloseTo(
    2,
    1,
  );
  expect((await tokensFor(three)) / (await tokensFor({}))).toBeCloseTo(3, 0);
});
