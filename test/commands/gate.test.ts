import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { baseline, project, ROOT } from '../support/project.js';
import { completion, openai, serve, solve } from '../support/server.js';

const OPTIONS = { tasks: ['*_short', '*_n12'], samples: 3, draws: 'independent' };

test('a run that gets a real Ctrl-C cannot be judged, from any of its files', async () => {
  let running;
  const server = await serve((request, count) => {
    if (count === 8) running.child.kill('SIGINT');
    return completion(solve(request));
  });
  const folder = project();
  folder.configure({ providers: [openai(server, 'model')], options: OPTIONS, evaluateOptions: { maxConcurrency: 1 } });
  running = folder.launch('promptfoo', ['eval', '--no-table', '-o', 'stopped.jsonl']);
  await running.done;
  await folder.promptfoo('export', 'eval', 'latest', '-o', 'stopped.json');
  for (const file of ['stopped.jsonl', 'stopped.json']) {
    expect(await folder.cli('check', file, '--min', 'geometry=0.5')).toMatchObject({
      code: 2,
      stdout: expect.stringMatching(
        /CANNOT JUDGE model: the run lacks \d+ of its 27 rows \(.*6 shifting and 9 distraction\)/,
      ),
    });
  }
  // The call that was in flight may have been stored as an error.
  const partial = ['--min', 'selective=0.5', '--allow-partial', '--max-errors', '0.5'];
  expect((await folder.cli('check', 'stopped.jsonl', ...partial)).code).toBe(0);
  expect((await folder.cli('snapshot', 'stopped.jsonl', '--out', 'baseline.json')).code).toBe(2);
  expect(existsSync(folder.path('baseline.json'))).toBe(false);
});

test('a snapshot gates the hook, which also sees a filter and a replay from the cache', async () => {
  const folder = project();
  const server = await serve((request) => completion(solve(request)));
  const configure = (provider, attention) =>
    folder.configure({ providers: [provider], options: OPTIONS, metadata: { attention } });
  configure(openai(server, 'model'), {});
  expect((await folder.inLibrary()).code).toBe(0);
  const snapshot = (out) => folder.cli('snapshot', 'results.json', '--out', out);
  expect([
    await snapshot('baseline.json'),
    await snapshot('baseline.json'),
    await snapshot('results.json'),
  ]).toMatchObject([{ code: 0 }, { code: 0 }, { code: 2 }]);

  const attention = { against: 'baseline.json', allowCached: true };
  configure(openai(server, 'model'), attention);
  expect(await folder.inLibrary()).toMatchObject({ code: 0, stdout: expect.stringContaining('no model was called') });
  expect(await folder.evaluate('--filter-metadata', 'suite=geometry')).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('lacks 9 of its 27 rows (9 distraction)'),
  });
  configure(baseline('origin', {}, 'model'), attention);
  expect(await folder.inLibrary()).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/shifting: down 1.000.*gave-origin/),
  });
});

test("promptfoo's --filter-failing makes a run that is not whole, and raises no score", async () => {
  const folder = project();
  const configure = (seed) =>
    folder.configure({ providers: [baseline('forgetful', { rate: 0.15, seed }, 'model')], options: OPTIONS });
  configure(1);
  await folder.inLibrary({ out: 'first.json' });
  configure(2);
  await folder.evaluate('--filter-failing', 'first.json');
  expect(await folder.cli('check', 'results.json', '--against', 'first.json')).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('The rows of results.json were picked by their low scores in first.json'),
  });
  const [merged, first] = [await folder.report('first.json', 'results.json'), await folder.report('first.json')];
  expect(merged.providers[0].suites).toEqual(first.providers[0].suites);
});

test('check compares span files, and holds one to a floor', async () => {
  const [{ cli }, file] = [project(), `${ROOT}/test/fixtures/stored/span-0.121.json`];
  expect(await cli('check', file, '--against', file)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('shifting span: from 0.4 transforms'),
  });
  expect((await cli('check', file, '--min-span', 'shifting=2')).code).toBe(1);
});
