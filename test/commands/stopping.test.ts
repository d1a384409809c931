// Runs that stop early, through promptfoo: what they ask, what they store, and what later commands make of that.
import { describe, expect, test } from 'vitest';
import { sum } from '../../core/groups.js';
import { application, PROMPT, profilesIn, read } from '../support/applications.js';
import { baseline, project } from '../support/project.js';
import { completion, openai, serve } from '../support/server.js';
import { lockerTests } from '../support/stress.js';

const gateIn = ({ stdout }) => /Gate:[\s\S]*?\n\n/.exec(stdout)[0];
const flawless = ({ code }) => code;
/** A test is about 100 characters, and an added token about four. So it holds 500 tokens, and not 1,000. */
const forgetful = ({ code, text }) => (text.length > 3200 ? 'No idea' : code);
const STRESS = ['stress', '--var', 'context', '--no-probe'];
const sentTo = ({ requests }, name) =>
  requests.filter(({ json }) => json.model === name).map(({ json }) => json.messages[0].content);

describe('stress', () => {
  test('--find-limit searches for each provider, and its file works as any other', async () => {
    const app = await application({ flawless, forgetful });
    const run = await app.cli('stress', '--var', 'context', '--find-limit', '--loads', '250,2k');
    expect(run.code).toBe(0);
    expect(run.stdout).toMatch(/flawless, documents: held at 2,000 added tokens.* end of its range/);
    expect(run.stdout).toMatch(
      /forgetful, documents: held at 500, broke at 1,000 added tokens.* within its --precision/,
    );
    expect(Math.max(...sentTo(app.server, 'forgetful').map(({ length }) => length))).toBeLessThan(6000);

    // Each stored row has the request that was sent, and the vars as they were written.
    const { results } = app.json('stress.json').results;
    const sent = new Set(sentTo(app.server, 'forgetful'));
    const own = results.filter(({ provider }) => provider.label === 'forgetful');
    expect(own.filter(({ prompt, vars }) => !sent.has(prompt.raw) || vars.context.length > 100)).toEqual([]);
    const broken = own.find(({ success }) => !success);
    expect((await app.cli('show', broken.testCase.metadata.id, '--from', 'stress.json')).stdout).toContain(
      broken.prompt.raw,
    );

    expect((await app.cli('snapshot', 'stress.json', '-o', 'baseline.json')).code).toBe(0);
    for (const file of ['stress.json', 'baseline.json']) {
      expect((await profilesIn(app, file)).forgetful).toMatchObject({
        limits: { documents: { held: 500, broke: 1000 } },
        limitBasis: { documents: { stopped: { goal: 'limit', why: 'precision' } } },
      });
    }
    expect((await app.cli('check', 'stress.json', '--against', 'baseline.json')).code).toBe(0);
    // The same run, with the two providers' names swapped in the baseline.
    app.write(
      'swapped.json',
      app
        .read('baseline.json')
        .replace(/flawless|forgetful/g, (name) => (name === 'flawless' ? 'forgetful' : 'flawless')),
    );
    expect((await app.cli('check', 'stress.json', '--against', 'swapped.json')).stdout).toMatch(
      /FAIL forgetful, documents: .* the limit has fallen/,
    );
  });

  test('--max-drop judges each prompt apart, and check agrees on its file', async () => {
    const prompts = [PROMPT, { label: 'long', raw: `${'Be brief. '.repeat(200)}${PROMPT.raw}` }];
    const app = await application({ forgetful }, { prompts });
    const run = await app.cli(...STRESS, '--max-drop', 'documents=0.1', '--loads', '100,500');
    expect(run.code).toBe(1);
    expect(run.stdout).toMatch(/PASS forgetful \/ ask, documents.*FAIL forgetful \/ long, documents/s);
    // A pass takes 12 calls with no load and 36 with one. A fail takes 12 and 12.
    expect(app.server.requests).toHaveLength(48 + 24);
    const again = await app.cli('check', 'stress.json', '--max-drop', 'documents=0.1');
    expect(gateIn(again)).toBe(gateIn(run));
  });

  test('--find-limit sweeps two providers of one name apart', async () => {
    const folder = project();
    folder.write(
      'app.mjs',
      "export default class { constructor({ config }) { this.config = config; } id() { return 'app'; } async callApi(output) { return { output: this.config.topK > this.config.most ? '?' : output }; } }",
    );
    const providers = [5, 50].map((most) => ({ id: 'file://app.mjs', config: { topK: 3, most } }));
    folder.write('promptfooconfig.yaml', { prompts: [PROMPT], providers, tests: lockerTests(12) });
    const { stdout } = await folder.cli('stress', '--sweep', 'topK=3,20', '--find-limit', '--no-probe');
    expect(stdout).toMatch(/#1, sweep: held at 3, broke at 20 topK.*#2, sweep: held at 20 topK/s);
  });

  test('a search that its budget stops holds no load, and a resumed one pays for nothing twice', async () => {
    const app = await application({ flawless }, { evaluateOptions: { maxConcurrency: 1 } });
    const search = [...STRESS, '--find-limit', '--loads', '250,500'];
    // Each call reports 100 prompt tokens.
    const stopped = await app.cli(...search, '--budget', '4000');
    expect([stopped.code, app.server.requests.length]).toEqual([2, 40]);
    expect(stopped.stdout).toMatch(/held at 0 added tokens.* stopped at its budget/);
    expect((await app.cli('check', 'stress.json', '--min', 'stress=0.5')).stdout).toContain('the run lacks');
    expect((await app.cli(...search, '--resume')).stdout).toContain('held at 500');
    expect(app.server.requests).toHaveLength(app.json('stress.json').results.results.length);
  });

  test.each([
    [['--precision', '3'], '--precision is for --find-limit'],
    [['--find-limit', '--max-drop', 'documents=0.1'], 'cannot be used with'],
    [['--max-drop', 'documents=10'], 'must be from 0 to 1'],
    [['--budget', '$'], "dollars in single quotes, such as '$5'"],
    [['--max-drop', 'document=0.1'], 'Did you mean "documents"?'],
  ])('%j is refused before any call', async (flags, message) => {
    const app = await application({ flawless });
    const { code, stderr } = await app.cli(...STRESS, ...flags);
    expect([code, app.server.requests.length, stderr]).toEqual([2, 0, expect.stringContaining(message)]);
  });
});

describe('a budget in dollars', () => {
  /** Each call reports 100 tokens in and 20 out. So the model costs $0.012 a call, and the grader $0.12. */
  async function gradedApplication(grader) {
    const server = await serve(({ json }) =>
      completion(
        json.model !== 'gpt-4o'
          ? '{"pass": true, "score": 1, "reason": "Right."}'
          : read(json.messages[0].content).code,
      ),
    );
    const folder = project();
    folder.write('promptfooconfig.yaml', {
      prompts: [PROMPT],
      providers: [openai(server, 'gpt-4o', { cost: 0.0001 })],
      evaluateOptions: { maxConcurrency: 1, repeat: 2 },
      defaultTest: {
        assert: [{ type: 'llm-rubric', value: 'It gives a code.' }],
        options: { provider: grader?.(server) },
      },
      tests: lockerTests(3),
    });
    const spent = () => sum(server.requests, ({ json }) => (json.model !== 'gpt-4o' ? 0.12 : 0.012));
    return { ...folder, server, spent };
  }
  const ladder = [...STRESS, '--loads', '100', '--positions', 'end', '--budget'];
  const judge = (server) => openai(server, 'gpt-4o-mini', { cost: 0.001, apiKey: 'sk-secret-of-the-grader' });

  test('counts graders, gives no verdict when it stops a run, and counts what a resumed run has paid', async () => {
    const app = await gradedApplication(judge);
    const stopped = await app.cli(...ladder, '$0.70');
    // A graded call is $0.132, so the sixth passes the budget. The whole run is 3 tests, 2 loads and 2 repeats.
    expect(app.spent()).toBeCloseTo(6 * 0.132);
    expect(stopped.stderr).toMatch(/the whole run costs about \$1\.5\d/);
    expect([stopped.code, stopped.stdout]).toEqual([
      2,
      expect.stringMatching(/held at 0 added tokens.* no load has a verdict/),
    ]);
    expect(stopped.stderr).toContain('It cost $0.79');
    expect(app.read('stress.json') + app.read('stress.journal')).not.toContain('secret-of-the-grader');

    expect((await app.cli(...ladder, '$1', '--resume')).code).toBe(2);
    expect(app.spent()).toBeCloseTo(8 * 0.132);
    const whole = await app.cli(...ladder, '5 USD', '--resume');
    expect(app.spent()).toBeCloseTo(12 * 0.132);
    expect([whole.code, whole.stdout]).toEqual([0, expect.stringContaining('held at 100 added tokens')]);
  });

  test.each([
    ['a grader that is not named', undefined, 'no grader is named for llm-rubric', 0],
    ['a grader with no cost', (server) => openai(server, 'judge'), 'the grader judge reports no cost', 2],
  ])('refuses %s', async (_name, grader, message, calls) => {
    const app = await gradedApplication(grader);
    const { code, stderr } = await app.cli(...ladder, '$5');
    expect([code, app.server.requests.length, stderr]).toEqual([2, calls, expect.stringContaining(message)]);
  });

  test('refuses a provider with no cost, after the calls that were in flight', async () => {
    const app = await application({ flawless });
    const { code, stderr } = await app.cli(...STRESS, '--find-limit', '--budget', '$5');
    expect([code, stderr]).toEqual([2, expect.stringContaining('flawless reports no cost')]);
    expect(app.server.requests.length).toBeLessThanOrEqual(4);
  });

  test('stops a span search, whose file says so', async () => {
    const server = await serve(() => completion('No idea'));
    const folder = project();
    folder.configure({ providers: [openai(server, 'gpt-4o', { cost: 0.0001 })] });
    const { stdout } = await folder.cli('span', '--axis', 'shifting', '--budget', '$0.04');
    expect(stdout).toContain('stopped at the budget');
    expect(0.012 * server.requests.length).toBeLessThanOrEqual(0.04 + 4 * 0.012);
    expect((await folder.report('span.json')).warnings.join()).toContain('stopped at its budget');
  });
});

test('check --run stops at a drop, passes without one, and stores a whole run', async () => {
  const folder = project();
  const configure = (kind) =>
    folder.configure({
      providers: [baseline(kind, {}, 'model')],
      options: { tasks: 'shifting_*,sustained_*', samples: 8 },
    });
  configure('solver');
  await folder.evaluate();
  await folder.cli('snapshot', 'results.json', '-o', 'baseline.json');
  const all = folder.json('results.json').results.results.length;
  const checked = async () => {
    const run = await folder.spawn('check', '--run', '--against', 'baseline.json');
    const again = await folder.cli('check', 'check.json', '--against', 'baseline.json');
    expect(gateIn(again)).toBe(gateIn(run));
    return { ...run, rows: folder.json('check.json').results.results.length };
  };

  const same = await checked();
  expect([same.code, same.stdout]).toEqual([
    0,
    expect.stringMatching(/PASS model.*, shifting: no change.* rule out a drop of 0.15/),
  ]);
  configure('ignores-transforms');
  const worse = await checked();
  expect([worse.code, worse.stdout]).toEqual([1, expect.stringMatching(/FAIL model.*, shifting: down/)]);
  expect(worse.stdout).toContain('stopped as soon as the gate could judge');
  expect(worse.rows).toBeLessThan(all / 3);
  expect((await folder.cli('snapshot', 'check.json', '-o', 'stopped.json')).code).toBe(0);
  expect((await folder.cli('check', 'stopped.json', '--against', 'baseline.json')).code).toBe(1);
});

test.each([
  [['--run'], 'Name it with --against'],
  [['--run', '--against', 'a.json', '--min', 'geometry=0.8'], 'a floor or --max-drop needs them all'],
  [['results.json', '--detect', '0.1'], '--detect is for --run'],
  [[], 'Name the results to check'],
])('check %j is refused', async (flags, message) => {
  const { code, stderr } = await project().cli('check', ...flags);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});
