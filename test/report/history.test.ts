import { expect, test } from 'vitest';
import { entriesOf } from '../../analysis/entries.js';
import { buildHistory } from '../../analysis/history.js';
import { trackingTests } from '../../index.js';
import { play } from '../../providers/baseline/play.js';
import { FORMATS } from '../../report/formats/render.js';
import { snapshotText } from '../../report/write-snapshot.js';
import { SUITES } from '../../suites/list.js';
import { project } from '../support/project.js';
import { asFile, renderAll, resultsIn, run } from '../support/results.js';

const { write } = project({ linked: false });
const rowsOf = (seed) => trackingTests({ tasks: ['*_short'], seed });
const ROWS = rowsOf('acme-q4');

async function file(name, day, misses, rows = ROWS) {
  const whole = asFile(
    run('app', rows, (row) => (misses(row.metadata) ? '(1, 1)' : play(row.vars.prompt, { kind: 'solver' }))),
  );
  whole.results.timestamp = day && `2026-03-0${day}T10:00:00Z`;
  const path = write(name, whole);
  return { path, results: await resultsIn([path]) };
}

const [good, wobble, bad, mended] = [
  await file('acme-q4.json', 1, () => false),
  await file('wobble.json', 2, ({ axis, sample, load }) => axis === 'moves' && sample === '0' && load === '1'),
  await file('bad.json', 3, ({ axis }) => axis === 'links'),
  await file('mended.json', 4, () => false),
];
const marksOf = ({ history }) =>
  Object.fromEntries(
    history.map(({ suite, axis, points }) => [axis ?? suite, points.map(({ mark }) => mark ?? '-').join()]),
  );

test('runs stay apart in the order of their dates, and only the changes that the test supports are marked', () => {
  const history = buildHistory([bad, good, mended, wobble], SUITES);
  expect(history.history[0].points.map(({ score }) => score)).toEqual(
    [1, 59 / 60, 2 / 3, 1].map((score) => expect.closeTo(score)),
  );
  expect(marksOf(history)).toEqual({
    tracking: '-,-,fell,rose',
    lookalikes: '-,-,-,-',
    links: '-,-,fell,rose',
    moves: '-,-,-,-',
  });
});

test('a snapshot keeps its date, and files with none are taken as given', async () => {
  const path = write('kept.json', snapshotText(entriesOf(bad.results), SUITES, false));
  const kept = { path, results: await resultsIn([path]) };
  expect(marksOf(buildHistory([kept, good], SUITES)).links).toBe('-,fell');
  expect(marksOf(buildHistory([kept, await file('undated.json', 0, () => false)], SUITES)).links).toBe('-,rose');
});

test('a run on other rows is drawn, and not tested', async () => {
  const history = buildHistory([good, await file('other.json', 5, () => true, rowsOf(1))], SUITES);
  expect(history.history[0].points[1]).toMatchObject({ score: 0, change: null, mark: null, caution: 'no shared rows' });
  expect(await renderAll(history, 'text')).toContain('no change was tested');
  expect(await renderAll(buildHistory([good, wobble], SUITES), 'text')).toContain('supports no change');
});

test.each(FORMATS)('%s shows a fall, and can be public', async (format) => {
  expect(await renderAll(buildHistory([good, bad], SUITES), format)).toMatch(
    /app fell on links by 1.00 in bad.json \(2026-03-03\)|fell,links,2,-1,|"mark": "fell"/,
  );
  expect(await renderAll(buildHistory([good, bad], SUITES), format)).toContain('acme');
  expect(await renderAll(buildHistory([good, bad], SUITES, true), format)).not.toContain('acme');
});
