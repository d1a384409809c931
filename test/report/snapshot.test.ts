import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { entriesOf } from '../../analysis/entries.js';
import { attentionTests } from '../../index.js';
import { play } from '../../providers/baseline/play.js';
import { snapshotFile, snapshotText } from '../../report/write-snapshot.js';
import { SUITES } from '../../suites/list.js';
import { project, ROOT } from '../support/project.js';
import { asFile, entries, judge, reportOn, resultsIn, run } from '../support/results.js';

const { write } = project({ linked: false });
const ROWS = attentionTests({ seed: 'private-seed', draws: 'independent' });
const model = (rate, seed) =>
  run('a', ROWS, ({ vars, metadata }) =>
    metadata.id === ROWS[7].metadata.id
      ? { error: `Could not read: ${vars.prompt}` }
      : {
          output: play(vars.prompt, { kind: 'forgetful', rate, seed }),
          tokenUsage: { prompt: Math.ceil(vars.prompt.length / 3), completion: 12_345 },
          cost: 0.015625,
        },
  );
const RESULTS = model(0.5, 1);
const TEXT = snapshotText(entries(RESULTS), SUITES, false);
const opened = async (name, content) => entriesOf(await resultsIn([write(name, content)]));

test('a snapshot of a default run is under 50 KB, with a row a line and nothing that was said', () => {
  expect(Buffer.byteLength(TEXT)).toBeLessThan(50_000);
  expect(TEXT.match(/^\{"id":.*\},?$/gm)).toHaveLength(198);
  expect(TEXT).not.toMatch(/private-seed|Point|Answer|Could not read/);
});

test('it gives the figures of its run, and a snapshot of it is the same but for the name of its seed', async () => {
  const figures = (all) =>
    reportOn(all).providers.map(({ misses: _misses, examples: _examples, errorMessages: _errors, ...rest }) => rest);
  const again = await opened('baseline.json', TEXT);
  expect(figures(again)).toEqual(figures(entries(RESULTS)));
  const bare = (text) => text.replace(/"batch":"\w+"/g, '');
  expect(bare(snapshotText(again, SUITES, false))).toBe(bare(TEXT));
});

test('the gate gives the verdict against it that it gives against its run', async () => {
  const [old, now] = [entries(model(0.01, 2)), entries(model(0.2, 3))];
  const verdict = judge(now, await opened('old.json', snapshotText(old, SUITES, false)), { maxErrors: 0.05 });
  expect(verdict).toEqual(judge(now, old, { maxErrors: 0.05 }));
  expect(verdict[0]).toBe('fail');
});

test('a run that lacks rows is refused, or kept with what it lacks', async () => {
  const partial = entries(RESULTS.slice(0, 120));
  expect(() => snapshotText(partial, SUITES, false)).toThrow(/lacks 78 of its 198 rows.*--allow-partial/);
  const kept = await opened('partial.json', snapshotText(partial, SUITES, true));
  expect(judge(entries(RESULTS), kept)).toEqual(['unjudged', expect.stringContaining('earlier run lacks 78')]);
});

const SMALL = RESULTS.slice(8, 14);

test.each([
  ['windows.JSON', `\uFEFF${TEXT.replaceAll('\n', '\r\n')}`, 198],
  ['formatted.json', JSON.stringify(JSON.parse(TEXT), null, 2), 198],
  ['snapshot.json.gz', gzipSync(TEXT), 198],
  ['results.json.gz', gzipSync(JSON.stringify(asFile(SMALL))), 6],
  ['results.JSONL.GZ', gzipSync(SMALL.map((each) => JSON.stringify(each)).join('\r\n')), 6],
  ['packed-in-secret.json', gzipSync(JSON.stringify(asFile(SMALL))), 6],
])('%s opens', async (name, content, calls) => {
  expect((await opened(name, content))[0].results).toHaveLength(calls);
});

test.each([
  ['newer.json', TEXT.replace(':1,', ':2,'), /newer promptfoo-attention. Upgrade/],
  ['edited.json', TEXT.replace('"kind":0', '"kind":99'), /damaged snapshot/],
  ['high.json', TEXT.replace(/"score":[\d.]+/, '"score":7'), /damaged snapshot/],
  ['hollow.json', '{"attentionSnapshot":1,"kinds":[],"entries":[]}', /holds no results/],
  ['cut.json.gz', gzipSync(TEXT).subarray(0, 500), /gzip file that is cut off/],
  ['empty.jsonl.gz', gzipSync(''), /is empty/],
])('%s is refused plainly', async (name, content, message) => {
  await expect(opened(name, content)).rejects.toThrow(message);
});

test('it is not written under a name that would be read as another format', () => {
  expect(() => snapshotFile({ path: 'baseline.jsonl' })).toThrow(/End it in .json/);
});

test('it cannot be graded again', async () => {
  await expect(resultsIn([write('again.json', TEXT)], { rescore: true })).rejects.toThrow(/holds no replies/);
});

test('the stored snapshot of version 1 opens', async () => {
  const stored = entriesOf(await resultsIn([`${ROOT}/test/fixtures/stored/snapshot-1.json`]));
  expect(reportOn(stored).providers).toMatchObject([
    { tasks: { shifting_short: { score: 0.5, rows: 2 } }, slips: { 'skipped-transforms': 3 } },
  ]);
});
