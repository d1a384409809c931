// The policies that stop early, against simulated applications. tools/bench/stopping.ts measures their error rates.

import { describe, expect, test } from 'vitest';
import { entriesOf } from '../../analysis/entries.js';
import { gate } from '../../analysis/gate/gate.js';
import { gateOptions } from '../../analysis/gate/gate-options.js';
import { loadCurve } from '../../analysis/load-curve.js';
import { loadLimits } from '../../analysis/load-limits.js';
import { rowFacts } from '../../analysis/read/row-facts.js';
import { groupBy } from '../../core/groups.js';
import { range } from '../../core/random.js';
import { dropLooks, dropSearch } from '../../engine/policies/drop-search.js';
import { limitSearch, loadsBetween } from '../../engine/policies/limit-search.js';
import { withStop } from '../../engine/policies/questions.js';
import { COMPARISON_LOOKS, inSeededOrder, reasonsByRow, runningGate } from '../../engine/policies/running-gate.js';
import { attentionTests } from '../../index.js';
import { zOfMargin } from '../../stats/pass-rates.js';
import { SUITES } from '../../suites/list.js';
import { answered, callerOf, ladderCalls, simulatedTests } from '../../tools/bench/simulated-application.js';
import { simulatedResult } from '../../tools/bench/simulated-result.js';

const callsAt = (results, load) => results.filter(({ row }) => row.load === load);
const failing = (result) => ({ ...result, outcome: 'error', grade: undefined, error: 'HTTP 503' });
const verdictOn = (results, older, options = {}) =>
  gate(entriesOf(results), older && entriesOf(older), gateOptions('test', { allowPartial: true, ...options }), SUITES);

describe('the limit search', () => {
  async function search(chance, { tests = 12, seed = 'a', change = (result) => result, ...more } = {}) {
    const loads = loadsBetween(250, 16_000, 2);
    const goal = { tests: simulatedTests(tests), control: 0, loads, precision: 2, hold: 0.9, mostDraws: 100, ...more };
    const call = callerOf(chance, seed);
    const { results, next } = await answered(
      (soFar) => limitSearch(goal, soFar),
      (trial) => change(call(trial)),
    );
    const stored = withStop(results, { goal: 'limit', why: next });
    return { results: stored, why: next, ...loadLimits(stored).limits };
  }
  const cliff = (limit) => (_test, load) => Number(load < limit);

  // statsmodels' score_test_proportions_2indep, with compare='ratio'.
  test.each([
    [30, 36, 23, 24, 0.9, -0.402993],
    [5, 18, 20, 24, 0.9, -3.196624],
    [36, 36, 24, 24, 0.8, 2.974895],
  ])('sets %i of %i against %i of %i as statsmodels does', (passed, calls, lightPassed, lightCalls, share, z) => {
    const pair = { light: { passed: lightPassed, calls: lightCalls }, heavy: { passed, calls } };
    expect(zOfMargin([pair], share)).toBeCloseTo(z, 4);
  });

  test('has two loads to each factor of the precision, and ends at the top', () => {
    expect(loadsBetween(250, 1500, 2)).toEqual([250, 350, 500, 700, 1000, 1400, 1500]);
    expect(loadsBetween(1, 10, 2)).toEqual([1, 2, 3, 4, 6, 8, 10]);
    expect(loadsBetween(250, 100, 2)).toEqual([100]);
  });

  test('encloses a cliff, from light loads up, and asks nothing past the first load that breaks', async () => {
    const { results, ...found } = await search(cliff(3000));
    expect(found).toMatchObject({ held: 2000, broke: 4000, why: 'precision' });
    expect([...new Set(results.map(({ row }) => row.load))]).toEqual([0, 250, 500, 1000, 2000, 4000]);
    // 0.9^36 is the first power under 2.5%.
    expect(callsAt(results, 2000)).toHaveLength(36);
  });

  test.each([1.3, 4])('keeps to a precision of %f', async (precision) => {
    const { held, broke } = await search(cliff(3000), { precision, loads: loadsBetween(250, 16_000, precision) });
    expect([held < 3000, broke >= 3000, broke / held <= precision]).toEqual([true, true, true]);
  });

  test.each([1, 12, 400])('sees each of %i flawless tests at the top, and blames none', async (tests) => {
    const { results, ...found } = await search(() => 1, { tests });
    expect(found).toMatchObject({ held: 16_000, broke: null, why: 'range' });
    expect(groupBy(callsAt(results, 16_000), ({ row }) => row.sample).size).toBe(tests);
  });

  test('says that the lightest load broke', async () => {
    expect(await search(cliff(100))).toMatchObject({ held: 0, broke: 250, why: 'range' });
  });

  test('asks no load of tests that fail as written', async () => {
    expect(await search(() => 0)).toMatchObject({ results: { length: 24 }, held: null, why: 'no test' });
    const { results, held } = await search((test) => Number(test > 0));
    expect([held, results.filter(({ row }) => row.sample === 0 && row.load > 0)]).toEqual([16_000, []]);
  });

  test('does not push a test that has broken, and still counts it as failing', async () => {
    // One broken test of 12 leaves 0.92, which holds. A second leaves 0.83.
    const { results, held, broke } = await search((test, load) => Number(load < ([100, 3000][test] ?? 1e9)));
    expect([held < 3000, broke >= 3000, broke / held <= 2]).toEqual([true, true, true]);
    expect(callsAt(results, broke).filter(({ row }) => row.sample === 0)).toEqual([]);
  });

  test.each([
    [12, 1, 0.9],
    [12, 4, 0.5],
    [40, 3, 0.9],
  ])(
    'soon holds %i tests of which %i break early, at a hold of %f, and keeps them in its curve',
    async (tests, weak, hold) => {
      const change = (result) => ({ ...result, row: { ...result.row, hold } });
      const { results, ...found } = await search((test, load) => Number(load === 0 || test >= weak), {
        tests,
        hold,
        change,
      });
      expect(found).toMatchObject({ held: 16_000, broke: null });
      expect(callsAt(results, 16_000).length).toBeLessThanOrEqual(150);
      expect(loadCurve(results, 0).points.at(-1).score).toBeCloseTo(1 - weak / tests, 1);
    },
  );

  test('seldom blames an application that fails by chance', async () => {
    const runs = await Promise.all(range(20).map((seed) => search(() => 0.85, { seed, loads: [250, 500, 1000] })));
    expect(runs.filter(({ broke }) => broke !== null).length).toBeLessThanOrEqual(1);
  });

  test('holds no load on too few draws', async () => {
    expect(await search(() => 1, { tests: 2, mostDraws: 1 })).toMatchObject({ held: 0, broke: null });
  });

  test('takes failed calls for neither a break nor a pass', async () => {
    const found = await search(() => 1, { change: (result) => (result.row.load > 3000 ? failing(result) : result) });
    expect(found).toMatchObject({ broke: null, why: 'errors' });
    expect([2000, 2800]).toContain(found.held);
    expect(await search(() => 1, { change: failing })).toMatchObject({ held: null, why: 'errors' });
  });

  test('fails against an earlier search if its limit has fallen, though the rows that they share pass', async () => {
    const [before, same, fallen] = await Promise.all([12_000, 12_000, 600].map((limit) => search(cliff(limit))));
    const short = await search(() => 1, { loads: [250, 500] });
    // It breaks at its lightest load, which is heavier than any that the earlier search held.
    const late = await search(cliff(100), { loads: [16_000] });
    const statuses = [same, fallen, short, late].map(({ results }) => verdictOn(results, before.results).status);
    expect(statuses).toEqual(['pass', 'fail', 'unjudged', 'unjudged']);
  });

  test('passes no floor, since most of its rows are light ones', async () => {
    const { results } = await search(cliff(600));
    const { status, findings } = verdictOn(results, undefined, { min: { stress: 0.5 } });
    expect([status, findings.map(({ kind }) => kind)]).toEqual(['unjudged', expect.arrayContaining(['chosen rows'])]);
  });

  test('gives --max-drop no pass for tests that it left out of its heaviest load', async () => {
    const { results } = await search((test, load) => Number(test > 0 || load === 0));
    const without = results.filter(({ row }) => row.sample > 0 || row.load < 16_000);
    expect(verdictOn(without, undefined, { maxDrop: { documents: 0.05 } }).status).toBe('unjudged');
  });
});

describe('the gate on a drop under load', () => {
  const maxDrop = { documents: 0.1 };
  async function judged(chance, { tests = 12, mostDraws = 32, change = (result) => result } = {}) {
    const goal = {
      tests: simulatedTests(tests),
      control: 0,
      load: 1000,
      options: gateOptions('test', { maxDrop }),
      mostDraws,
    };
    const call = callerOf(chance, 'b');
    const { results, next } = await answered(
      (soFar) => dropSearch(goal, soFar),
      (trial) => change(call(trial)),
    );
    const stored = withStop(results, { goal: 'drop', why: next, looks: dropLooks(goal) });
    return {
      why: next,
      loaded: callsAt(results, 1000).length,
      status: verdictOn(stored, undefined, { maxDrop }).status,
    };
  }

  test('fails a large drop on one call a test, and passes only after every position', async () => {
    expect(await judged((_test, load) => Number(load === 0))).toEqual({ why: 'verdict', loaded: 12, status: 'fail' });
    expect(await judged(() => 1, { tests: 100 })).toEqual({ why: 'verdict', loaded: 300, status: 'pass' });
  });

  test('draws again until it can pass, or has no draw left', async () => {
    // Ruling out 0.2 at under 1% takes 21 passes or more.
    expect(await judged(() => 1, { tests: 2 })).toEqual({ why: 'verdict', loaded: 24, status: 'pass' });
    expect(await judged(() => 1, { tests: 2, mostDraws: 2 })).toEqual({ why: 'rows', loaded: 12, status: 'unjudged' });
  });

  test('pays for no more draws once a call has failed, or no test passes', async () => {
    const change = (result) => (result.row.sample === 3 ? failing(result) : result);
    expect(await judged(() => 1, { change })).toEqual({ why: 'errors', loaded: 12, status: 'unjudged' });
    expect(await judged(() => 0)).toEqual({ why: 'no test', loaded: 12, status: 'unjudged' });
  });

  test('passes no application whose tests mostly fail as written, and gives up after four draws', async () => {
    // Twelve tests, at three positions.
    expect(await judged((test) => Number(test < 2))).toEqual({ why: 'no test', loaded: 4 * 36, status: 'unjudged' });
  });

  test('asks more of rows that came from repeated looks', () => {
    // 0.8^18 is 1.8%: enough for one look at 3.5%, and not for seven.
    const rows = ladderCalls(6, [1000], 1).map(callerOf(() => 1, 'c'));
    const looked = withStop(rows, { goal: 'drop', why: 'budget', looks: [0.33, 1, 2, 4, 8, 16, 32] });
    expect([rows, looked].map((each) => verdictOn(each, undefined, { maxDrop }).status)).toEqual(['pass', 'unjudged']);
  });
});

describe('the gate against a baseline', () => {
  const rows = inSeededOrder(attentionTests({ draws: 'independent' }).map(({ metadata }) => rowFacts(metadata)));
  const scoring = (scoreOf) => (row) => simulatedResult(row, { score: scoreOf(row), queries: [] });
  const perfect = rows.map(scoring(() => 1));
  async function judged(call) {
    const options = gateOptions('test', { allowPartial: true });
    const comparison = { rows, baseline: entriesOf(perfect), options, detect: 0.15, suites: SUITES };
    const { results, next } = await answered((soFar) => runningGate(comparison, soFar), call);
    const reasonOf = reasonsByRow(comparison, results, next);
    const stored = results.flatMap((result) =>
      withStop([result], { goal: 'comparison', why: reasonOf(result.row), looks: COMPARISON_LOOKS, detect: 0.15 }),
    );
    return { stored, rows: results.length, status: verdictOn(stored, perfect).status };
  }

  test('takes about the same share of every level, in an order that the config cannot change', () => {
    const sustained = rows.filter(({ axis }) => axis === 'sustained').slice(0, 30);
    expect([...groupBy(sustained, ({ task, load }) => `${task} ${load}`).values()].map(({ length }) => length)).toEqual(
      Array(6).fill(5),
    );
    expect(inSeededOrder(rows.toReversed())).toEqual(rows);
  });

  test('fails a broken axis at its first look, which is a quarter of 60, 60, 60 and 18 rows', async () => {
    expect(await judged(scoring(({ axis }) => Number(axis !== 'shifting')))).toMatchObject({
      status: 'fail',
      rows: 50,
    });
  });

  test('passes an unchanged model once it has ruled out the drop, or asked every row', async () => {
    // 0.85^15 is 9% and 0.85^30 is 0.8%, so each geometry axis takes half of its rows. Distraction has only 18.
    expect(await judged(scoring(() => 1))).toMatchObject({ status: 'pass', rows: 108 });
  });

  test('stops after one row if that fails', async () => {
    expect(await judged((row) => failing(scoring(() => 1)(row)))).toMatchObject({ status: 'unjudged', rows: 1 });
  });

  test('does not pass a run that stopped at a drop, when it is later set against a baseline as poor', async () => {
    const poor = scoring(({ axis }) => Number(axis !== 'shifting'));
    expect(verdictOn((await judged(poor)).stored, rows.map(poor)).status).toBe('unjudged');
  });
});
