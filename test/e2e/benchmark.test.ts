import { cpSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { baseline, project, ROOT } from '../support/project.js';

const scoresOf = (results, label) =>
  results.filter(({ provider }) => (provider.label || provider.id).startsWith(label)).map(({ score }) => score);

test("the checkout's own config runs all 198 rows, and report finds the stored eval", async () => {
  const folder = project();
  cpSync(`${ROOT}/promptfooconfig.yaml`, folder.path('promptfooconfig.yaml'));
  symlinkSync(`${ROOT}/dist`, folder.path('dist'));
  expect(await folder.cli('report')).toMatchObject({ code: 2, stderr: expect.stringMatching(/no stored eval/) });

  const { code, stdout, results } = await folder.evaluate();
  expect([code, results.length]).toEqual([0, 3 * 198]);
  expect(scoresOf(results, 'solver')).toEqual(Array(198).fill(1));
  expect(stdout).toMatch(/ignores-transforms \(simulated\) +0\.72 /);
  const [fromFile, stored, rescored] = await Promise.all([
    folder.report('results.json'),
    folder.report(),
    folder.report('results.json', '--rescore'),
  ]);
  expect(fromFile.providers.map(({ simulated }) => simulated)).toEqual([true, true, true]);
  expect(stored).toEqual(fromFile);
  expect(rescored).toEqual(fromFile);
});

test("promptfoo's echo provider scores 0 on every row", async () => {
  const folder = project();
  folder.configure({ providers: ['echo'] });
  const { code, results } = await folder.inLibrary();
  expect([code, scoresOf(results, 'echo')]).toEqual([0, Array(198).fill(0)]);
});

test('an option can come from the environment, and a filter that leaves no rows fails the run', async () => {
  const folder = project({ env: { N: '2' } });
  folder.configure({ providers: [baseline('solver')], options: { samples: '{{env.N}}', tasks: ['sustained_short'] } });
  expect((await folder.evaluate()).results).toHaveLength(4);
  expect(await folder.evaluate('--filter-metadata', 'task=none')).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/No attention rows ran/),
  });
});

test('the hook applies the gate, and check gives the same verdict', async () => {
  const folder = project();
  const options = { tasks: ['shifting_*'], samples: 4 };
  folder.configure({ providers: [baseline('solver', {}, 'model')], options });
  await folder.inLibrary({ out: 'old.jsonl' });
  folder.configure({
    providers: [baseline('no-propagation', {}, 'model')],
    options,
    metadata: { attention: { against: 'old.jsonl' } },
  });
  const hooked = await folder.evaluate();
  const checked = await folder.cli('check', 'results.json', '--against', 'old.jsonl');
  expect([hooked.code, checked.code, hooked.results.length]).toEqual([1, 1, 24]);
  expect(checked.stdout).toMatch(/FAIL model \(simulated\), geometry: down/);
  expect(hooked.stdout).toContain(checked.stdout.split('\nNext\n')[0]);
  const codes = [
    ['old.jsonl', '--min', 'geometry=0.99'],
    ['results.json', '--min', 'geometry=0.99'],
    ['absent.json'],
    ['old.jsonl', '--min', 'x'],
  ];
  expect(await Promise.all(codes.map(async (args) => (await folder.cli('check', ...args)).code))).toEqual([0, 1, 2, 2]);
});

test('shards in JSON and JSONL, and frozen rows, give the scores of the whole run', async () => {
  const folder = project();
  const providers = [baseline('forgetful', { rate: 0.05 })];
  const figures = async (...files) =>
    (await folder.report(...files)).providers.map(({ tasks, calls, slips }) => ({ tasks, calls, slips }));
  const runInto = async (file, config) => {
    folder.configure({ providers, ...config });
    const { code, all } = await folder.inLibrary({ out: file });
    expect(code, all).toBe(0);
  };
  const options = { samples: 2, tasks: ['*_long', '*_n12'] };
  await runInto('whole.json', { options });
  await runInto('one.json', { options: { ...options, shard: '1/2' } });
  await runInto('two.jsonl', { options: { ...options, shard: '2/2' } });
  const whole = await figures('whole.json');
  expect(whole[0].calls).toBe(18);
  expect(await figures('one.json', 'two.jsonl', 'one.json')).toEqual(whole);

  for (const name of ['rows.yaml', 'rows.jsonl']) {
    expect((await folder.cli('generate', '--samples', '2', '--tasks', '*_long,*_n12', '--out', name)).code).toBe(0);
    await runInto(`from-${name}.json`, { tests: `file://${name}` });
    expect(await figures(`from-${name}.json`)).toEqual(whole);
  }
});
