import { describe, expect, test } from 'vitest';
import { attentionTests, geometryTests } from '../../index.js';
import { entries, reportOn, run } from '../support/results.js';

const ROWS = attentionTests();
const SOLVER = { kind: 'solver' };
const report = (...runs) => reportOn(entries(...runs));
const only = (...runs) => {
  const { providers } = report(...runs);
  expect(providers).toHaveLength(1);
  return providers[0];
};

test('a profile has the figures that follow by hand from a flaw', () => {
  // ignores-transforms scores 0 on five of the six shifting levels, and 1 on everything else.
  const profile = only(run('a', ROWS, { kind: 'ignores-transforms' }));
  expect(profile.suites.geometry).toMatchObject({ score: expect.closeTo(13 / 18), rows: 180 });
  expect(profile.axes.shifting.score).toBeCloseTo(1 / 6);
  expect(profile.tasks.shifting_short).toMatchObject({ score: 0.5, rows: 20 });
  expect(profile.tasks.distraction_k2_n12).toEqual({ score: 1, low: null, high: null, rows: 1 });
  expect(profile.curves.shifting.points.map(({ load, score }) => [load, score])).toEqual([
    [0, 1],
    [1, 0],
    [2, 0],
    [4, 0],
    [5, 0],
    [6, 0],
  ]);
  expect(profile.curves.shifting.drop).toMatchObject({ difference: 1, clusters: 10 });
  expect(profile.curves.sustained.spans[0]).toMatchObject({ where: 'above', load: 18 });
  expect(profile.tiers).toMatchObject({ EXACT: 444, WRONG: 150 });
  expect(profile.slips['skipped-transforms']).toBe(150);
  expect(profile.misses.map(({ id }) => id.split('.').slice(0, 2).join('.'))).toEqual(
    Array(5).fill('shifting_short.1'),
  );
  expect(only(run('a', ROWS, { kind: 'counts-news' })).parts).toMatchObject({
    count: { score: 0 },
    questions: { score: 1 },
  });
});

test('a suite is the mean of its tasks, not of its rows, and leaves out ladders', () => {
  const rows = [
    ...geometryTests({ tasks: ['selective_short'], samples: 9 }),
    ...geometryTests({ tasks: ['shifting_long'], samples: 1 }),
    ...geometryTests({ tasks: ['shifting_ladder'], samples: 1 }),
  ];
  const { providers, warnings } = report(run('a', rows, { kind: 'ignores-transforms' }));
  expect(providers[0].suites.geometry).toMatchObject({ score: 0.5, rows: 20 });
  expect(providers[0].tasks.shifting_ladder.score).toBe(1 / 8);
  expect(warnings.join()).toMatch(/cover 2 of its 9 standard tasks/);
});

test('errors are left out of the means, and counted with the cut-off replies, tokens and cost', () => {
  const [failed, cut, ...rest] = ROWS.slice(0, 4);
  const usage = { tokenUsage: { prompt: 10, completion: 5 }, cost: 0.25 };
  const profile = only([
    ...run('a', [failed], () => ({ error: 'boom' })),
    ...run('a', [cut], () => ({ output: 'Well', finishReason: 'length', ...usage })),
    ...run('a', rest, SOLVER),
  ]);
  expect(profile.suites.geometry).toMatchObject({ score: expect.closeTo(2 / 3), rows: 3 });
  expect(profile).toMatchObject({
    calls: 4,
    errors: 1,
    cutOff: 1,
    refusals: { truncated: 3 },
    tokens: { prompt: 10, reply: 5 },
    cost: 0.25,
  });
});

test('a leaderboard says which neighbours cannot be told apart, and who is best at each task', () => {
  const { leaderboards, best } = report(
    run('a', ROWS, SOLVER),
    run('b', ROWS, { kind: 'counts-news' }),
    run('c', ROWS, { kind: 'origin' }),
  );
  expect(leaderboards.geometry.map(({ label, rank, aheadOfNext }) => [label, rank, aheadOfNext])).toEqual([
    ['a', 1, false],
    ['b', 1, true],
    ['c', 3, null],
  ]);
  expect(best.distraction_k6_n72).toEqual({ score: 1, labels: ['a', 'c'] });
});

describe('merging', () => {
  const player = { kind: 'forgetful', rate: 0.05 };
  const whole = run('a', ROWS, player);
  const figures = ({ suites, tasks, curves, calls }) => ({ suites, tasks, curves, calls });

  test('shards, copies and cached reruns all give the figures of one run', () => {
    const shards = [1, 2, 3].map((part) => run('a', attentionTests({ shard: `${part}/3` }), player));
    const cached = whole.map((result) => ({ ...result, latencyMs: 1, response: { ...result.response, cached: true } }));
    for (const runs of [shards, [whole, whole], [cached, whole]])
      expect(figures(only(...runs))).toEqual(figures(only(whole)));
  });

  test('repeats of a row are averaged into one row', () => {
    const profile = only(run('a', ROWS, SOLVER), run('a', ROWS, { kind: 'origin' }));
    expect(profile.suites.geometry).toMatchObject({ score: 0.5, rows: 180 });
  });

  test('an error that a later run made good is no longer an error', () => {
    expect(
      only(
        run('a', ROWS.slice(0, 5), () => ({ error: 'boom' })),
        whole,
      ),
    ).toMatchObject({ errors: 0, calls: 198 });
  });

  test('two prompts, two namesakes or two variants are two entries', () => {
    const labels = (...runs) =>
      report(...runs)
        .providers.map(({ label }) => label)
        .sort();
    const rows = ROWS.slice(0, 2);
    const second = (extra) => [...run('a', rows, SOLVER), ...run('a', rows, SOLVER, { promptIdx: 1, ...extra })];
    expect(labels(second({ prompt: { label: 'terse' } }))).toEqual(['a / attention', 'a / terse']);
    expect(labels(second({}))).toEqual(['a #1', 'a #2']);
    expect(labels(whole, run('a', geometryTests({ noise: 'filler', samples: 1 }), SOLVER))).toEqual([
      'a',
      'a [noise=filler]',
    ]);
  });

  test('two protocols are never pooled', () => {
    const other = ROWS.slice(0, 1).map((row) => ({ ...row, metadata: { ...row.metadata, protocol: '0' } }));
    expect(() => report(whole, run('a', other, SOLVER))).toThrow(/file 0 is protocol 1, and file 1 is protocol 0/);
  });
});
