import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { attentionTests } from '../../index.js';
import { baseline, project, ROOT } from '../support/project.js';
import { completion, promptOf, serve, solve } from '../support/server.js';
import { runPython } from './python.js';

const PLAYERS = { 'sim/solver': { kind: 'solver' }, 'sim/forgetful': { kind: 'forgetful', rate: 0.05 } };

async function exported(folder, ...options) {
  expect((await folder.cli('kaggle', 'export', '--out', 'tasks', ...options)).code).toBe(0);
  return readdirSync(folder.path('tasks')).map((name) => folder.path(`tasks/${name}`));
}

/** One run of a task file, in the folder layout of `kaggle b t download`. */
function placeOf(folder, file, server, model) {
  const place = `runs/${file.split('/').at(-1).slice(0, -3)}/1/${model.replace('/', '-')}/1`;
  mkdirSync(folder.path(place), { recursive: true });
  const env = { MODEL_PROXY_URL: `${server.url}/openapi`, MODEL_PROXY_API_KEY: 'token', LLM_DEFAULT: model };
  return { file, folder: folder.path(place), env };
}

function resultAt({ folder }) {
  const run = JSON.parse(readFileSync(`${folder}/${readdirSync(folder).find((name) => name.endsWith('.run.json'))}`));
  const { value = 0, confidenceInterval } = run.results[0].numericResult ?? {};
  return { run, value, confidenceInterval };
}

/** Runs a task file with the real SDK. */
async function runTask(folder, file, server, model, launcher = []) {
  const place = placeOf(folder, file, server, model);
  return { ...(await runPython(place.folder, [...launcher, file], { env: place.env })), ...resultAt(place) };
}

test('all 27 tasks give the scores that promptfoo gives, and so do their run files', async () => {
  const folder = project();
  const cost = { input_tokens_cost_nanodollars: 1000, output_tokens_cost_nanodollars: 4000 };
  const server = await serve((request) => completion(solve(request, PLAYERS[request.json.model]), { usage: { cost } }));
  const files = await exported(folder);
  expect(files).toHaveLength(27);
  folder.configure({ providers: [baseline('forgetful', { rate: 0.05 })] });
  await folder.inLibrary();
  const [expected] = (await folder.report('results.json')).providers;
  expect(expected.suites.geometry.score).toBeLessThan(0.9);

  const places = files.map((file) => Object.keys(PLAYERS).map((model) => placeOf(folder, file, server, model)));
  const { stdout, stderr } = await runPython(folder.folder, ['-m', 'run_tasks'], {
    input: JSON.stringify(places.flat()),
  });
  expect(stdout.trim().split('\n').at(-1), stderr.slice(-2000)).toBe(`[${Array(54).fill(0).join(', ')}]`);
  for (const [at, file] of files.entries()) {
    const [solver, flawed] = places[at].map(resultAt);
    const { score, low, high } = expected.tasks[/attention-([\w-]+)\.py$/.exec(file)[1].replaceAll('-', '_')];
    expect([solver.value, flawed.value], file).toEqual([1, expect.closeTo(score, 9)]);
    expect(flawed.confidenceInterval).toEqual(
      low === null ? undefined : expect.closeTo(Math.max(score - low, high - score), 6),
    );
  }
  expect(server.requests).toHaveLength(2 * 198);
  expect(new Set(server.requests.map(({ json }) => json.max_completion_tokens))).toEqual(new Set([16_000]));
  expect(new Set(server.requests.map(({ json }) => json.messages.map(({ role }) => role).join()))).toEqual(
    new Set(['user']),
  );
  expect(new Set(server.requests.map(promptOf))).toEqual(new Set(attentionTests().map(({ vars }) => vars.prompt)));

  const { providers } = await folder.report('runs', 'runs', 'results.json');
  const profile = (label) => providers.find((each) => each.label === label);
  expect(providers).toHaveLength(3);
  expect(profile('sim/solver')).toMatchObject({
    suites: { geometry: { score: 1 }, distraction: { score: 1 } },
    calls: 198,
    errors: 0,
  });
  expect(profile('sim/forgetful')).toMatchObject({
    tasks: expected.tasks,
    slips: expected.slips,
    tokens: { prompt: 19_800 },
    cost: expect.closeTo(0.00099, 9),
  });
  expect((await folder.cli('check', 'runs', '--min', 'geometry=0.9')).code).toBe(1);
});

test('tracking tasks give the scores that promptfoo gives, and chats are refused', async () => {
  const folder = project();
  const server = await serve((request) => completion(solve(request, PLAYERS[request.json.model])));
  const tasks = ['links_short', 'moves_medium'];
  const files = await exported(folder, '--suite', 'tracking', '--tasks', tasks.join(), '--queries', '3');
  const tests = [{ path: 'file://attention.mjs:trackingTests', config: { tasks, queries: 3 } }];
  folder.configure({ providers: [baseline('forgetful', { rate: 0.05 })], tests });
  await folder.inLibrary();
  const [expected] = (await folder.report('results.json')).providers;
  expect([expected.suites.tracking.score > 0.1, expected.suites.tracking.score < 0.9]).toEqual([true, true]);
  for (const [at, file] of files.entries())
    expect((await runTask(folder, file, server, 'sim/forgetful')).value).toBeCloseTo(
      expected.tasks[tasks[at]].score,
      9,
    );
  const { slips, positions } = expected;
  expect((await folder.report('runs')).providers).toMatchObject([{ tasks: expected.tasks, slips, positions }]);
  expect(await folder.cli('kaggle', 'export', '--out', 'chats', '--suite', 'tracking', '--form', 'chat')).toMatchObject(
    {
      code: 2,
      stderr: expect.stringContaining('takes only plain prompts'),
    },
  );
});

test("the Kaggle CLI's offline checks accept each export, and hostile articles stay data", async () => {
  const folder = project();
  const nasty = ["'''", '"""', '\\', '# %%', '%time', '!ls', "', __import__('os').abort(), '", '😀 é \u2028'];
  folder.write(
    'news.json',
    Array.from({ length: 72 }, (_, at) => ({
      title: `${nasty[at % 8]} ${at}`,
      description: `x\n${nasty[(at + 3) % 8]}`,
    })),
  );
  const files = await exported(folder, '--news', 'news.json', '--seed', "it's # %%", '--dim', '2');
  const checked = await runPython(folder.folder, ['-m', 'check_push', ...files]);
  expect(checked.stdout.match(/^accepted \S+ 4 True$/gm), checked.stderr).toHaveLength(27);

  const server = await serve((request) => completion(solve(request)));
  const { value } = await runTask(folder, folder.path('tasks/attention-distraction-k2-n72.py'), server, 'sim/solver');
  const [row] = attentionTests({ news: folder.path('news.json'), seed: "it's # %%", tasks: ['*k2_n72'] });
  expect([value, server.requests.map(promptOf)]).toEqual([1, [row.vars.prompt]]);
  expect((await folder.report('runs')).providers[0].tasks.distraction_k2_n72.score).toBe(1);
});

test.concurrent.each([
  [
    'a passing failure is tried again',
    (count) => (count === 2 ? { body: { choices: [] } } : count > 2 && count < 6 && { status: 503 }),
    0,
  ],
  ['a spent quota errors the run', (count) => count > 1 && { status: 403, body: { message: 'quota' } }, 3],
  ['lasting empty replies to most rows error the run', (count) => count > 1 && completion(''), 3],
])('%s', async (_name, failure, errors) => {
  const folder = project();
  const server = await serve((request, count) => failure(count) || completion(solve(request)));
  const [file] = await exported(folder, '--tasks', 'sustained_short', '--samples', '2');
  const { run } = await runTask(folder, file, server, 'sim/solver');
  expect(run.state).toMatch(errors > 0 ? /ERRORED/ : /COMPLETED/);
  expect(server.requests.every(({ json }) => json.messages.length === 1)).toBe(true);
  expect((await folder.report('runs')).providers).toMatchObject([
    { errors, suites: { geometry: { score: 1, rows: 4 - errors } } },
  ]);
});

test('a row with a lasting empty reply is left out, and one that uses the whole cap is cut off', async () => {
  const folder = project();
  const [silent, thinking, working] = attentionTests({ tasks: ['sustained_short'], samples: 3 });
  const atCap = { finish: 'length', usage: { completion_tokens: 500 } };
  const server = await serve((request) => {
    if (promptOf(request) === silent.vars.prompt) return completion('');
    if (promptOf(request) === thinking.vars.prompt) return completion('', atCap);
    // Read as a whole reply, these untagged values would be right.
    const untagged = solve(request).replace(/\[Answer \w+\]/g, '');
    return promptOf(request) === working.vars.prompt ? completion(untagged, atCap) : completion(solve(request));
  });
  const [file] = await exported(folder, '--tasks', 'sustained_short', '--samples', '3', '--max-tokens', '500');
  const { run, value, stdout } = await runTask(folder, file, server, 'sim/solver');
  expect([run.state, value, stdout]).toEqual([
    expect.stringMatching(/COMPLETED/),
    0.6,
    expect.stringContaining(silent.metadata.id),
  ]);
  expect((await folder.report('runs')).providers).toMatchObject([
    { errors: 1, cutOff: 2, suites: { geometry: { score: 0.6, rows: 5 } } },
  ]);
});

test('a task also runs as a notebook, and its run file still holds the keys', async () => {
  const folder = project();
  const server = await serve((request) => completion(solve(request, { kind: 'ignores-transforms' })));
  const [file] = await exported(folder, '--tasks', 'shifting_short', '--samples', '3');
  const { code, value, stderr } = await runTask(folder, file, server, 'sim/flawed', ['-m', 'run_notebook']);
  expect([code, value], stderr).toEqual([0, 0.5]);
  expect((await folder.report('runs')).providers[0].tasks.shifting_short).toMatchObject({ score: 0.5, rows: 6 });
});

test('a suite of your own runs there with the Python that it brings, and its run file is read back', async () => {
  const folder = project();
  const python = 'def score_reply(reply, key, cut_off):\n    return float(reply.endswith(key["code"]))';
  const example = readFileSync(`${ROOT}/examples/own-suite/lookup.mjs`, 'utf8');
  folder.write('lookup.mjs', example.replace("name: 'lookup',", `$& python: ${JSON.stringify(python)},`));
  // Right with 2 lockers, and wrong with 8.
  const server = await serve((request) => {
    const [prompt, asked] = /^[\s\S]*code of locker (\d+)/.exec(promptOf(request));
    return completion(`Answer: ${prompt.includes('Locker 8') ? '0000' : prompt.split('\n')[asked - 1].slice(-5, -1)}`);
  });
  const [file] = await exported(folder, '--suite', './lookup.mjs', '--tasks', 'lockers_short');
  expect(await runTask(folder, file, server, 'sim/model')).toMatchObject({ code: 0, value: 0.5 });
  const [{ suites }] = (await folder.report('runs', '--suite', './lookup.mjs')).providers;
  expect(suites.lookup).toMatchObject({ score: 0.5, rows: 20 });
  expect(await folder.cli('report', 'runs')).toMatchObject({ code: 2, stderr: expect.stringMatching(/--suite/) });
});
