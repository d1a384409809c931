import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { buildHistory } from '../../analysis/history.js';
import { fromPromptfoo } from '../../analysis/read/promptfoo-result.js';
import { stream } from '../../core/random.js';
import { geometryTests } from '../../index.js';
import { play } from '../../providers/baseline/play.js';
import { passRateDrop } from '../../stats/pass-rates.js';
import { chanceOfAtLeast } from '../../stats/poisson-binomial.js';
import { SUITES } from '../../suites/list.js';
import { simulatedStress } from '../../tools/bench/simulated-stress.js';
import { entries, judge, READERS, renderAll, reportOn, run } from '../support/results.js';

const LOADS = [1000, 4000, 16_000];
const stress = (passes, more = {}) => simulatedStress({ tests: 12, samples: 1, loads: LOADS, passes, ...more });
const profileOf = (all) => reportOn(all).providers[0];
const gated = (all, limit = 0.1) => judge(all, undefined, { maxDrop: { documents: limit } });

// Newcombe (1998), Statistics in Medicine 17, table II, method 6.
test.each([
  [56, 70, 48, 80, 0.0528, 0.3382],
  [9, 10, 3, 10, 0.17, 0.8406],
  [6, 7, 2, 7, 0.0342, 0.8534],
  [5, 56, 0, 29, -0.0326, 0.1933],
  [0, 10, 0, 20, -0.1658, 0.2844],
])('%i of %i less %i of %i has the published interval', (a, m, b, n, low, high) => {
  const found = passRateDrop([{ light: { passed: a, calls: m }, heavy: { passed: b, calls: n } }]);
  expect(found.low).toBeCloseTo(low, 3);
  expect(found.high).toBeCloseTo(high, 3);
});

test('held and broke are the tested loads on either side of a planted cliff', () => {
  const load = fc.integer({ min: 1, max: 50_000 });
  const run = fc.record({
    cliff: load,
    loads: fc.uniqueArray(load, { minLength: 1, maxLength: 6 }),
    tests: fc.integer({ min: 1, max: 20 }),
    failing: fc.integer({ min: 0, max: 3 }),
    samples: fc.integer({ min: 1, max: 3 }),
  });
  fc.assert(
    fc.property(run, ({ cliff, loads, tests, failing, samples }) => {
      const all = stress((test, load) => test < tests && load < cliff, { tests: tests + failing, samples, loads });
      const past = loads.filter((each) => each >= cliff);
      expect(profileOf(all).limits.documents).toMatchObject({
        held: Math.max(0, ...loads.filter((each) => each < cliff)),
        broke: past.length > 0 ? Math.min(...past) : null,
      });
    }),
    { seed: 20, numRuns: 150 },
  );
});

describe('--max-drop on 12 tests', () => {
  const statuses = (light, heavy) =>
    Array.from({ length: 200 }, (_, seed) => {
      const random = stream('verdicts', light, heavy, seed);
      return gated(stress((_test, load) => random() < (load > 0 ? heavy : light)))[0];
    });

  test('seldom fails a sound application, or passes one that falls', () => {
    expect(statuses(0.85, 0.85).filter((status) => status === 'fail').length).toBeLessThanOrEqual(10);
    expect(statuses(0.85, 0.65).filter((status) => status === 'pass').length).toBeLessThanOrEqual(10);
  });

  test('asks for the samples that settle it', () => {
    const oneBreaks = (test, load) => test > 0 || load === 0;
    const [status, text] = gated(stress(oneBreaks));
    expect(status).toBe('unjudged');
    expect(text).toMatch(/drop of 0.08.* is within the limit of 0.1, but so few rows cannot rule out 0.20/);
    expect(gated(stress(oneBreaks, { samples: Number(/--samples (\d+)/.exec(text)[1]) }))[0]).toBe('pass');
  });

  test('does not let tests that pass only under load hide those that broke', () => {
    const all = stress((test, load) => (test < 3 ? load > 0 : test > 5 || load === 0));
    expect(gated(all)).toEqual(['fail', expect.stringMatching(/drop of 0.33.* on these 9 tests/)]);
  });

  test('cannot judge an application that fails as written', () => {
    expect(gated(stress(() => false))).toEqual(['unjudged', expect.stringContaining('no test passes at load 0')]);
    expect(profileOf(stress(() => false)).limits.documents).toMatchObject({ held: null, broke: null });
  });
});

test('more samples narrow the intervals of an application that fails by chance', () => {
  const widths = (samples) => {
    const random = stream('widths');
    const { suites, curves } = profileOf(stress(() => random() < 0.85, { samples }));
    return [suites.stress, curves.documents.drop].map(({ low, high }) => high - low);
  };
  // Sixteen times the calls give about a quarter of the width.
  for (const [at, width] of widths(16).entries()) expect(width).toBeLessThan(widths(1)[at] / 2.5);
});

test('a fall that chance explains is not called a break', () => {
  // Each load fails other tests: two at load 0, and four at each load after it.
  const all = stress((test, load) => (load === 0 ? test > 1 : (test + LOADS.indexOf(load)) % 3 > 0));
  const { providers, findings } = reportOn(all);
  expect(providers[0].limits.documents).toMatchObject({ held: 0, broke: null });
  expect(findings.breaks[0]).toMatch(/At 1,000, the share that pass went from 0.83 to 0.67, which could be noise/);
});

test('a drop whose interval is above 0 is told as a fall, though every load holds', () => {
  const { providers, findings } = reportOn(stress((test, load) => test >= 8 || load < 16_000, { tests: 100 }));
  expect(providers[0].curves.documents.drop.low).toBeGreaterThan(0);
  expect(findings.breaks[0]).toMatch(/held at 16,000 .* falls by 0.08 \(/);
});

describe('on a benchmark', () => {
  const rowsOf = (samples) => geometryTests({ axis: 'sustained', loads: [4, 32], samples });
  const model = (samples, isWrong, wrong = 'No idea') =>
    run('m', rowsOf(samples), ({ vars, metadata }) =>
      metadata.load === '32' && isWrong(Number(metadata.sample)) ? wrong : play(vars.prompt, { kind: 'solver' }),
    );
  const verdict = (results) => judge(entries(results), undefined, { maxDrop: { sustained: 0.1 } });

  test('--max-drop has three answers too', () => {
    // Ten flawless samples come from a drop of 0.2 with a chance of 0.8^10 = 11%, and sixteen with one of 2.8%.
    expect(verdict(model(10, () => false))).toEqual(['unjudged', expect.stringContaining('samples: 16')]);
    expect(verdict(model(16, () => false))[0]).toBe('pass');
    expect(verdict(model(10, (sample) => sample < 2))).toEqual(['unjudged', expect.stringContaining('could be noise')]);
    expect(verdict(model(10, (sample) => sample < 7))[0]).toBe('fail');
  });

  test('a drop whose interval is above 0 is told as a fall', () => {
    expect(reportOn(entries(model(60, (sample) => sample < 10))).findings.breaks).toEqual([
      expect.stringMatching(/^m falls by 0.17 \(0.07 to 0.26\) on sustained/),
    ]);
  });

  test('a fall that cut-off replies account for is named as that, in a gate and in a history', async () => {
    const runs = [model(20, () => false), model(20, () => true, { output: 'So', finishReason: 'length' })];
    const named = expect.stringContaining('That is from cut-off replies, and is no fall in attention: 20 of 40');
    expect(judge(entries(runs[1]), entries(runs[0]))).toEqual(['fail', named]);
    const files = runs.map((raw, at) => ({
      path: `${at}`,
      results: raw.map((each) => fromPromptfoo(each, `${at}`, READERS)),
    }));
    expect(await renderAll(buildHistory(files, SUITES), 'text')).toEqual(named);
  });
});

test('tests that fail as written do not offset those that broke, even where one call fails by chance', () => {
  let isFirst = true;
  const passes = (test, load) => {
    if (test < 4) return load === 0;
    if (test < 8) return load > 0;
    const slips = test === 8 && load === 1000 && isFirst;
    isFirst &&= !slips;
    return !slips;
  };
  const all = stress(passes, { tests: 30 });
  expect(profileOf(all).curves.documents.drop.difference).toBeCloseTo(4 / 26);
  expect(gated(all)[0]).not.toBe('pass');
});

// By hand: 1 - 0.5 × 0.8 × 0.9 = 0.64 for one or more, and 0.5 × 0.2 × 0.1 = 0.01 for all three.
test.each([
  [0, 1],
  [1, 0.64],
  [2, 0.15],
  [3, 0.01],
  [4, 0],
])('%i or more of three uneven events have the chance %d', (count, chance) => {
  expect(chanceOfAtLeast(count, [0.5, 0.2, 0.1])).toBeCloseTo(chance, 10);
});

// With no failure in n calls, a drop of 0.2 has a chance of 0.8 ** n: 0.0352 at n = 15, and 0.018 at n = 18.
test.each([
  [5, 'unjudged'],
  [6, 'pass'],
])('a flawless application with %i tests is %s', (tests, status) => {
  expect(gated(stress(() => true, { tests }))[0]).toBe(status);
});

// Clopper and Pearson's interval for 23 of 24 starts at 0.79.
test('one failure at a position gives it an interval near the exact one', () => {
  let calls = 0;
  const { positions } = profileOf(
    stress((test, load) => test > 0 || load < 500 || calls++ > 0, { loads: [250, 1000] }),
  );
  expect(positions.documents[0]).toMatchObject({ position: 'start', rows: 24, low: expect.closeTo(0.79, 1) });
});

test('an application that fails most tests as written passes no gate, and its page says so first', async () => {
  const failing = (count) => stress((test) => test >= count, { samples: 4 });
  expect(gated(failing(7))).toEqual(['unjudged', expect.stringContaining('7 of 12 tests fail at load 0')]);
  expect(gated(failing(6))[0]).toBe('pass');
  const html = await renderAll(reportOn(failing(7)), 'html');
  expect(html).toMatch(/<strong>7 of 12 tests fail even at the lightest load[\s\S]*Make the tests pass first/);
  expect(await renderAll(reportOn(failing(7)), 'text')).toContain('documents: most tests fail at load 0.');
});

test('a baseline whose replies were mostly cut off cannot be passed against', () => {
  const rows = geometryTests({ tasks: ['sustained_short'] });
  const capped = entries(run('m', rows, () => ({ output: 'So', finishReason: 'length' })));
  expect(judge(entries(run('m', rows, { kind: 'origin' })), capped)).toEqual([
    'unjudged',
    expect.stringContaining("20 of the earlier run's 20 replies were cut off"),
  ]);
});

test('a page on which nothing broke still says that it holds the tests', async () => {
  expect(await renderAll(reportOn(stress(() => true)), 'html')).toContain('your own tests and their replies');
});
