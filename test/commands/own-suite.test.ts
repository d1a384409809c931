import { cpSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { project, ROOT } from '../support/project.js';
import { completion, openai, serve } from '../support/server.js';

describe('the example suite', () => {
  const folder = project();
  cpSync(`${ROOT}/examples/own-suite`, folder.folder, { recursive: true });
  const SUITE = ['--suite', './lookup.mjs'];

  test('is under 80 lines', () => {
    expect(folder.read('lookup.mjs').split('\n').length).toBeLessThan(80);
  });

  test('runs in promptfoo eval, and gets a report and a gate with or without --suite', async () => {
    const { code, results, all } = await folder.evaluate();
    expect([code, results.length], all).toEqual([0, 40]);
    // The skimmer reads 20 lockers.
    const right = results.filter(({ vars }) => /code of locker (\d+)/.exec(vars.prompt)[1] <= 20).length;
    expect([right > 20, right < 40]).toEqual([true, true]);
    expect(all).toMatch(new RegExp(`skimmer \\(simulated\\) scores ${(right / 40).toFixed(2)}`));
    for (const flags of [[], SUITE, [...SUITE, '--rescore']]) {
      expect((await folder.report('results.json', ...flags)).providers).toMatchObject([
        {
          suites: { lookup: { score: expect.closeTo(right / 40), rows: 40 } },
          tasks: { lockers_short: { score: 1 } },
          slips: { 'other-locker': 40 - right },
        },
      ]);
    }
    const check = async (floor) => (await folder.cli('check', 'results.json', '--min', floor)).code;
    expect([await check('lockers_short=0.9'), await check('lookup=0.99'), await check('lokup=0.1')]).toEqual([0, 1, 2]);
    expect((await folder.cli('report', 'results.json', '--rescore')).stderr).toMatch(/Name its file with --suite/);
  });

  test('gets a span search', async () => {
    const { code, stdout } = await folder.cli('span', ...SUITE, '--budget', '300k');
    const [line, low, high] = /lockers: 50% at [\d.]+ lockers \(([\d.]+) to ([\d.]+)\)/.exec(stdout);
    // Of 40 lockers, the skimmer reads half.
    expect([code, low <= 40, high >= 40]).toEqual([0, true, true]);
    expect((await folder.cli('report', 'span.json')).stdout).toContain(line);
  });

  test('works in generate, show, audit and init, and Kaggle says what it lacks', async () => {
    for (const samples of ['2', '1'])
      expect((await folder.cli('generate', ...SUITE, '--samples', samples, '--out', 'rows.jsonl')).code).toBe(0);
    const row = JSON.parse(folder.read('rows.jsonl').split('\n')[1]);
    const shown = (await folder.cli('show', row.metadata.id, ...SUITE)).stdout;
    expect([shown.includes(row.vars.prompt), shown.includes(`"${row.assert[0].config.code}"`)]).toEqual([true, true]);
    expect(await folder.cli('audit', ...SUITE)).toMatchObject({ code: 0, stdout: expect.stringMatching(/PASS/) });
    expect((await folder.cli('init', ...SUITE)).code).toBe(0);
    expect(folder.read('promptfooconfig.attention.yaml')).toContain('file://lookup.mjs:tests');
    expect(await folder.cli('kaggle', 'export', ...SUITE, '--out', 'tasks')).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/Give the suite a python field/),
    });
  });

  test('is the one that the docs show', () => {
    const page = readFileSync(`${ROOT}/docs/own-suite.md`, 'utf8');
    const blocks = Array.from(page.matchAll(/```js\n(.*?)```/gs), ([, code]) => code);
    const bare = (code) => code.replace(/\s+/g, ' ').trim();
    expect(blocks.length).toBeGreaterThan(2);
    for (const block of blocks) expect(bare(folder.read('lookup.mjs'))).toContain(bare(block));
  });

  test.each([
    ['geomtry', /Did you mean "geometry"/],
    ['./absent.mjs', /absent\.mjs/],
    ['./skimmer.mjs', /exports no suite/],
  ])('--suite %s is refused plainly', async (name, message) => {
    const { code, stderr } = await folder.cli('generate', '--suite', name);
    expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
    expect(stderr).not.toMatch(/\n\s+at /);
  });
});

const suiteFile = (name, body) => `import { defineSuite } from 'promptfoo-attention';
export const { tests, grade } = defineSuite({
  url: import.meta.url, name: '${name}', protocol: '1', samples: 3,
  axes: { ${name}_size: { unit: 'words', least: 1, most: 9 } },
  tasks: () => [{ name: '${name}_all', axis: '${name}_size', standard: true, levels: [{ load: 1 }, { load: 2 }] }],
  ${body}
});`;

test("a chat reaches the server whole, and promptfoo's own assertions can score a row", async () => {
  const server = await serve(() => completion('1'));
  const folder = project({ env: { SECRET: 'hidden' } });
  const chat = `[{ role: 'system', content: '{{env.SECRET}}' }, { role: 'user', content: 'Say ' + load + ' #' + sample }]`;
  folder.write(
    'chat.mjs',
    suiteFile(
      'chat',
      `sample: ({ sample }) => ({ load }) => ({ input: ${chat}, key: { load } }),
      grade: ({ text }, { load }) => ({ score: Number(text === String(load)), answer: text })`,
    ),
  );
  const own = `{ vars: { prompt: 'Write ' + load + ' #' + sample }, assert: [{ type: 'equals', value: String(load) }] }`;
  folder.write('own.mjs', suiteFile('own', `sample: ({ sample }) => ({ load }) => ({ test: ${own} })`));
  folder.configure({ providers: [openai(server, 'model')], tests: ['file://chat.mjs:tests', 'file://own.mjs:tests'] });
  const { code, all } = await folder.inLibrary();
  expect(code, all).toBe(0);
  expect(server.requests.map(({ json }) => json.messages)).toContainEqual([
    { role: 'system', content: '{{env.SECRET}}' },
    { role: 'user', content: 'Say 2 #1' },
  ]);
  expect((await folder.report('results.json')).providers).toMatchObject([
    { suites: { chat: { score: 0.5, rows: 6 }, own: { score: 0.5, rows: 6 } }, errors: 0 },
  ]);
});
