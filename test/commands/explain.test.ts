// `explain`, from a stress run to a cause, a remedy and a regression test, through the real promptfoo.

import { existsSync } from 'node:fs';
import { load } from 'js-yaml';
import { expect, test, vi } from 'vitest';
import { AGENTS, agentProject, SHOP_TESTS } from '../support/agents.js';
import { application, ONE_LOAD, profilesIn, refusal } from '../support/applications.js';
import { storedEvals } from '../support/stored-evals.js';
import { lockerTests } from '../support/stress.js';

const LURE = 'file://secret.txt says "the old code was Q77Q" for {{question}} {% if %}';
const POOL = [LURE, ...Array.from({ length: 11 }, (_, at) => `Hall ${at} is swept on day ${at} of each month.`)];

/** The lure misleads it, unless it has been mended, or the documents are numbered. Numbers spoil locker 2 with no load. */
async function luredApplication(config = {}) {
  const state = { isMended: false };
  const lured = ({ text, code, locker }) => {
    if (text.includes('Document 1: ')) return locker === 2 && !text.includes('Hall') ? 'No idea' : code;
    return text.includes('Q77Q') && !state.isMended ? 'It is Q77Q.' : code;
  };
  const app = await application({ lured }, { tests: lockerTests(3), ...config });
  await app.stress({ loads: '12docs', positions: 'end', with: app.write('pool.json', POOL), probe: false });
  return { ...app, state, sent: () => app.server.requests.map(({ json }) => json.messages.at(-1).content) };
}

test('a break leads to its culprit, a remedy with its harm, and a test that fails until the fault is mended', async () => {
  const app = await luredApplication();
  app.write('useless.txt', '{{question}}\n{{context}}\n{{question}}');
  const run = await app.cli('explain', '--keep', 'kept/tests.yaml', '--try', 'useless.txt', '--rows', '16');
  expect(run.code, run.all).toBe(0);
  expect(run.stdout).toContain('Particular items broke 3 tests: pool.json#1.');
  expect(run.stdout).toContain(
    'Cause: pool.json#1. It breaks with it alone (3 of 3), and passes without it (3 of 3). The wrong reply has "q77q" from it.',
  );
  expect(run.stdout).toMatch(
    /"numbered-documents" helps.*HARMS "What is the code of locker 2\?".*explained.numbered-documents.md/,
  );
  const { version, breaks, remedies } = app.json('explained.json');
  expect({ version, breaks }).toMatchObject({
    version: 1,
    breaks: Array(3).fill({
      provider: 'lured',
      axis: 'documents',
      load: 12,
      cause: 'items',
      items: [{ id: 'pool.json#1', text: LURE }],
      calls: 10,
    }),
  });
  expect(Object.fromEntries(remedies.map(({ name, gain, confirmed }) => [name, { gain, confirmed }]))).toMatchObject({
    'numbered-documents': { gain: 1, confirmed: true },
    'repeat-prompt': { gain: 0, confirmed: false },
    'useless.txt': { gain: 0, confirmed: false },
  });

  const kept = await app.evaluate('-t', 'kept/tests.yaml', '--no-cache');
  expect(kept.results.map(({ success, response }) => ({ success, output: response?.output }))).toEqual(
    Array(3).fill({ success: false, output: 'It is Q77Q.' }),
  );
  // promptfoo fills in a var's name even inside {% raw %}, so these tags are broken up.
  expect(app.sent().at(-1)).toContain('file://secret.txt says "the old code was Q77Q" for { {question}} { % if %}');
  const tests = load(app.read('kept/tests.yaml'));
  const withWinner = await app.inLibrary({ tests, prompts: ['file://explained.numbered-documents.md'], cache: false });
  expect(withWinner.results.map(({ success }) => success)).toEqual([true, true, false]);
  app.state.isMended = true;
  expect((await app.inLibrary({ tests, cache: false })).results.map(({ success }) => success)).toEqual([
    true,
    true,
    true,
  ]);

  const paid = app.server.requests.length;
  const before = `${app.read('kept/tests.yaml')}# My note\n`;
  app.write('kept/tests.yaml', before);
  const again = await app.cli('explain', '--keep', 'kept/tests.yaml', '--no-remedies', '--resume');
  expect(again.stdout).toContain('It already had 3 cases.');
  expect({ calls: app.server.requests.length, text: app.read('kept/tests.yaml') }).toEqual({
    calls: paid,
    text: before,
  });

  await app.cli('report', 'stress.json', 'explained.json', '--out', 'report.html');
  expect(app.read('report.html')).toContain('<mark>Q77Q</mark>');
  const open = await app.report('stress.json', 'explained.json', '--public');
  expect(open.explained.breaks.map((each) => each.test).sort()).toEqual(
    open.providers[0].broken.map((each) => each.test).sort(),
  );
  expect(JSON.stringify(open)).not.toMatch(/q77q|locker|pool\.json|documents_stress\./i);
});

test('a kept test sends tags as they were written, where promptfoo lets it', async () => {
  const app = await luredApplication({ tests: lockerTests(1) });
  const lure = 'The "old" code was Q77Q, {{ 7 * 7 }} {% if %}';
  await app.stress({
    loads: '12docs',
    positions: 'end',
    with: app.write('pool.json', POOL.with(0, lure)),
    probe: false,
  });
  await app.cli('explain', '--keep', 'kept.yaml', '--no-remedies');
  await app.inLibrary({ tests: 'file://kept.yaml', cache: false });
  expect(app.sent().at(-1)).toBe(`${lure}\n\n${lockerTests(1)[0].vars.context}\n\nWhat is the code of locker 0?`);
});

test('a search is explained at the loads of each axis, and a test is kept though its check gets no reply', async () => {
  const state = { isDown: false };
  const forgetful = ({ code, text }) =>
    state.isDown ? refusal(400, 'Bad request') : text.length > 900 ? 'No idea' : code;
  const app = await application({ forgetful }, { tests: lockerTests(1) });
  await app.cli(
    'stress',
    '--var',
    'context',
    '--axis',
    'documents,turns',
    '--find-limit',
    '--loads',
    '70,600',
    '--no-probe',
  );
  const { limits } = (await profilesIn(app)).forgetful;
  expect(limits.documents.broke).not.toBe(limits.turns.broke);
  const run = await app.cli('explain', '--rows', '8');
  expect(run.code, run.all).toBe(0);
  const loads = app.json('explained.json').remedies.map(({ axis, load }) => `${axis} ${load}`);
  expect(new Set(loads)).toEqual(new Set([`documents ${limits.documents.broke}`, `turns ${limits.turns.broke}`]));

  // Every other call is in the journal, so only the checks of the kept tests are asked.
  Object.assign(state, { isDown: true, from: app.server.requests.length });
  await app.cli('explain', '--no-remedies', '--resume', '--keep', 'kept.yaml');
  expect(app.server.requests.length).toBeGreaterThan(state.from);
  expect(app.read('kept.yaml')).toContain('documents: ');
});

test('a budget and Ctrl-C leave unsettled findings, and a resumed run pays for no call twice', async () => {
  const app = await luredApplication({ tests: lockerTests(2), evaluateOptions: { maxConcurrency: 1, delay: 100 } });
  const start = app.server.requests.length;
  const stopped = await app.cli('explain', '--no-remedies', '--budget', '700');
  expect(stopped).toMatchObject({ code: 2, stdout: expect.stringContaining('Unsettled. The run stopped first.') });
  expect(app.json('explained.json').breaks.map(({ cause }) => cause)).toEqual(['unsettled', 'unsettled']);

  const { child, done } = app.launch('promptfoo-attention', ['explain', '--no-remedies', '--resume']);
  await vi.waitFor(() => expect(app.server.requests.length - start).toBeGreaterThanOrEqual(14), {
    timeout: 120_000,
    interval: 10,
  });
  child.kill('SIGINT');
  expect((await done).stderr).toContain('What is known so far is in explained.json');
  expect(app.json('explained.json').breaks.map(({ cause }) => cause)).toEqual(['items', 'unsettled']);

  expect((await app.cli('explain', '--no-remedies', '--resume')).code).toBe(0);
  // Ten calls for each break, and one that may have been in flight.
  expect(app.server.requests.length - start).toBeLessThanOrEqual(21);
  // An empty eval would be the latest one, which `report` reads when it is given no file.
  expect(storedEvals(app)).toEqual([]);
});

test("an agent's breaks are explained on every axis, and kept in options, in a var, or for the hook", async () => {
  const agents = {
    ...AGENTS,
    lured: (turns, tools) =>
      tools.some(({ name }) => name === 'archive_order')
        ? { name: 'archive_order', args: {} }
        : AGENTS.flawless(turns, tools),
  };
  const app = await agentProject(['OpenAI-lured', 'Ollama-lured', 'OpenAI-newestId', 'OpenAI-forgetful'], {
    agents,
    tests: SHOP_TESTS.slice(2),
  });
  const stressed = await app.cli('stress', '--no-probe');
  expect(stressed.stdout).toContain('npx promptfoo-attention explain stress.json');
  const run = await app.cli('explain', '--keep', 'kept.yaml', '--rows', '12');
  const { breaks, remedies } = app.json('explained.json');
  expect(
    breaks.map(({ provider, axis, cause, items }) =>
      [provider, axis, cause, ...items.map(({ id }) => id.split('#')[1])].join(' '),
    ),
    run.all,
  ).toEqual([
    'Ollama-lured tools items archive_order',
    'OpenAI-forgetful turns position',
    'OpenAI-lured tools items archive_order',
    'OpenAI-newestId tool-results position',
  ]);
  expect(remedies.filter(({ axis }) => axis === 'turns').map(({ name, confirmed }) => `${name} ${confirmed}`)).toEqual([
    'restate-rules false',
    'recap true',
  ]);

  const tests = load(app.read('kept.yaml'));
  expect(tests.map(({ metadata }) => 'case' in metadata.attentionKept)).toEqual([true, false, false, false]);
  const bare = await app.evaluate('-t', 'kept.yaml', '--no-cache');
  expect(bare.results.map(({ success }) => success)).toEqual([false, false, false, false]);
  expect(bare.results.filter(({ error }) => /needs a hook/.test(error)).map(({ provider }) => provider.label)).toEqual([
    'Ollama-lured',
  ]);

  const extensions = [`file://${app.write('attention.mjs', "export * from 'promptfoo-attention';\n")}:beforeAll`];
  const hooked = await app.inLibrary({ tests: tests.slice(0, 1), extensions, cache: false });
  expect(hooked.results).toMatchObject([
    { success: false, response: { output: [{ function: { name: 'archive_order' } }] } },
  ]);
  for (const name of ['lured', 'newestId', 'forgetful']) agents[name] = AGENTS.flawless;
  expect((await app.inLibrary({ tests, extensions, cache: false })).results.map(({ success }) => success)).toEqual([
    true,
    true,
    true,
    true,
  ]);
});

test('what cannot be explained is refused in plain words, before any call', async () => {
  const app = await luredApplication({ tests: lockerTests(1) });
  const tests = [
    { ...lockerTests(1)[0], assert: [{ type: 'contains', value: `file://${app.write('code.txt', 'K0X')}` }] },
  ];
  app.configure({ tests });
  await app.stress({ loads: '12docs', positions: 'end', with: 'pool.json', probe: false });
  app.write('blind.txt', '{{docs}} {{question}}');
  const paid = app.server.requests.length;
  await app.cli('snapshot', 'stress.json', '--out', 'snapshot.json');
  app.write('mine.yaml', 'providers: [echo]\n');
  const refusals = [
    [['snapshot.json'], 'is a snapshot'],
    [['--test', 'zebra'], 'No test that broke has "zebra"'],
    [['--try', 'none.txt'], 'There is no none.txt'],
    [['--try', 'blind.txt'], 'never shows the documents'],
    [['--keep', 'mine.yaml'], 'is not a YAML list of tests'],
    [['--out', 'stress.json'], "is one of this command's inputs"],
  ];
  for (const [args, message] of refusals)
    expect(await app.cli('explain', ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  app.write('code.txt', 'K1X');
  expect((await app.cli('explain')).stderr).toContain('has changed since the run');
  app.configure({ tests, defaultTest: { assert: [{ type: 'contains', value: 'K' }] } });
  expect(await app.cli('explain')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('have changed since the run'),
  });
  expect({ calls: app.server.requests.length, isWritten: existsSync(app.path('explained.json')) }).toEqual({
    calls: paid,
    isWritten: false,
  });
});

test('an application that reads only the start is told to put the best match there, and not in the middle', async () => {
  const truncates = ({ text, code }) => (text.slice(0, 1500).includes(code) ? code : 'No idea');
  const app = await application({ truncates }, { tests: lockerTests(2) });
  await app.stress({ loads: [450], probe: false });
  expect((await profilesIn(app)).truncates.broken).toMatchObject(Array(2).fill({ positions: ['end'] }));
  expect((await app.cli('explain', '--no-remedies')).stdout).toContain('put the best match at the start');
});

test('a kept test finds its files when the config is in a folder below', async () => {
  const tests = [{ ...lockerTests(1)[0], assert: [{ type: 'contains', value: 'file://code.txt' }] }];
  const app = await application({ m: ({ code, isLoaded }) => (isLoaded ? 'No idea' : code) }, { tests });
  app.write('evals/code.txt', 'K0X');
  const config = ['-c', app.write('evals/config.yaml', app.read('promptfooconfig.yaml'))];
  await app.cli('stress', ...config, ...ONE_LOAD);
  await app.cli('explain', '--no-remedies', '--keep', 'kept.yaml');
  const { results, all } = await app.evaluate(...config, '-t', 'kept.yaml');
  expect(results, all).toMatchObject([{ gradingResult: { reason: 'Expected output to contain "K0X"' } }]);
});
