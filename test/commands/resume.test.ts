// What --resume pays for, and what a gate makes of it.
import { expect, test } from 'vitest';
import { application, ONE_LOAD, PROBED_LOAD, PROMPT, profilesIn, read, refusal } from '../support/applications.js';
import { project } from '../support/project.js';
import { billed, completion, openai, serve, solve } from '../support/server.js';
import { lockerTests } from '../support/stress.js';

test('a new key and the time in a prompt cost nothing, and no repeat of a row passes its old reply off as fresh', async () => {
  const asked = new Set();
  const server = await serve(({ json, headers }) => {
    const row = json.prompt.replace(/^\d+/, '');
    // Under the old key, each row's second call fails.
    if (headers['x-auth'] === 'old' && asked.has(row)) return { status: 400, body: 'Not with that key' };
    asked.add(row);
    return { body: read(json.prompt).code };
  });
  const folder = project({ env: { MY_TOKEN: 'old' } });
  folder.write('prompt.mjs', "export default ({ vars }) => [process.pid, vars.context, vars.question].join(' ');");
  const config = { method: 'POST', headers: { 'x-auth': '{{env.MY_TOKEN}}' }, body: { prompt: '{{prompt}}' } };
  folder.write('promptfooconfig.yaml', {
    prompts: ['file://prompt.mjs'],
    providers: [{ id: `${server.url}/?key={{env.MY_TOKEN}}`, label: 'app', config }],
    tests: lockerTests(2),
    evaluateOptions: { repeat: 2, maxConcurrency: 1 },
  });
  expect((await folder.cli('stress', ...PROBED_LOAD)).code).toBe(2);
  folder.env.MY_TOKEN = 'new';
  expect((await folder.cli('stress', ...PROBED_LOAD, '--resume')).code).toBe(0);
  // The two probes are not asked again either.
  expect(server.requests).toHaveLength(2 + 16 + 8);
  expect(await folder.cli('check', 'stress.json', '--min', 'documents=0.7')).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('8 of 16 replies came from'),
  });
  const [{ testCase }] = folder.json('stress.json').results.results;
  expect((await folder.cli('show', testCase.metadata.id, '--from', 'stress.json')).stdout).toContain(
    'before the run was resumed',
  );
});

test("an old reply from promptfoo's cache is not made fresh by a repeat that now answers otherwise", async () => {
  let isBroken = false;
  const app = await application({ m: ({ code }) => (isBroken ? 'No idea' : code) }, { tests: lockerTests(2) });
  app.write('attention.mjs', "export * from 'promptfoo-attention';\n");
  const run = (repeat) =>
    app.inLibrary({
      defaultTest: { options: { repeat }, metadata: { attention: { var: 'context', loads: [300] } } },
      extensions: ['file://attention.mjs:beforeAll'],
    });
  await run(2);
  isBroken = true;
  await run(3);
  expect((await app.cli('check', 'results.json', '--min', 'stress=0.5')).stdout).toContain(
    '16 of 24 replies came from',
  );
});

test('a search on another axis keeps the journal of the first', async () => {
  const server = await serve((request) => billed(request, solve(request)));
  const folder = project();
  folder.configure({ providers: [openai(server, 'm')], tests: [] });
  await folder.cli('span', '--axis', 'shifting', '--budget', '4k');
  await folder.cli('span', '--axis', 'sustained', '--budget', '4k');
  const paid = server.requests.length;
  await folder.cli('span', '--axis', 'shifting', '--budget', '8k', '--resume');
  expect(server.requests.length).toBeGreaterThan(paid);
  expect(new Set(server.requests.map(({ text }) => text)).size).toBe(server.requests.length);
});

test("a wrong key is tried once, and a grader's key is not shown", async () => {
  const grader = await serve(() => refusal(401, 'No such key: MARKER-of-the-grader'));
  const app = await application({ locked: () => refusal(401, 'Bad key'), m: ({ code }) => code });
  const provider = openai(grader, 'grader', { apiKey: 'MARKER-of-the-grader' });
  app.configure({
    tests: lockerTests(1),
    defaultTest: { assert: [{ type: 'llm-rubric', value: 'Is brief', provider }] },
    providers: app.providers.toReversed(),
    evaluateOptions: { maxConcurrency: 1, timeoutMs: 60_000 },
  });
  const { all } = await app.cli('stress', ...ONE_LOAD);
  expect(all).toMatch(/No such key: \[hidden\][\s\S]*may end a run at HTTP 401/);
  expect(all + (await app.cli('report', 'stress.json', '--format', 'html')).stdout).not.toContain('MARKER');
  expect(app.server.requests.filter(({ json }) => json.model === 'locked')).toHaveLength(1);
});

test('a reply is asked again only if code that has yet to run reads its raw body or headers', async () => {
  let isGraderDown = true;
  const server = await serve(({ json }) => {
    if (!json.model) return { headers: { 'x-source': 'kb' }, body: { text: read(json.prompt).code, from: 'kb' } };
    return isGraderDown && !/Stays up/.test(JSON.stringify(json))
      ? refusal(400, 'Down')
      : completion('{"pass": true, "score": 1, "reason": "Fine"}');
  });
  const rubric = (value) => ({ type: 'llm-rubric', value });
  const raw = { type: 'javascript', value: "String(context.providerResponse.raw).includes('kb')" };
  const whole = { type: 'javascript', value: "JSON.stringify(context.providerResponse).includes('x-source')" };
  const cases = [
    { assert: [rubric('Right'), raw], calls: 2 },
    { assert: [rubric('Right'), { type: 'javascript', value: 'file://checks/source.cjs' }], calls: 2 },
    { assert: [rubric('Right'), whole], calls: 2 },
    { assert: [rubric('Stays up'), raw], calls: 1 },
    { assert: [rubric('Right'), { type: 'javascript', value: 'context.providerResponse.output !== ""' }], calls: 1 },
    {
      assert: [rubric('Stays up'), { type: 'contains', value: 'kb' }],
      options: { transform: "output + context.metadata.http.headers['x-source']" },
      calls: 2,
    },
  ];
  const folder = project();
  folder.write('checks/source.cjs', "module.exports = (_, context) => require('./read.cjs')(context) === 'kb';");
  folder.write('checks/read.cjs', "module.exports = (c) => c.providerResponse.metadata.http.headers['x-source'];");
  const config = { method: 'POST', body: { prompt: '{{prompt}}' }, transformResponse: 'json.text' };
  folder.write('promptfooconfig.yaml', {
    prompts: [PROMPT],
    providers: [{ id: server.url, label: 'app', config }],
    defaultTest: { options: { provider: openai(server, 'grader') } },
    tests: lockerTests(cases.length).map((each, at) => ({ ...each, ...cases[at], calls: undefined })),
  });
  const flags = [...ONE_LOAD, '--positions', 'end'];
  expect((await folder.cli('stress', ...flags)).code).toBe(2);
  isGraderDown = false;
  const { all } = await folder.cli('stress', ...flags, '--resume');
  expect((await profilesIn(folder)).app, all).toMatchObject({
    errors: 0,
    limits: { documents: { held: 300 } },
    limitBasis: { documents: { tests: 6, failAsWritten: [] } },
  });
  expect(all.match(/paid for again/g)).toHaveLength(1);
  const callsFor = (at) => server.requests.filter(({ json }) => json.prompt?.includes(`locker ${at}?`)).length;
  // Each test has a row with no load, and one with.
  expect(cases.map((_, at) => callsFor(at))).toEqual(cases.map(({ calls }) => 2 * calls));
});

test('after Ctrl-C, the command and a report with no file both name --resume', async () => {
  const app = await application({ m: () => String(running.child.kill('SIGINT')) }, { tests: lockerTests(2) });
  const running = app.launch('promptfoo-attention', ['stress', '--find-limit', '--var', 'context', '--no-probe']);
  expect((await running.done).stderr).toMatch(/Stopped\. .*stress\.journal\. Add --resume/);
  expect(await app.cli('report')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/latest eval is of a run that has not finished.* --resume/),
  });
});
