// What `stress`, `check` and the hooks conclude about applications with one planted fault each.
import { cpSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { application, lineOf, ONE_LOAD, PROMPT, profilesIn, read } from '../support/applications.js';
import { baseline, project, ROOT } from '../support/project.js';
import { completion, openai, serve, solve } from '../support/server.js';
import { lockerTests } from '../support/stress.js';

const GATE = ['check', 'stress.json', '--max-drop', 'documents=0.1'];
const HOOKS = ['file://attention.mjs:beforeAll', 'file://attention.mjs:afterAll'];
const EXPORTS = "export * from 'promptfoo-attention';\n";
const flawless = ({ code }) => code;
const brittle = ({ code, isLoaded }) => (isLoaded ? 'No idea' : code);

describe('a row passes or fails, whatever the mean of its scores', () => {
  const graded = { type: 'javascript', value: "output.startsWith('K') ? 5 : 1", threshold: 4 };
  const many = Array.from({ length: 39 }, (_, at) => ({ type: 'not-contains', value: `banned${at}` }));
  test.each([
    ['a score of 5 or 1', () => [graded]],
    ['one of 40 assertions', (own) => [...own, ...many]],
  ])('%s', async (_name, assertions) => {
    const tests = lockerTests(12).map((each) => ({ ...each, assert: assertions(each.assert) }));
    const app = await application({ brittle }, { tests });
    await app.cli('stress', ...ONE_LOAD, '--positions', 'end');
    expect((await profilesIn(app)).brittle).toMatchObject({
      curves: { documents: { points: [{ score: 1 }, { score: 0 }], drop: { difference: 1 } } },
      limits: { documents: { held: 0, broke: 300, unit: 'added tokens' } },
    });
    expect((await app.cli(...GATE)).code).toBe(1);
  });
});

describe('replies that are cut off, or that a transform cannot read', async () => {
  const cutOff = (text) => completion(text, { finish: 'length' });
  const app = await application({
    flawless,
    loops: ({ code, isLoaded, locker }) => (isLoaded && locker < 5 ? cutOff(`${code} ${code} ${code}`) : code),
    terse: ({ code }) => cutOff(code),
    wordy: ({ code, isLoaded, locker }) => (isLoaded || locker === 0 ? cutOff(code) : code),
    prose: ({ code, isLoaded }) => (isLoaded ? `It is ${code}` : JSON.stringify({ a: code })),
    unready: ({ code, locker }) => (locker < 3 ? 'No idea' : code),
  });
  const withTransform = (each) => (each.label === 'prose' ? { ...each, transform: 'JSON.parse(output).a' } : each);
  app.configure({ providers: app.providers.map(withTransform) });
  const run = await app.cli('stress', ...ONE_LOAD);
  const [gate, profiles] = [await app.cli(...GATE), await profilesIn(app)];

  test('a flawless application passes at the default size', () => {
    expect(run.code, run.all).toBe(0);
    expect(lineOf(gate, 'flawless')).toMatch(/^PASS .* on these 12 tests/);
    expect(profiles.flawless.limits.documents).toEqual({ held: 300, broke: null, unit: 'added tokens' });
  });

  test('tests that loop to the cap broke, by being cut off', () => {
    expect(profiles.loops.curves.documents.drop.difference).toBeCloseTo(5 / 12);
    expect(profiles.loops.broken).toMatchObject(
      Array(5).fill({ cause: 'cut off', after: expect.stringContaining('K') }),
    );
    expect(lineOf(gate, 'loops')).toMatch(/^FAIL .*15 were cut off/);
    expect(run.stdout).toMatch(/loops, documents: held at 0, broke at 300 .*5 by being cut off/);
  });

  test('an application whose every reply ends at its cap, and passes, is not blamed', () => {
    expect(lineOf(gate, 'terse')).toMatch(/^PASS/);
  });

  test('one test that ends at its cap with no load excuses no other', () => {
    expect(profiles.wordy.curves.documents.drop.difference).toBeCloseTo(11 / 12);
  });

  test('tests whose transform throws broke, and are no errors', () => {
    expect(profiles.prose).toMatchObject({
      errors: 0,
      broken: Array(12).fill({ cause: 'transform threw', reason: expect.stringContaining('not valid JSON') }),
    });
    expect(lineOf(gate, 'prose')).toMatch(/^FAIL .*drop of 1.00.*transform threw/);
  });

  test('tests that fail as written are named apart, and are in no curve', () => {
    expect(profiles.unready).toMatchObject({
      curves: { documents: { points: [{ score: 1, rows: 9 }, { score: 1 }] } },
      misses: [],
    });
    expect(run.stdout).toMatch(/unready, .* on these 9 tests.* 3 tests fail as written.*code of locker 2\?/);
  });

  test('a snapshot gives the same limits and verdicts', async () => {
    await app.cli('snapshot', 'stress.json', '--out', 'kept.json');
    const limits = (all) => Object.values(all).map((profile) => profile.limits);
    expect(limits(await profilesIn(app, 'kept.json'))).toEqual(limits(profiles));
    const again = await app.cli(...GATE.with(1, 'kept.json'));
    for (const name of Object.keys(profiles))
      expect(lineOf(again, name).slice(0, 4)).toBe(lineOf(gate, name).slice(0, 4));
  });

  test('--hold sets what a load must keep', async () => {
    const { providers } = await app.report('stress.json', '--hold', '0.5');
    expect(providers.find(({ label }) => label === 'loops').limits.documents).toMatchObject({ held: 300, broke: null });
  });
});

describe('examples/support, whose script breaks at 300 added tokens', () => {
  const folder = project();
  cpSync(`${ROOT}/examples/support`, folder.folder, { recursive: true });

  test('every format has the loads that held and broke, and none states a load between them', async () => {
    expect((await folder.cli('stress')).stdout).toContain('held at 250, broke at 1,000');
    for (const format of ['text', 'markdown', 'html']) {
      const { stdout } = await folder.cli('report', 'stress.json', '--format', format);
      expect(stdout).toContain('held at 250, broke at 1,000');
      expect(stdout).not.toMatch(/falls to 0\.\d/i);
    }
    expect((await folder.cli('report', 'stress.json', '--format', 'csv')).stdout).toMatch(
      /,held,documents,250,.*\n.*,broke,documents,1000,/,
    );
  });

  test.each([
    ['200,250,500', 250, 500],
    ['2k,8k', 0, 2000],
  ])('with loads %s, the limits and the interval of the span are the gap', async (loads, held, broke) => {
    await folder.cli('stress', '--loads', loads, '--out', `${held}.json`);
    const [{ limits, curves }] = (await folder.report(`${held}.json`)).providers;
    expect(limits.documents).toMatchObject({ held, broke });
    expect(curves.documents.spans[0]).toMatchObject({ low: { load: held }, high: { load: broke } });
  });
});

describe("promptfoo's cache", () => {
  test('a gate passes no reply from it, as a command, as a hook or through a snapshot', async () => {
    let isBroken = false;
    const server = await serve((request) => completion(isBroken ? 'No idea' : solve(request)));
    const folder = project();
    const configure = (samples, gate) =>
      folder.configure({
        providers: [openai(server, 'm')],
        options: { tasks: ['sustained_short'], samples },
        metadata: { attention: { min: { geometry: 0.7 }, ...gate } },
      });
    configure(4);
    expect((await folder.evaluate()).code).toBe(0);
    isBroken = true;
    configure(5);
    const refused = { code: 2, stdout: expect.stringMatching(/8 of 10 replies came from.*--no-cache.*--allow-cached/) };
    expect(await folder.evaluate()).toMatchObject(refused);
    expect(await folder.cli('check', 'results.json', '--min', 'geometry=0.7')).toMatchObject(refused);
    await folder.cli('snapshot', 'results.json', '--out', 'kept.json');
    expect(await folder.cli('check', 'kept.json', '--min', 'geometry=0.7')).toMatchObject(refused);
    expect((await folder.cli('check', 'results.json', '--min', 'geometry=0.7', '--allow-cached')).code).toBe(0);
    configure(5, { allowCached: true });
    expect((await folder.evaluate()).code).toBe(0);
  });

  // promptfoo never marks LocalAI's cached replies, and 0.121 does not mark Ollama's.
  test.each(['localai:chat:m', 'ollama:chat:m'])('a gate passes none from %s, which may not say so', async (id) => {
    let reply = (text) => read(text).code;
    const server = await serve(({ json }) => {
      const text = json.messages[0].content;
      const content = text.includes('[Query') ? 'No idea' : reply(text);
      return { body: { ...completion(content).body, message: { content }, done: true } };
    });
    const folder = project({ env: { OLLAMA_BASE_URL: server.url, LOCALAI_BASE_URL: server.url } });
    folder.write('attention.mjs', EXPORTS);
    const configure = (more) =>
      folder.write('promptfooconfig.yaml', {
        env: { PROMPTFOO_PASS_RATE_THRESHOLD: '0' },
        prompts: [PROMPT],
        providers: [id],
        tests: lockerTests(2),
        defaultTest: { metadata: { attention: { var: 'context', loads: [300] } } },
        metadata: { attention: { min: { stress: 0.9 } } },
        extensions: HOOKS,
        ...more,
      });
    configure();
    await folder.evaluate();
    reply = () => 'No idea';
    const refused = { code: 2, stdout: expect.stringMatching(/cache.*--no-cache/) };
    expect(await folder.evaluate()).toMatchObject(refused);
    expect(await folder.cli('check', 'results.json', '--min', 'stress=0.9')).toMatchObject(refused);
    await folder.cli('snapshot', 'results.json', '--out', 'kept.json');
    expect(await folder.cli('check', 'kept.json', '--min', 'stress=0.9')).toMatchObject(refused);
    expect((await folder.evaluate('--no-cache')).code).toBe(1);
    configure({ evaluateOptions: { cache: false } });
    expect((await folder.evaluate()).code).toBe(1);
    expect((await folder.cli('check', 'results.json', '--min', 'stress=0.9')).code).toBe(1);

    const gate = { metadata: { attention: { min: { geometry: 0 } } } };
    folder.configure({ providers: [id], options: { tasks: ['sustained_short'], samples: 1 }, ...gate });
    await folder.evaluate();
    expect(await folder.evaluate()).toMatchObject(refused);
  });

  test('stress asks afresh, unless it is given --cache', async () => {
    let reply = flawless;
    const app = await application({ m: (request) => reply(request) });
    await app.cli('stress', ...ONE_LOAD, '--cache');
    reply = brittle;
    await app.cli('stress', ...ONE_LOAD, '--cache');
    expect(await app.cli(...GATE)).toMatchObject({ code: 2, stdout: expect.stringContaining('no model was called') });
    await app.cli('stress', ...ONE_LOAD);
    expect((await app.cli(...GATE)).code).toBe(1);
  });

  test("the hook's own repeats of load 0 are not taken for old replies", async () => {
    const attention = { var: 'context', axis: ['documents', 'turns'], loads: [300], positions: ['end'], samples: 2 };
    const app = await application(
      { flawless },
      {
        defaultTest: { metadata: { attention } },
        metadata: { attention: { maxDrop: { documents: 0.1, turns: 0.1 } } },
        extensions: HOOKS,
      },
    );
    app.write('attention.mjs', EXPORTS);
    const { code, all } = await app.evaluate('--max-concurrency', '1');
    expect(code, all).toBe(0);
    // Of each test's eight rows, only the second axis's first at load 0 comes from the cache.
    expect(app.server.requests).toHaveLength(12 * 7);
  });

  test('a span search that was answered by an earlier one passes no gate', async () => {
    const folder = project();
    folder.configure({ providers: [baseline('solver')] });
    const search = async () => {
      await folder.cli('span', '--axis', 'shifting', '--budget', '8k');
      return (await folder.cli('check', 'span.json')).code;
    };
    expect({ first: await search(), second: await search() }).toEqual({ first: 0, second: 2 });
  });
});

describe("a gate in the config's metadata", () => {
  test("runs beside init's beforeAll hook", async () => {
    const folder = project();
    await folder.cli('init', '--suite', 'tracking');
    folder.write(
      'promptfooconfig.yaml',
      `${folder.read('promptfooconfig.yaml')}\nmetadata:\n  attention:\n    min: { tracking: 0.99 }\n`,
    );
    expect(await folder.evaluate()).toMatchObject({ code: 1, stdout: expect.stringContaining('Gate: FAIL') });
  });

  test('is applied by stress, less what is for a benchmark, and a slip in it is refused before any call', async () => {
    const app = await application(
      { brittle },
      { metadata: { attention: { maxDrop: { documents: 0.1 }, min: { geometry: 0.9 } } } },
    );
    expect(await app.cli('stress', ...ONE_LOAD)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('Gate: FAIL'),
    });
    app.configure({ metadata: { attention: { maxDrop: { documents: 10 } } } });
    expect(await app.cli('stress', ...ONE_LOAD)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('from 0 to 1'),
    });
    expect(app.server.requests).toHaveLength(48);
  });

  test('on an axis that was not run is refused by stress, unless --axis left it out', async () => {
    const app = await application({ brittle }, { metadata: { attention: { maxDrop: { turns: 0.1 } } } });
    expect(await app.cli('stress', ...ONE_LOAD)).toMatchObject({
      code: 2,
      stdout: expect.stringContaining('"turns", which is no axis of this run'),
    });
    expect(await app.cli('stress', ...ONE_LOAD, '--axis', 'documents')).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('not judged'),
    });
  });

  test('takes cached replies in stress only with --allow-cached', async () => {
    const app = await application({ flawless }, { metadata: { attention: { maxDrop: { documents: 0.1 } } } });
    await app.cli('stress', ...ONE_LOAD, '--cache');
    expect((await app.cli('stress', ...ONE_LOAD, '--cache')).code).toBe(2);
    expect((await app.cli('stress', ...ONE_LOAD, '--cache', '--allow-cached')).code).toBe(0);
  });

  test.each([
    ['metadata', (attention) => ({ metadata: { attention } })],
    ['defaultTest', (attention) => ({ defaultTest: { metadata: { attention } } })],
  ])('may share one map with the options of stress, under %s', async (_name, place) => {
    const attention = { var: 'context', loads: [300], positions: ['end'], maxDrop: { documents: 0.1 } };
    const env = { PROMPTFOO_PASS_RATE_THRESHOLD: '0' };
    const app = await application({ brittle }, { ...place(attention), extensions: HOOKS, env });
    app.write('attention.mjs', EXPORTS);
    expect(await app.evaluate()).toMatchObject({ code: 1, stdout: expect.stringContaining('Gate: FAIL') });
  });
});

describe('an eval that did not make all its rows', () => {
  const options = { tasks: ['sustained_*'] };

  test('exits 2 after Ctrl-C', async () => {
    let run;
    const server = await serve((request, count) =>
      count === 12 ? void run.child.kill('SIGINT') : completion(solve(request)),
    );
    const folder = project();
    folder.configure({
      providers: [openai(server, 'm')],
      options,
      metadata: { attention: { min: { geometry: 0.8 } } },
    });
    run = folder.launch('promptfoo', ['eval', '--no-table', '--max-concurrency', '1']);
    expect(await run.done).toMatchObject({ code: 2, stderr: expect.stringContaining('interrupted') });
  });

  test('exits 2 under a hook with no options, unless it is the whole of one shard', async () => {
    const folder = project();
    folder.configure({ providers: [baseline('solver')], options });
    expect(await folder.evaluate('--filter-first-n', '5')).toMatchObject({
      code: 2,
      stdout: expect.stringContaining('lacks 55 of its 60 rows'),
    });
    folder.configure({ providers: [baseline('solver')], options: { ...options, shard: '2/4' } });
    expect((await folder.evaluate()).code).toBe(0);
    expect((await folder.evaluate('--filter-first-n', '5')).code).toBe(2);
  });
});

test('--filter-failing does not run a broken row again without its load', async () => {
  const app = await application({ brittle }, { tests: lockerTests(3) });
  await app.cli('stress', ...ONE_LOAD);
  const { code, results } = await app.evaluate('--filter-failing', 'stress.json');
  expect(code).toBe(100);
  expect(results).toMatchObject(
    Array(9).fill({ success: false, error: expect.stringContaining('Run promptfoo-attention stress again') }),
  );
});

test('an application that cuts its context in transformVars gets no verdict on loads that it would never send', async () => {
  const defaultTest = { options: { transformVars: '({ context: vars.context.slice(0, 200) })' } };
  const app = await application({ flawless }, { defaultTest });
  expect(await app.cli('stress', ...ONE_LOAD)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('its transformVars cuts context'),
  });
  expect(app.server.requests).toEqual([]);
});
