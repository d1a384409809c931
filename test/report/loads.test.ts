// Controls, spans in tokens, and positions.
import { expect, test } from 'vitest';
import { entriesOf } from '../../analysis/entries.js';
import { fromSnapshot } from '../../analysis/read/snapshot.js';
import { attentionTests, trackingTests } from '../../index.js';
import { play } from '../../providers/baseline/play.js';
import { snapshotText } from '../../report/write-snapshot.js';
import { spans } from '../../stats/span.js';
import { SUITES } from '../../suites/list.js';
import { entries, renderAll, reportOn, run } from '../support/results.js';

const solved = ({ vars }) => play(vars.prompt, { kind: 'solver' });
const rightIf = (isRight) => (row) => (isRight(row.metadata) ? solved(row) : '(1, 1)');
const ladder = (loads, more = {}) => trackingTests({ axis: 'lookalikes', loads, ...more });
const reportFor = (rows, reply) => reportOn(entries(run('m', rows, reply)));
const throughSnapshot = (all) => entriesOf(fromSnapshot(JSON.parse(snapshotText(all, SUITES, false)), 'snapshot'));

test('a model that fails the lightest load is unable, and gets no drop or span in words', async () => {
  const report = reportFor(
    ladder([0, 8]),
    rightIf(({ load, sample }) => load === '0' && sample < 4),
  );
  expect(report.providers[0].curves.lookalikes.control).toEqual({ load: 0, score: 0.4, rows: 10, unable: true });
  expect(report.warnings).toContainEqual(
    expect.stringContaining('m is unable to do lookalikes (0.40 at 0 other points)'),
  );
  expect(await renderAll(report, 'text')).toMatch(/lookalikes +unable to do the task +- +- +- +-/);
  expect(await renderAll(report, 'html')).toContain('Unable to do the task: 0.40 even at 0 other points');
  expect(await renderAll(report, 'html')).not.toContain('Falls to');
  expect(await renderAll(report, 'csv')).toContain('control-failed,lookalikes,0,0.4,,,10');
});

test.each([
  ['passes the lightest load', ladder([0, 8]), rightIf(({ load }) => load === '0')],
  ['never ran the lightest load', ladder([8, 32]), rightIf(() => false)],
  ['ran it twice only', ladder([0, 8], { samples: 2 }), rightIf(() => false)],
  ['was cut off there', ladder([0, 8]), () => ({ output: 'Let me see', finishReason: 'length' })],
  ['got only errors there', ladder([0, 8]), (row) => (row.metadata.load === '0' ? { error: 'Bad key' } : '(1, 1)')],
])('a model that %s is not called unable', async (_, rows, reply) => {
  expect(await renderAll(reportFor(rows, reply), 'text')).not.toMatch(/unable/i);
});

test('geometry has a control too, at depth 3', () => {
  const { curves } = reportFor(attentionTests({ tasks: ['sustained_short'] }), { kind: 'origin' }).providers[0];
  expect(curves.sustained.control).toMatchObject({ load: 3, unable: true });
});

test("a span is given in the provider's own tokens, in a snapshot too", async () => {
  const reply = (row) => ({
    output: rightIf(({ load, sample }) => sample < { 0: 10, 8: 8, 32: 2, 128: 0 }[load])(row),
    tokenUsage: { prompt: 1000 + 100 * row.metadata.load + Number(row.metadata.sample) - 4.5, completion: 5 },
  });
  const all = entries(run('m', ladder([0, 8, 32, 128]), reply));
  for (const each of [all, throughSnapshot(all)]) {
    const { load, low, high, tokens } = reportOn(each).providers[0].curves.lookalikes.spans[1];
    const [at, from, to] = [load, low.load, high.load].map((value) => Math.round(1000 + 100 * value));
    expect([load > 8 && load < 32, tokens]).toEqual([true, { at, low: from, high: to, counted: true }]);
  }
  expect(await renderAll(reportOn(all), 'text')).toMatch(/ 2,\d\d0 \([\d,]+ to [\d,]+\)/);
});

test('without counts it is an estimate, and says so', async () => {
  const all = entries(run('m', trackingTests({ axis: 'length', loads: [0, 10_000] }), solved));
  for (const each of [all, throughSnapshot(all)]) {
    const { tokens } = reportOn(each).providers[0].curves.length.spans[1];
    expect([tokens.counted, tokens.at > 7000 && tokens.at < 11_000]).toEqual([false, true]);
  }
  expect(await renderAll(reportOn(all), 'text')).toMatch(/above 10000 +above about [\d,]+/);
});

test.each([1, 8])('a reader that misses the middle shows it, with %i queries a row', async (queries) => {
  const reply = ({ assert }) =>
    assert[0].config.queries
      .map(({ id, key, position }) => `[Answer ${id}] (${position === 'middle' ? '1, 1' : key.join(', ')})`)
      .join('\n');
  const all = entries(run('m', trackingTests({ tasks: ['*_long'], queries }), reply));
  for (const each of [all, throughSnapshot(all)]) {
    const { positions } = reportOn(each).providers[0];
    expect(Object.keys(positions)).toEqual(['tracking', 'lookalikes', 'links', 'moves']);
    for (const scores of Object.values(positions))
      expect(scores.map(({ position, score }) => `${position} ${score}`).join()).toBe(
        'start 1,early 1,middle 0,late 1,end 1',
      );
  }
  expect(await renderAll(reportOn(all), 'html')).toMatch(/aria-label="Score by position. start: 1.00[^"]*middle: 0.00/);
  expect(await renderAll(reportOn(all), 'csv')).toContain('position-middle,links,,0,');
});

const scoresOf = (shares) =>
  Object.entries(shares).flatMap(([load, right]) =>
    Array.from({ length: 10 }, (_, at) => ({ cluster: String(at), load: Number(load), value: Number(at < right) })),
  );

test('a span agrees with the point at either end, where the curve would not', () => {
  const late = spans(scoresOf({ 0: 7, 10: 8, 20: 9, 40: 9, 80: 9, 160: 9, 320: 9, 640: 10, 1280: 0 }))[1];
  const early = spans(scoresOf({ 0: 6, 1: 0, 2: 0, 4: 1, 8: 0, 16: 1, 32: 1 }))[1];
  // By hand: halfway between 641 and 1281 on a log scale, and a sixth of the way from 1 to 2, each less 1.
  expect([late, early]).toMatchObject([
    { where: 'at', load: expect.closeTo(Math.sqrt(641 * 1281) - 1) },
    { where: 'at', load: expect.closeTo(2 ** (1 / 6) - 1) },
  ]);
});
