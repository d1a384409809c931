// `stress` and `span` treat a config as `promptfoo eval` does, and a killed run pays for no call twice.
import { chmodSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ONE_LOAD, read } from '../support/applications.js';
import { project } from '../support/project.js';
import { completion, openai, promptOf, serve } from '../support/server.js';
import { lockerTests } from '../support/stress.js';

/** A grader that passes a reply with a code in it, with a score of its own. Its reason shows what a rubric said of tone. */
const grading = ({ text }) =>
  completion(
    JSON.stringify({ pass: /K\d+X/.test(text), score: 0.75, reason: /tone=\w*/.exec(text)?.[0] ?? 'Read it' }),
  );

/**
 * Each reads a prompt, and all but the first answer only for lockers with an even number. The first adds its working
 * folder, and whether the config's `env` has reached the process.
 */
const PROVIDER_FILES = {
  'app.mjs': `export default class { id() { return 'js'; } async callApi(prompt) { return { output: prompt.match(/K\\d+X(?=. Asked)|$/)[0] + ' ' + [process.cwd(), process.env.SHADE] }; } }`,
  'app.py': `import re\ndef call_api(prompt, options, context):\n    found = re.search(r"K\\d*[02468]X(?=. Asked)", prompt)\n    return {"output": found[0] if found else "No idea"}\n`,
  'app.sh': `#!/bin/sh\nprintf '%s' "$1" | grep -o 'K[0-9]*[02468]X. Asked' || echo 'No idea'\n`,
};

const HOOKS = `import { appendFileSync } from 'node:fs';
const log = (step) => appendFileSync(new URL('steps.log', import.meta.url), step + '\\n');
process.send?.('ready');
export function everyStep(step, context) {
  log(step === 'afterAll' ? 'afterAll ' + context.results.length : step);
  if (step === 'beforeAll') context.suite.tests.push({ description: 'Added', vars: { prompt: 'K4X. Asked 4' }, assert: [{ type: 'contains', value: 'K4X' }] });
  if (step === 'beforeEach') Object.assign(context.test, { vars: { ...context.test.vars, greeting: 'Hello' }, metadata: { id: 'mine' } });
  if (step === 'afterEach') context.result.namedScores = { length: context.result.response.output.length };
  return context;
}`;

/** Whether the second sees the config's envPath depends on promptfoo's version, and on when its code was loaded. */
const RUBRICS = [
  { type: 'llm-rubric', value: 'file://rubric.txt' },
  { type: 'llm-rubric', value: 'Has tone={{ (env).TONE }}' },
];

const SUITE = `import { defineSuite } from 'promptfoo-attention';
export const { tests } = defineSuite({
  url: import.meta.url, name: 'codes', protocol: '1',
  axes: { digits: { unit: 'digits', least: 1, most: 2 } },
  tasks: () => [{ name: 'codes_all', axis: 'digits', standard: true, levels: [{ load: 1 }] }],
  sample: ({ sample }) => ({ load }) => ({
    test: { vars: { prompt: 'K' + (load > 1 ? 1 : 2) + 'X. Asked ' + sample }, assert: ${JSON.stringify(RUBRICS)} },
  }),
});`;

describe('a config in another folder, with JS, Python, HTTP and exec providers, a scenario, hooks and a grader', async () => {
  const server = await serve((request) =>
    request.json.model
      ? grading(request)
      : { body: { text: /K\d*[02468]X(?=. Asked)/.exec(request.json.prompt)?.[0] ?? 'No idea' } },
  );
  const folder = project({ slowStart: true });
  const http = { method: 'POST', body: { prompt: '{{prompt}}' }, transformResponse: 'json.text' };
  const config = {
    // The grader finds its server only through the config's own variables.
    env: { PROMPTFOO_PASS_RATE_THRESHOLD: '0', OPENAI_BASE_URL: server.url, OPENAI_API_KEY: 'test', SHADE: 'dark' },
    prompts: [{ id: 'file://prompt.txt', label: 'ask' }],
    providers: [
      { id: 'file://app.mjs', label: 'js', transform: 'output + "!"' },
      { id: 'file://app.py', label: 'python' },
      { id: server.url, label: 'http', config: http },
      { id: 'exec: ./app.sh', label: 'exec' },
    ],
    nunjucksFilters: { shout: 'shout.cjs' },
    commandLineOptions: { envPath: folder.write('app/tone.env', 'TONE=kind') },
    defaultTest: { options: { provider: 'openai:chat:grader' } },
    scenarios: ['file://scenario.yaml'],
    tests: [{ description: 'Plain', vars: { prompt: 'K1X. Asked 1' }, assert: [{ type: 'contains', value: 'K1X' }] }],
    extensions: ['file://hooks.mjs:everyStep'],
  };
  const files = {
    ...PROVIDER_FILES,
    'hooks.mjs': HOOKS,
    'suite.mjs': SUITE,
    'shout.cjs': 'module.exports = (text = "") => text.toUpperCase();',
    'prompt.txt': '{{greeting | shout}} {{prompt}}',
    'rubric.txt': 'Gives a code',
    'scenario.yaml': [
      {
        config: [{ vars: { prompt: 'K2X. Asked 2' } }],
        tests: [{ assert: [{ type: 'llm-rubric', value: 'file://rubric.txt' }] }],
      },
    ],
    'config.yaml': config,
  };
  for (const [name, content] of Object.entries(files)) chmodSync(folder.write(`app/${name}`, content), 0o755);

  /** Runs a command, and gives what a user would compare, with the hooks' steps and the grader's calls. */
  async function observe(run, file) {
    folder.write('app/steps.log', '');
    server.requests.length = 0;
    const { all } = await run();
    const results = folder.json(file).results.results;
    const steps = folder.read('app/steps.log').trim().split('\n');
    const brief = ({ provider, prompt, response, success, score, namedScores, gradingResult, testCase }) =>
      JSON.stringify([
        provider.label,
        prompt.raw,
        response.output,
        success,
        score,
        namedScores,
        gradingResult.reason,
        gradingResult.componentResults?.map(({ reason }) => reason),
        testCase.assert.map(({ type }) => type),
      ]);
    const counts = Object.fromEntries(
      [...new Set(steps)].map((step) => [step, steps.filter((each) => each === step).length]),
    );
    return { all, results, brief, steps: counts, graderCalls: server.requests.filter(({ json }) => json.model).length };
  }

  test('stress gives the results of promptfoo eval at load 0, and the same verdicts under load', async () => {
    const plain = await observe(() => folder.evaluate('-c', 'app/config.yaml', '--no-cache'), 'results.json');
    expect(plain.results.map(({ success }) => success).sort()).toEqual([
      ...Array(3).fill(false),
      ...Array(9).fill(true),
    ]);
    const flags = ['--var', 'prompt', '--loads', '100', '--positions', 'end', '--with', 'filler', '--no-probe'];
    const { all, results, brief, steps, graderCalls } = await observe(
      () => folder.cli('stress', '-c', 'app/config.yaml', ...flags),
      'stress.json',
    );
    const at = (load) => results.filter(({ testCase }) => testCase.metadata.load === load);
    expect(at('0').map(brief).sort(), all).toEqual(plain.results.map(brief).sort());
    expect(at('100').filter(({ success }) => success)).toHaveLength(9);
    expect({ steps, graderCalls }).toEqual({
      steps: { beforeAll: 1, beforeEach: 24, afterEach: 24, 'afterAll 24': 1 },
      graderCalls: 8,
    });
  });

  test('span gives the results of promptfoo eval on its rows, and runs each hook and grader once for each', async () => {
    const flags = ['--suite', './app/suite.mjs', '--budget', '1M', '--precision', '100'];
    const search = await observe(() => folder.cli('span', '-c', 'app/config.yaml', ...flags), 'span.json');
    const rows = search.results.length;
    expect(rows, search.all).toBeGreaterThan(30);
    expect(search).toMatchObject({
      steps: { beforeAll: 1, beforeEach: rows, afterEach: rows, [`afterAll ${rows}`]: 1 },
      graderCalls: 2 * rows,
    });
    expect(new Set(search.results.map(({ success }) => success))).toEqual(new Set([true, false]));

    const tests = search.results.map(({ provider, vars }) => ({
      vars: { prompt: vars.prompt },
      assert: RUBRICS,
      providers: [provider.label],
    }));
    folder.write('app/rows.yaml', { ...config, tests, scenarios: undefined });
    const plain = await observe(() => folder.evaluate('-c', 'app/rows.yaml', '--no-cache'), 'results.json');
    const same = plain.results.filter(({ testCase }) => testCase.description !== 'Added');
    expect(search.results.map(search.brief).sort()).toEqual(same.map(plain.brief).sort());
  });
});

test('after kill -9 the worker stops, and --resume pays only for the calls that were in flight', async () => {
  let run;
  const answered = [];
  const server = await serve((request, count) => {
    if (count === 13) return void run.child.kill('SIGKILL');
    answered.push(request.text);
    return request.json.model === 'grader' ? grading(request) : completion(`${read(promptOf(request)).code} #${count}`);
  });
  const folder = project();
  const tests = lockerTests(3).map((each) => ({
    ...each,
    assert: [
      { type: 'llm-rubric', value: 'Gives a code', metric: 'code' },
      { type: 'llm-rubric', value: 'Is brief' },
    ],
  }));
  folder.write('promptfooconfig.yaml', {
    prompts: ['{{context}}\n{{question}}'],
    providers: [openai(server, 'm')],
    defaultTest: { options: { provider: openai(server, 'grader', { apiKey: 'MARKER-key' }) } },
    tests,
    evaluateOptions: { maxConcurrency: 1 },
  });
  run = folder.launch('promptfoo-attention', ['stress', ...ONE_LOAD]);
  await run.done;
  const journal = folder.read('stress.journal');
  expect(journal).not.toContain('MARKER');

  expect(await folder.cli('stress', ...ONE_LOAD)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(
      /stress.journal holds 4 paid calls of a run that did not finish. Add --resume .* --no-cache/,
    ),
  });
  expect({ calls: server.requests.length, journal: folder.read('stress.journal') }).toEqual({ calls: 13, journal });

  expect(await folder.cli('stress', ...ONE_LOAD, '--resume')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('which holds 4 paid calls'),
  });
  // Twelve replies, each with two grades.
  expect({ calls: answered.length, distinct: new Set(answered).size }).toEqual({ calls: 36, distinct: 36 });
  expect(folder.json('stress.json').results.results).toMatchObject(
    Array(12).fill({
      success: true,
      score: 0.75,
      namedScores: { code: 0.75 },
      testCase: { assert: Array(2).fill({ type: 'llm-rubric' }) },
    }),
  );
  expect(readdirSync(folder.folder).filter((name) => name.includes('journal'))).toEqual([]);
});
