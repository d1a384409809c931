import { truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { entriesOf } from '../../analysis/entries.js';
import { attentionTests } from '../../index.js';
import { project, ROOT } from '../support/project.js';
import { asFile, reportOn, resultsIn, run } from '../support/results.js';

const { write, path } = project({ linked: false });
const ROWS = attentionTests({ samples: 1, tasks: ['sustained_short', '*k2_n12'] });
const RESULTS = run('a', ROWS, { kind: 'solver' });
const JSON_TEXT = JSON.stringify(asFile(RESULTS), null, 2);
const LINES = RESULTS.map((result) => JSON.stringify(result));
const THEIRS = { testCase: { vars: { text: 'Hello' }, metadata: { suite: 'geometry' } }, score: 0 };
const scores = async (file, options) => (await resultsIn([file], options)).map(({ grade }) => grade?.score);

test.each([
  ['plain.json', JSON_TEXT],
  ['windows.JSON', `\uFEFF${JSON_TEXT.replaceAll('\n', '\r\n')}\r\n`],
  ['powershell.json', Buffer.from(`\uFEFF${JSON_TEXT}`, 'utf16le')],
  ['lines.jsonl', `\uFEFF\r\n${LINES.join('\r\n\r\n')}`],
  ['mixed.json', JSON.stringify(asFile([THEIRS, ...RESULTS]))],
])('reads %s', async (name, content) => {
  expect(await scores(write(name, content))).toEqual([1, 1, 1]);
});

test.each([
  ['cut.json', JSON_TEXT.slice(0, 5000), /cut.json is cut off/],
  ['cut.jsonl', LINES.join('\n').slice(0, -9), /Line 3 of .*cut.jsonl is cut off/],
  ['empty.json', '', /empty.json is empty/],
  ['empty.jsonl', '\n\n', /empty.jsonl is empty/],
  ['table.csv', 'a,b\n1,2', /table.csv is not JSON/],
  ['package.json', '{"name": "x"}', /package.json is not a promptfoo results file/],
  [
    'v2.json',
    '{"results": {"version": 2, "results": [{"prompt": {}}]}}',
    /v2.json has results version 2, from an older promptfoo/,
  ],
  ['null.json', 'null', /null.json is not a promptfoo results file/],
  ['rows.jsonl', JSON.stringify(ROWS[0]), /rows.jsonl holds rows to run, not results/],
  ['bad-score.json', JSON_TEXT.replace('"score": 1', '"score": "1"'), /bad-score.json holds a damaged result/],
  ['none.json', JSON.stringify(asFile([])), /none.json holds no results/],
  ['theirs.json', JSON.stringify(asFile([THEIRS])), /theirs.json holds 1 results, but none for an attention row/],
  [
    'damaged.json',
    JSON_TEXT.replace('"load": "3"', '"load": "x"'),
    /damaged.json holds a damaged result for row sustained_short/,
  ],
  [
    'other.run.json',
    '{"taskVersion": {"name": "Trivia"}, "modelVersion": {}}',
    /other.run.json is a run of another Kaggle benchmark, the task "Trivia"/,
  ],
])('refuses %s with its name and the cause', async (name, content, message) => {
  await expect(scores(write(name, content))).rejects.toThrow(message);
});

test('refuses a missing file, an empty folder, and JSON past the size limit', async () => {
  await expect(scores(path('absent.json'))).rejects.toThrow(/absent.json: there is no such file/);
  write('folder/notes.txt', '');
  await expect(scores(path('folder'))).rejects.toThrow(/folder with no \*.run.json/);
  truncateSync(write('huge.json', '{'), 201e6);
  await expect(scores(path('huge.json'))).rejects.toThrow(/huge.json is 201 MB.*limit for JSON is 200 MB. Use JSONL/);
});

test('rescoring grades the stored replies, not the stored grades', async () => {
  const edited = RESULTS.map((result, at) => ({
    ...result,
    response: at === 0 ? { output: 'No idea' } : result.response,
  }));
  const file = write('edited.json', asFile(edited));
  expect([await scores(file), await scores(file, { rescore: true })]).toEqual([
    [1, 1, 1],
    [0, 1, 1],
  ]);
});

test('a null output is an error, although old promptfoo stores it as a plain miss', async () => {
  const file = write(
    'no-output.json',
    asFile([{ ...RESULTS[0], response: { output: null }, gradingResult: null, failureReason: 0 }]),
  );
  expect(await resultsIn([file])).toMatchObject([{ grade: undefined, error: 'The provider gave no output.' }]);
});

// Written by the real tools for the first release. Never write these again: every later release must open them.
test.each(['promptfoo-0.121.json', 'promptfoo-0.126.json', 'promptfoo-0.126.jsonl', 'kaggle-0.6.run.json'])(
  'opens the stored %s',
  async (name) => {
    for (const rescore of [false, true]) {
      const { providers } = reportOn(entriesOf(await resultsIn([`${ROOT}/test/fixtures/stored/${name}`], { rescore })));
      // ignores-transforms on one sample of shifting_short: right with no transform, and wrong with one.
      expect(providers).toMatchObject([
        { tasks: { shifting_short: { score: 0.5, rows: 2 } }, slips: { 'skipped-transforms': 3 } },
      ]);
    }
  },
);
