// The files in test/fixtures/stored were written by releases. Never write one again: every later release must open it.
import { cpSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { baseline, project, ROOT } from '../support/project.js';

const stored = (name) => `${ROOT}/test/fixtures/stored/${name}`;
const PROVIDERS = [baseline('ignores-transforms', {}, 'model')];
/** What the first release printed for this search. */
const SPAN = 'shifting: 50% at 0.4 transforms (0 to 1)';

/** A journal is resumed only with these very files. */
const STRESSED_APP = `export default class {
  id() { return 'app'; }
  async callApi(prompt) { return prompt.startsWith('The code') && prompt.length > 200 ? { error: 'HTTP 400' } : { output: prompt.slice(0, 28) }; }
}
`;
const STRESSED_CONFIG = `prompts: ['{{context}} {{question}}']
providers: [file://app.mjs]
tests:
  - description: Locker
    vars: { question: What is the code?, context: The code of locker 1 is K1X. }
    assert: [{ type: contains, value: K1X }]
`;

test('a span file gives the span that it gave', async () => {
  for (const flags of [[], ['--rescore']])
    expect((await project().cli('report', stored('span-0.121.json'), ...flags)).stdout).toContain(SPAN);
});

test.each(['span-1.journal', 'span-2.journal'])('a search goes on from %s with no new call', async (name) => {
  const folder = project();
  cpSync(stored(name), folder.path('span.journal'));
  // A mark in each stored reply tells it from one that was asked for again.
  folder.write('span.journal', folder.read('span.journal').replaceAll('"output":"', '"output":"Stored.\\n'));
  folder.configure({ providers: PROVIDERS });
  const search = ['span', '--axis', 'shifting', '--budget', '8k'];
  expect((await folder.cli(...search)).stderr).toContain('Add --resume');
  expect((await folder.cli(...search, '--resume')).stdout).toContain(SPAN);
  const marks = folder.json('span.json').results.results.map(({ response }) => response.output.startsWith('Stored.'));
  expect(marks).toEqual(Array(13).fill(true));
});

test.each(['rows-1.yaml', 'rows-1.jsonl'])('the frozen %s runs and scores as it did', async (name) => {
  const folder = project();
  cpSync(stored(name), folder.path(name));
  folder.configure({ providers: PROVIDERS, tests: `file://${name}` });
  expect((await folder.evaluate()).code).toBe(0);
  // Right with no transform, and wrong with one.
  expect((await folder.report('results.json')).providers).toMatchObject([
    { tasks: { shifting_short: { score: 0.5, rows: 2 } }, slips: { 'skipped-transforms': 3 } },
  ]);
});

test('stress results give their curve and the test that broke', async () => {
  // The provider read only the first 28 characters, so it passed with no load and at the start.
  expect((await project().report(stored('stress-1.json'))).providers).toMatchObject([
    {
      curves: { documents: { points: [{ score: 1 }, { load: 100, score: 0.5 }] } },
      broken: [{ test: 'Locker', load: 100, positions: ['end'], before: 'The code of locker 1 is K1X.' }],
    },
  ]);
});

describe('a stress run of one test, whose provider read only the first 28 characters', () => {
  test('gives the request of a row from its case', async () => {
    const { stdout } = await project().cli(
      'show',
      'documents_stress.100.414108.d9d85d600965',
      '--from',
      stored('stress-2.json'),
    );
    expect(stdout).toMatch(
      /^Row \S+\n\nPROMPT\nOur gardener .*K1X\. What is the code\?\n\nADDED: 2 items\nfiller#281\n/s,
    );
  });

  test('of protocol 1 is shown without a case, and is never set against one of protocol 2', async () => {
    const { cli } = project();
    const [{ testCase }] = JSON.parse(readFileSync(stored('stress-1.json'), 'utf8')).results.results;
    expect((await cli('show', testCase.metadata.id, '--from', stored('stress-1.json'))).stdout).toContain(
      'stored without its case',
    );
    expect((await cli('report', stored('stress-1.json'), stored('stress-2.json'))).stderr).toContain('protocol 2');
  });

  /** The positions and grades of the rows that a journal answered for. */
  async function resumedRows(name, app = STRESSED_APP, config = STRESSED_CONFIG) {
    const folder = project();
    folder.write('app.mjs', app);
    folder.write('promptfooconfig.yaml', config);
    folder.write('stress.journal', readFileSync(stored(name)));
    await folder.cli(...'stress --var context --loads 100 --positions start,end --with filler --resume'.split(' '));
    const cached = folder.json('stress.json').results.results.filter(({ response }) => response.cached);
    return cached.map(({ testCase, success }) => `${testCase.metadata.position} ${success}`).sort();
  }

  test.each(['stress-2.journal', 'stress-3.journal'])('goes on from %s', async (name) => {
    expect(await resumedRows(name)).toEqual(['end false', 'none true']);
  });

  test('goes on from a journal that lists what it left out of each reply', async () => {
    // The transform mentions the raw body, and only the loaded reply had one.
    const app = STRESSED_APP.replace('28) }', "28), raw: prompt.length > 200 ? 'body' : undefined }");
    const config = `${STRESSED_CONFIG}    options: { transform: 'context.metadata?.raw ?? output' }\n`;
    expect(await resumedRows('stress-3-dropped.journal', app, config)).toEqual(['none true']);
  });
});

test('a tracking snapshot gives its scores, and a history of it has the fields that it had', async () => {
  const folder = project();
  const history = await folder.report(
    '--history',
    stored('tracking-snapshot-1.json'),
    stored('tracking-snapshot-1.json'),
    '--public',
  );
  const { about: _about, ...kept } = JSON.parse(readFileSync(stored('history-1.json'), 'utf8'));
  expect(history).toMatchObject({
    version: 1,
    runs: kept.runs,
    history: [{ label: 'stale', points: [{ score: 0.5 }, { score: 0.5 }] }],
  });
  expect(Object.keys(history.history[0].points[1])).toEqual(
    expect.arrayContaining(Object.keys(kept.history[0].points[1])),
  );
});

describe('a stress snapshot that holds mean scores, a command line and the text of its prompts', () => {
  const folder = project();

  test.each(['stress-snapshot-1.json', 'stress-snapshot-1-named.json'])(
    '%s is scored by pass or fail, and pairs by its names',
    async (name) => {
      // Each loaded row met three of its four assertions.
      expect((await folder.report(stored(name))).providers).toMatchObject(
        Array(2).fill({
          provider: 'exec: ./app.sh',
          suites: { stress: { score: 0.5 } },
          limits: { documents: { held: 0, broke: 100 } },
        }),
      );
      const { code, stdout } = await folder.cli(
        'check',
        stored('stress-snapshot-1-named.json'),
        '--against',
        stored(name),
      );
      expect(stdout.match(/PASS exec: .\/app.sh \/ prompt \d, stress: no change/g), stdout).toHaveLength(2);
      expect(code).toBe(0);
    },
  );

  test.each([
    ['does not say which rows passed', /"spanValue":\d,/g, ''],
    ['has an error that may be a transform that threw', /"score":0.75.*"end"\]/g, '"outcome":"error"'],
  ])('one that %s is named in a comparison', async (_name, pattern, replacement) => {
    folder.write('old.json', readFileSync(stored('stress-snapshot-1.json'), 'utf8').replace(pattern, replacement));
    expect(await folder.cli('check', stored('stress-snapshot-1-named.json'), '--against', 'old.json')).toMatchObject({
      code: 2,
      stdout: expect.stringContaining('old.json is a snapshot, and those calls cannot be rescored by pass or fail'),
    });
  });
});

test('a snapshot of a sweep keeps its control and its metrics', async () => {
  const [{ limits, limitBasis, metrics }] = (await project().report(stored('snapshot-sweep.json'))).providers;
  expect(limits.sweep).toEqual({ held: 10, broke: 30, unit: 'topK' });
  expect(limitBasis.sweep.control).toBe(3);
  // Each of three tests has four rows, and only the heaviest is wrong.
  expect(metrics).toMatchObject({ correct: { score: 0.75 }, brief: { score: 1 } });
});

test("an agent's run, its explanation and its kept test open", async () => {
  const folder = project();
  const { providers, explained } = await folder.report(stored('agent-2.json'), stored('explained-1.json'));
  expect(providers[0].broken).toMatchObject([
    { slip: 'stale-argument', call: { expected: 'track_order(order_id: "ORD-6142")' } },
  ]);
  expect(explained.breaks).toMatchObject([
    { test: 'Track an order named earlier', axis: 'tool-results', cause: 'position' },
  ]);

  cpSync(`${ROOT}/examples/agent`, folder.folder, { recursive: true });
  const extensions = [`file://${folder.write('attention.mjs', "export * from 'promptfoo-attention';\n")}:beforeAll`];
  const { results } = await folder.inLibrary({
    prompts: ['file://prompt.mjs'],
    tests: `file://${stored('kept-1.yaml')}`,
    extensions,
    cache: false,
  });
  expect(results).toMatchObject([{ success: false, response: { output: [{ function: { name: 'track_order' } }] } }]);
});

test('runs that stopped early give their verdicts, and say why they stopped', async () => {
  // The provider fails on a prompt of over 700 characters, which 200 added tokens make.
  const folder = project();
  expect((await folder.report(stored('stopped-snapshot-1.json'))).providers).toMatchObject([
    { limits: { documents: { held: 100, broke: 200 } }, limitBasis: { documents: { stopped: { why: 'precision' } } } },
  ]);
  const { code, stdout } = await folder.cli('check', stored('stopped-1.json'), '--max-drop', 'documents=0.1');
  expect([code, stdout]).toEqual([1, expect.stringContaining('stopped as soon as the gate could judge')]);
});
