// A run that is killed, meets an outage or runs beside another loses nothing, and passes nothing that it has not seen.
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { application, ONE_LOAD, profilesIn, read, refusal } from '../support/applications.js';
import { project } from '../support/project.js';
import { completion, openai, promptOf, serve, solve } from '../support/server.js';
import { lockerTests } from '../support/stress.js';

test('a killed search keeps its delay, goes on without paying for any row twice, and passes no gate as fresh', async () => {
  const answered = [];
  const atOnce = { now: 0, most: 0 };
  let running;
  const server = await serve(async (request, count) => {
    if (count === 12) return void running.child.kill('SIGKILL');
    answered.push(promptOf(request));
    atOnce.most = Math.max(atOnce.most, ++atOnce.now);
    await sleep(10);
    atOnce.now--;
    return completion(solve(request, { kind: 'forgetful', rate: 0.06 }));
  });
  const folder = project();
  folder.configure({ providers: [openai(server, 'model')], evaluateOptions: { delay: 1 } });
  const search = ['span', '--axis', 'sustained', '--precision', '3'];
  running = folder.launch('promptfoo-attention', search);
  expect((await running.done).code).toBeNull();

  const { code, stdout, stderr } = await folder.cli(...search, '--resume');
  expect({ code, distinct: new Set(answered).size, atOnce: atOnce.most }).toEqual({
    code: 0,
    distinct: answered.length,
    atOnce: 1,
  });
  expect(stderr).toContain(`${answered.length} rows, ${(120 * answered.length).toLocaleString('en')} tokens spent`);
  const [line] = /sustained: 50% at depth [\d.]+ \([\d.]+ to [\d.]+\)/.exec(stdout);
  for (const source of [['span.json'], []]) expect((await folder.cli('report', ...source)).stdout).toContain(line);
  const { providers, warnings } = await folder.report('span.json');
  expect(providers).toMatchObject([{ calls: answered.length }]);
  expect({ ...providers[0].suites, ...providers[0].tasks, ...providers[0].curves }).toEqual({});
  expect(warnings.join()).not.toContain('lacks');
  expect(await folder.cli('check', 'span.json')).toMatchObject({
    code: 2,
    stdout: expect.stringContaining(`11 of ${answered.length} replies came from`),
  });
});

const script = (reply) =>
  `import { reply } from './lib/reply.mjs';\nexport default class { id() { return 'app'; } async callApi(prompt) { return ${reply}; } }`;

test('a journal that an outage left never answers for a changed application', async () => {
  const folder = project();
  folder.write(
    'app.mjs',
    script(
      "/locker 1\\?/.test(prompt) && prompt.startsWith('The code of locker 1') && prompt.length > 400 ? { error: 'HTTP 503' } : reply(prompt)",
    ),
  );
  folder.write('lib/reply.mjs', 'export const reply = (output) => ({ output });');
  folder.write('promptfooconfig.yaml', {
    prompts: ['{{context}}\n{{question}}'],
    providers: ['file://app.mjs'],
    tests: lockerTests(2),
    evaluateOptions: { cache: false },
  });
  const stress = (...flags) => folder.cli('stress', ...ONE_LOAD, ...flags);
  expect(await stress()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Add --resume to ask only those again'),
  });

  folder.write('lib/reply.mjs', "export const reply = () => ({ output: 'No idea' });");
  expect(await stress()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--resume to go on with it, or --no-cache'),
  });
  expect(await stress('--resume')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('because lib/reply.mjs changed'),
  });
  await stress('--no-cache');
  expect((await profilesIn(folder)).app.suites.stress.score).toBe(0);
});

test('two runs at once in one folder, which differ by a variable, each get their own replies', async () => {
  let second;
  let noteSecondCall;
  const secondHasCalled = new Promise((resolve) => (noteSecondCall = resolve));
  const app = await application({});
  const server = await serve(async (request, count) => {
    if (count === 5) second = start('wrong');
    if (request.json.model === 'wrong') noteSecondCall();
    if (count >= 5) await secondHasCalled;
    return completion(request.json.model === 'right' ? read(promptOf(request)).code : 'No idea');
  });
  app.configure({
    providers: [{ ...openai(server, '{{env.MODEL}}'), label: 'app' }],
    tests: lockerTests(3),
    evaluateOptions: { maxConcurrency: 1 },
  });
  const start = (MODEL) =>
    app.launch('promptfoo-attention', ['stress', ...ONE_LOAD], {
      env: { ...app.env, MODEL, PROMPTFOO_CONFIG_DIR: app.path(MODEL) },
    }).done;
  const first = await start('right');
  expect(first.stdout).toMatch(/app, documents: held at 300/);
  expect((await second).all).toMatch(/app, documents: no test passes/);
  expect(server.requests).toHaveLength(24);
  const files = readdirSync(app.folder).filter((name) => name.startsWith('stress'));
  expect(files.sort()).toEqual([expect.stringMatching(/^stress.20.*json$/), 'stress.json']);
  const scores = await Promise.all(files.map(async (name) => (await profilesIn(app, name)).app.suites.stress.score));
  expect(scores.sort()).toEqual([0, 1]);
});

/** On its first run it loses a stored row, and on its second it crashes, as promptfoo does beside another eval. */
const BUSY_DATABASE = `import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
appendFileSync('runs', '.');
const run = readFileSync('runs').length;
const loseRows = "import sqlite3; db = sqlite3.connect('.promptfoo/promptfoo.db'); db.execute('delete from eval_results'); db.commit()";
let rows = 0;
export function everyStep(step) {
  if (run === 1 && step === 'afterEach' && ++rows === 3) execFileSync('python3', ['-c', loseRows]);
  if (run === 2 && step === 'afterAll') throw new Error('SQLITE_BUSY: database is locked');
}`;

test("a worker that promptfoo's database fails starts again, pays nothing twice, and keeps its replies fresh", async () => {
  const config = {
    tests: lockerTests(1),
    extensions: ['file://busy.mjs:everyStep'],
    evaluateOptions: { maxConcurrency: 1 },
  };
  const app = await application({ m: ({ code }) => code }, config);
  app.write('busy.mjs', BUSY_DATABASE);
  expect((await app.cli('stress', ...ONE_LOAD)).code).toBe(0);
  expect({ calls: app.server.requests.length, runs: app.read('runs').length }).toEqual({ calls: 4, runs: 3 });
  expect((await app.cli('check', 'stress.json', '--min', 'stress=0.5')).code).toBe(0);
});

test('a failure that passes is asked again, but a wrong or an empty reply is not', async () => {
  const asked = new Set();
  const isFirst = ({ text }) => !asked.has(text) && asked.add(text);
  const app = await application(
    {
      flaky: ({ code }, request) => (isFirst(request) ? refusal(503, 'Try later') : code),
      mute: ({ code, isLoaded }, request) => (isLoaded && isFirst(request) ? '' : code),
    },
    { tests: lockerTests(1) },
  );
  await app.cli('stress', ...ONE_LOAD);
  expect(await profilesIn(app)).toMatchObject({ flaky: { errors: 0, suites: { stress: { score: 1 } } } });
  expect(app.server.requests.filter(({ json }) => json.model === 'mute')).toHaveLength(4);
  expect((await profilesIn(app)).mute.limits.documents.held).toBe(0);
});
