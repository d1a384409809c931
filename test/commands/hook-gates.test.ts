import { describe, expect, test } from 'vitest';
import { application, ONE_LOAD, PROMPT, read } from '../support/applications.js';
import { baseline, project } from '../support/project.js';
import { completion, openai, serve, solve } from '../support/server.js';
import { lockerTests } from '../support/stress.js';

const GATE = ['check', 'stress.json', '--max-drop', 'documents=0.1'];
const HOOKS = ['file://attention.mjs:beforeAll', 'file://attention.mjs:afterAll'];
const EXPORTS = "export * from 'promptfoo-attention';\n";
const flawless = ({ code }) => code;
const brittle = ({ code, isLoaded }) => (isLoaded ? 'No idea' : code);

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
    expect((await folder.inLibrary()).code).toBe(0);
    isBroken = true;
    configure(5);
    const refused = { code: 2, stdout: expect.stringMatching(/8 of 10 replies came from.*--no-cache.*--allow-cached/) };
    expect(await folder.inLibrary()).toMatchObject(refused);
    expect(await folder.cli('check', 'results.json', '--min', 'geometry=0.7')).toMatchObject(refused);
    await folder.cli('snapshot', 'results.json', '--out', 'kept.json');
    expect(await folder.cli('check', 'kept.json', '--min', 'geometry=0.7')).toMatchObject(refused);
    expect((await folder.cli('check', 'results.json', '--min', 'geometry=0.7', '--allow-cached')).code).toBe(0);
    configure(5, { allowCached: true });
    expect((await folder.inLibrary()).code).toBe(0);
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
    await folder.inLibrary();
    reply = () => 'No idea';
    const refused = { code: 2, stdout: expect.stringMatching(/cache.*--no-cache/) };
    expect(await folder.inLibrary()).toMatchObject(refused);
    expect(await folder.cli('check', 'results.json', '--min', 'stress=0.9')).toMatchObject(refused);
    await folder.cli('snapshot', 'results.json', '--out', 'kept.json');
    expect(await folder.cli('check', 'kept.json', '--min', 'stress=0.9')).toMatchObject(refused);
    // Each way to turn the cache off is tried on one of the two.
    if (id.startsWith('ollama')) configure({ evaluateOptions: { cache: false } });
    expect((await folder.evaluate(...(id.startsWith('ollama') ? [] : ['--no-cache']))).code).toBe(1);
    expect((await folder.cli('check', 'results.json', '--min', 'stress=0.9')).code).toBe(1);

    const gate = { metadata: { attention: { min: { geometry: 0 } } } };
    folder.configure({ providers: [id], options: { tasks: ['sustained_short'], samples: 1 }, ...gate });
    await folder.inLibrary();
    expect(await folder.inLibrary()).toMatchObject(refused);
  });

  test('stress asks afresh unless it is given --cache, and its gate takes cached replies only with --allow-cached', async () => {
    let reply = flawless;
    const gate = { metadata: { attention: { maxDrop: { documents: 0.1 } } } };
    const app = await application({ m: (request) => reply(request) }, gate);
    await app.cli('stress', ...ONE_LOAD, '--cache');
    reply = brittle;
    expect((await app.cli('stress', ...ONE_LOAD, '--cache')).code).toBe(2);
    expect((await app.cli('stress', ...ONE_LOAD, '--cache', '--allow-cached')).code).toBe(0);
    expect(await app.cli(...GATE)).toMatchObject({ code: 2, stdout: expect.stringContaining('no model was called') });
    expect((await app.cli('stress', ...ONE_LOAD)).code).toBe(1);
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
    const { code, all } = await app.inLibrary({ evaluateOptions: { maxConcurrency: 1 } });
    expect(code, all).toBe(0);
    // Of each test's eight rows, only the second axis's first at load 0 comes from the cache. It is also probed, and asked for its own exchange.
    expect(app.server.requests).toHaveLength(12 * 9);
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
      stdout: expect.stringContaining('"turns", which is no axis or metric of this run'),
    });
    expect(await app.cli('stress', ...ONE_LOAD, '--axis', 'documents')).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('not judged'),
    });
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
    expect((await folder.inLibrary()).code).toBe(0);
    expect((await folder.evaluate('--filter-first-n', '5')).code).toBe(2);
  });
});

test('--filter-failing does not run a broken row again without its load', async () => {
  const app = await application({ brittle }, { tests: lockerTests(3) });
  await app.stress();
  const { code, results } = await app.evaluate('--filter-failing', 'stress.json');
  expect(code).toBe(100);
  expect(results).toMatchObject(
    Array(9).fill({ success: false, error: expect.stringContaining('Run promptfoo-attention stress again') }),
  );
});
