import { describe, expect, test } from 'vitest';
import { entriesOf } from '../../analysis/entries.js';
import { attentionTests, distractionTests, geometryTests } from '../../index.js';
import { play } from '../../providers/baseline/play.js';
import { summarizeRun } from '../../report/run-summary.js';
import { project } from '../support/project.js';
import { asFile, entries, judge, READERS, reportOn, resultsIn, run } from '../support/results.js';
import { withoutPlans } from '../support/rows.js';

const ROWS = attentionTests({ draws: 'independent' });
const solve = (rows) => run('a', rows, { kind: 'solver' });
const PERFECT = solve(ROWS);
const shard = (part) => solve(attentionTests({ draws: 'independent', shard: `${part}/4` }));
const SHARDS = [1, 2, 3, 4].map(shard);
const unless = (isLost, reply) => (row) => (isLost(row.metadata) ? reply : play(row.vars.prompt, { kind: 'solver' }));
const warningsOn = (...runs) => reportOn(entries(...runs)).warnings.join('\n');

describe('a run that lacks rows', () => {
  test.each([
    [
      'stopped part of the way',
      [PERFECT.slice(0, 100)],
      /98 of its 198 rows \(20 sustained, 60 shifting and 18 distraction\)/,
    ],
    ['of one row', [PERFECT.slice(0, 1)], /197 of its 198 rows/],
    ['of one shard', [SHARDS[1]], /with all of shards 1\/4, 3\/4 and 4\/4/],
    ['of three shards', [SHARDS[0], SHARDS[1], SHARDS[3]], /50 of its 198 rows.*with all of shard 3\/4/],
    ['of one shard given four times', Array(4).fill(SHARDS[0]), /with all of shards 2\/4/],
    ['without a planned suite', [PERFECT.slice(0, 180)], /18 of its 198 rows \(18 distraction\)/],
    [
      'beside a whole run on another seed',
      [PERFECT.slice(0, 99), solve(attentionTests({ draws: 'independent', seed: 1 }))],
      /99 of its 198/,
    ],
    [
      'beside a whole run with other options',
      [PERFECT, solve(attentionTests({ draws: 'independent', dim: 2 }).slice(0, 5))],
      /193 of its 198/,
    ],
  ])('cannot be judged: %s', (_name, files, text) => {
    const options = { min: { selective: 0.5 } };
    expect(judge(entries(...files), undefined, options)).toEqual(['unjudged', expect.stringMatching(text)]);
    expect(judge(entries(...files), entries(PERFECT))[0]).toBe('unjudged');
    expect(judge(entries(...files), undefined, { ...options, allowPartial: true })).toEqual([
      'pass',
      expect.stringMatching(text),
    ]);
    expect(warningsOn(...files)).toMatch(text);
  });

  test('is no baseline either', () => {
    expect(judge(entries(PERFECT), entries(PERFECT.slice(0, 120)))).toEqual([
      'unjudged',
      expect.stringMatching(/the earlier run lacks 78/),
    ]);
  });

  test('is known for each provider', () => {
    const other = run('b', ROWS.slice(0, 197), { kind: 'solver' });
    expect(judge(entries([...PERFECT, ...other]))[1].match(/^.* lacks/gm)).toEqual(['b: the run lacks']);
  });

  test('fails a hook that gates, and gets a warning from one that does not', async () => {
    const hook = (attention) => summarizeRun({ results: SHARDS[0], config: { metadata: { attention } } }, READERS);
    const text = expect.stringContaining('lacks 149 of its 198 rows');
    expect([await hook({}), await hook({ allowPartial: true }), await hook(undefined)]).toEqual(
      [2, 0, 0].map((exitCode) => ({ exitCode, text })),
    );
  });

  test.each([
    ['names', ['file://a.mjs:geometryTests', { path: 'file://a.mjs:distractionTests' }]],
    ['rows', [...geometryTests({ samples: 1 }), ...distractionTests()]],
  ])("is known from a config's %s when a second generator never ran", async (_name, tests) => {
    const results = solve(geometryTests({ samples: 1 }));
    const file = project({ linked: false }).write('results.json', { ...asFile(results), config: { tests } });
    const lacks = expect.stringContaining('lacks the distraction suite');
    expect(judge(entriesOf(await resultsIn([file])))).toEqual(['unjudged', lacks]);
    const context = { results, suite: { tests }, config: { metadata: { attention: {} } } };
    expect(await summarizeRun(context, READERS)).toEqual({ exitCode: 2, text: lacks });
  });
});

test.each([
  ['all four shards', SHARDS],
  ['a run that was stopped, and its rest', [PERFECT.slice(0, 70), PERFECT.slice(60)]],
  ['one suite', [solve(geometryTests())]],
  ['some tasks and fewer samples', [solve(attentionTests({ tasks: ['*_short'], samples: 3 }))]],
  ['some loads', [solve(distractionTests({ draws: 'independent', loads: [12, 24, 36] }))]],
])('%s is whole, also against a fuller baseline', (_name, files) => {
  expect(judge(entries(...files), entries(PERFECT))).toEqual(['pass', expect.not.stringMatching(/lack|picked/)]);
});

test('a config that sends each suite under a prompt of its own is whole', async () => {
  const [first, second] = [geometryTests({ samples: 1 }), distractionTests()];
  const results = [...solve(first), ...run('a', second, { kind: 'solver' }, { prompt: { label: 'other' } })];
  const context = { results, suite: { tests: [...first, ...second] }, config: { metadata: { attention: {} } } };
  expect((await summarizeRun(context, READERS)).exitCode).toBe(0);
});

describe('rows of the first release, which know no plan', () => {
  const released = (options) => solve(withoutPlans(attentionTests(options)));

  test.each([
    ['one row', released().slice(0, 1), /lacks rows of selective_short/],
    ['a run stopped within a level', released().slice(0, 35), /lacks rows of selective_medium/],
    [
      'a shard',
      released({ shard: '2/4' }),
      /lacks rows of selective_long, .* and 3 more|lacks rows of selective_short, .* and 3 more/,
    ],
  ])('show what %s lacks', (_name, results, text) => {
    expect(judge(entries(results))).toEqual(['unjudged', expect.stringMatching(text)]);
  });

  test.each([{}, { tasks: ['*_control', 'shifting_ladder'], samples: 2 }, { loads: [5, 9], axis: 'sustained' }])(
    'pass with a warning when nothing shows, with %j',
    (options) => {
      expect(judge(entries(released(options)))).toEqual(['pass', expect.stringContaining('may lack whole tasks')]);
    },
  );
});

describe('errors', () => {
  const erring = (isLost) => entries(run('a', ROWS, unless(isLost, { error: 'boom' })));

  test('are limited in each suite, not over all calls', () => {
    const heavy = erring(({ suite, load }) => suite === 'distraction' && load > 36);
    expect(judge(heavy)).toEqual(['unjudged', expect.stringContaining('distraction: 9 of 18 calls failed')]);
  });

  test('on a whole level let no floor pass, whatever the limit', () => {
    const lost = erring(({ axis, load }) => axis === 'shifting' && load === '6');
    const status = (min) => judge(lost, undefined, { min, maxErrors: 1, allowPartial: true });
    for (const name of ['geometry', 'shifting', 'shifting_long'])
      expect(status({ [name]: 0.5 })).toEqual(['unjudged', expect.stringContaining('failed on shifting_long at 6')]);
    expect(status({ sustained: 0.5, shifting_short: 0.5 })[0]).toBe('pass');
  });
});

test.each([
  [{ loads: [12, 100, 200, 400] }, 0.25],
  [{ blocks: [2, 3], tasks: ['*_n12', '*_n24'] }, 0.5],
])('every level that %j chose is in the score', (options, score) => {
  const reply = unless(({ task }) => !/k[24]_n(12|24)$/.test(task), 'No idea.');
  for (const rows of [distractionTests(options), withoutPlans(distractionTests(options))])
    expect(reportOn(entries(run('a', rows, reply))).providers[0].suites.distraction.score).toBe(score);
});

describe('a rerun of the rows that failed', () => {
  const erratic = (rows, seed) => run('a', rows, { kind: 'forgetful', rate: 0.15, seed });
  const first = erratic(ROWS, 1);
  const failing = first.filter(({ failureReason }) => failureReason).map(({ testCase }) => testCase);
  const rerun = erratic(failing, 2);
  const scoreOf = (...runs) => reportOn(entries(...runs)).providers[0].suites.geometry.score;

  test('does not raise the merged score, and is named', () => {
    expect(scoreOf(first, rerun)).toBe(scoreOf(first));
    expect(warningsOn(first, rerun)).toMatch(/The rows of file 1 were picked by their low scores in file 0/);
  });

  test('is no rise over the run that it was picked from', () => {
    const [older, newer] = [entries(first), entries([], rerun)];
    expect(judge(newer, older)).toEqual(['unjudged', expect.stringContaining('picked by their low scores')]);
  });

  test('is not confused with a second whole run, a shard, or a rerun of errors', () => {
    const erring = run(
      'a',
      ROWS,
      unless(({ sample }) => sample === '3', { error: 'boom' }),
    );
    const retried = solve(ROWS.filter(({ metadata }) => metadata.sample === '3'));
    for (const runs of [
      [first, erratic(ROWS, 2)],
      [first, SHARDS[0]],
      [erring, retried],
    ])
      expect(warningsOn(...runs)).not.toMatch(/picked/);
  });
});

test('a run from the cache says that no model was called, and one cached reply stops a gate', () => {
  const cached = (count) =>
    PERFECT.map((result, at) => ({ ...result, response: { ...result.response, cached: at < count } }));
  expect(warningsOn(cached(198))).toMatch(/a: no model was called/);
  expect(warningsOn(cached(197))).not.toMatch(/no model/);
  expect(judge(entries(cached(198)), entries(PERFECT), { allowCached: true })).toEqual([
    'pass',
    expect.stringContaining('no model was called'),
  ]);
  expect(judge(entries(cached(1)), undefined, { min: { geometry: 0.5 } })).toEqual([
    'unjudged',
    expect.stringMatching(/1 of 198 replies came from promptfoo's cache.*--no-cache.*--allow-cached/),
  ]);
  expect(judge(entries(PERFECT), entries(cached(198)))[0]).toBe('pass');
});

test('a run with other options, beside a full one, leaves the other suite to be judged', () => {
  const both = entries(PERFECT, solve(geometryTests({ noise: 'filler' })));
  expect(judge(both, undefined, { min: { distraction: 0.9, geometry: 0.9 } })[0]).toBe('pass');
  expect([judge(both, entries(PERFECT))[0], judge(entries(PERFECT), both)[0]]).toEqual(['pass', 'pass']);
  const worse = entries(PERFECT, run('a', geometryTests({ noise: 'filler' }), { kind: 'origin' }));
  expect(judge(worse, both)).toEqual(['fail', expect.stringContaining('a [noise=filler], geometry: down 1.000')]);
});

test('an axis that falls is named with its tasks and slips, though the others rise by more', () => {
  const old = run(
    'a',
    ROWS,
    unless(({ axis, sample }) => axis !== 'shifting' && sample < 5, 'No idea.'),
  );
  const [status, text] = judge(entries(run('a', ROWS, { kind: 'ignores-transforms' })), entries(old));
  expect(status).toBe('fail');
  expect(text).toMatch(/geometry: up 0\.056/);
  // Five of the six levels have a transform, in 10 samples of 3 queries.
  expect(text).toMatch(
    /shifting: down 0\.833 \(p < 0\.001\)\. It fell most on shifting_long \(1\.00\), shifting_medium \(1\.00\) and shifting_short \(0\.50\)\. More answers were skipped-transforms \(0 to 150\)/,
  );
});

test('a baseline that scores the same on every sample gets a narrow interval', () => {
  const { score, low, high } = reportOn(entries(run('a', ROWS, { kind: 'ignores-transforms' }))).providers[0].suites
    .geometry;
  expect([score, low > 0.7, high < 0.74]).toEqual([expect.closeTo(13 / 18), true, true]);
});

test('independent draws make 18 clusters of the distraction rows, and keep the drop along their axis', () => {
  const [{ suites, curves }] = reportOn(
    entries(
      run(
        'a',
        ROWS,
        unless(({ load }) => load === '72', 'No idea.'),
      ),
    ),
  ).providers;
  expect([suites.distraction.low > 0.6, curves.distraction.drop.difference]).toEqual([true, 1]);
  expect(reportOn(entries(PERFECT)).providers[0].suites.distraction.low).toBeCloseTo(0.025 ** (1 / 18));
});
