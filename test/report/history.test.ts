import { describe, expect, test } from 'vitest';
import { entriesOf } from '../../analysis/entries.js';
import { buildHistory } from '../../analysis/history.js';
import { withStop } from '../../engine/policies/questions.js';
import { trackingTests } from '../../index.js';
import { play } from '../../providers/baseline/play.js';
import { FORMATS } from '../../report/formats/render.js';
import { snapshotText } from '../../report/write-snapshot.js';
import { SUITES } from '../../suites/list.js';
import { simulatedStress } from '../../tools/bench/simulated-stress.js';
import { project } from '../support/project.js';
import { asFile, renderAll, resultsIn, run } from '../support/results.js';

const { write, cli } = project();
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

describe('what is not attention', () => {
  const solved = ({ vars }) => play(vars.prompt, { kind: 'solver' });
  const jsonl = (name, reply, rows = ROWS) => {
    write(
      name,
      run('app', rows, reply)
        .map((result) => `${JSON.stringify(result)}\n`)
        .join(''),
    );
    return name;
  };
  const historyOf = async (...args) => (await cli('report', '--history', ...args)).stdout;
  const sound = jsonl('run9.jsonl', solved);

  test('cut-off replies are named, and so is their end', async () => {
    const cut = jsonl('cut.jsonl', (row) =>
      ROWS.indexOf(row) % 5 < 2 ? { output: 'So', finishReason: 'length' } : solved(row),
    );
    const said = await historyOf(sound, cut, jsonl('after.jsonl', solved));
    expect(said).toMatch(/scored lower on tracking by 0.40 in cut.jsonl.*cut-off replies.*24 of 60/);
    expect(said).toMatch(/scored higher on tracking by 0.40 in after.jsonl.*fewer cut-off replies/);
    expect(said).not.toMatch(/app (fell|rose)/);
  });

  test('a run in which every call failed is named in every format, and is not "no change"', async () => {
    const down = jsonl('run9b.jsonl', () => ({ error: 'Bad key' }));
    const said = await historyOf(sound, down);
    expect(said).toContain(
      'Every call to app failed in run9b.jsonl, so it has no score there. The commonest error: Bad key',
    );
    expect(said).not.toContain('supports no change');
    expect(await historyOf(sound, down, '--format', 'html')).toContain('Every call to app failed');
    expect(await historyOf(sound, down, '--format', 'csv')).toContain('failed-calls');
    expect(JSON.parse(await historyOf(sound, down, '--format', 'json')).outages).toMatchObject([
      { label: 'app', run: 1, calls: 60, failed: 60 },
    ]);
  });

  test('a run in which some calls failed says that its score leaves them out', async () => {
    const some = jsonl('some.jsonl', (row) => (ROWS.indexOf(row) % 3 ? solved(row) : { error: 'Bad gateway' }));
    expect(await historyOf(sound, some)).toContain('20 of 60 calls to app failed in some.jsonl');
  });

  test("undated runs in a shell's order are put in the order of their numbers", async () => {
    const broken = jsonl('run10.jsonl', () => '(1, 1)');
    for (const files of [
      [broken, sound],
      [sound, broken],
    ]) {
      const said = await historyOf(...files);
      expect(said).toContain('app fell on tracking by 1.00 in run10.jsonl');
      expect(said).toContain(': run9.jsonl and run10.jsonl.');
    }
  });

  test('a lower score from added rows is put down to those rows', async () => {
    const more = [...ROWS, ...trackingTests({ tasks: ['lookalikes_medium'], seed: 'acme-q4' })];
    const wider = jsonl('wider.jsonl', (row) => (ROWS.includes(row) ? solved(row) : '(1, 1)'), more);
    const said = await historyOf(sound, wider);
    expect(said).toMatch(/wider.jsonl has other rows.*20 new or changed, and 0 gone.*60 shared rows show no change/);
    expect(said).not.toMatch(/app fell/);
  });

  test('tests that also fail with no load are put down to the application', async () => {
    const stressed = (path, passes) => ({
      path,
      results: simulatedStress({ tests: 20, samples: 1, loads: [1000], passes })[0].results,
    });
    const before = stressed('a', () => true);
    const saidOf = (passes) => renderAll(buildHistory([before, stressed('b', passes)], SUITES), 'text');
    expect(await saidOf((test) => test < 8)).toContain('Its tests changed as much with no load');
    expect(await saidOf((test, load) => test < 8 || load === 0)).toMatch(/fell on stress.*broke at 1,000/);
  });
});

describe('a fall that the run before would hide', () => {
  const saidOf = (...runs) =>
    renderAll(
      buildHistory(
        runs.map((results, at) => ({ path: `run${at}`, results })),
        SUITES,
      ),
      'text',
    );
  const stressed = (passes, loads = [1000], tests = 20) =>
    simulatedStress({ tests, samples: 1, loads, passes })[0].results;

  test('a recovery is compared with the run before the dip', async () => {
    const [sound, dead] = [stressed(() => true), stressed(() => false)];
    const regressed = stressed((test, load) => load === 0 || test < 8);
    // 12 of 20 tests fail on three of their four rows.
    expect(await saidOf(sound, dead, dead, regressed)).toContain('fell on stress by 0.45 from run0 to run3');
    expect(await saidOf(sound, dead, sound)).not.toContain(' fell on');
  });

  test('two searches are compared by their limits, unless the tests have changed', async () => {
    const searched = (limit, tests) =>
      withStop(
        stressed((_, load) => load <= limit, [limit, 2 * limit], tests),
        { goal: 'limit', why: 'precision', looks: [] },
      );
    const fallen = await saidOf(searched(8000), searched(500));
    expect(fallen).toContain('fell on stress in run1. It held at 500, broke at 1,000 load. Before, it held at 8,000');
    expect(fallen).not.toMatch(/no change|other rows/);
    expect(await saidOf(searched(500), searched(8000))).toContain('rose on stress in run1');
    expect(await saidOf(searched(500), searched(600))).not.toMatch(/fell|rose|other rows/);
    const otherTests = await saidOf(searched(8000), searched(500, 24));
    expect(otherTests).toMatch(/has other rows.*It held at 500/);
    expect(otherTests).not.toContain(' fell on');
  });
});
