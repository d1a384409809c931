import { describe, expect, test } from 'vitest';
import { entriesOf } from '../../analysis/entries.js';
import { attentionTests, geometryTests } from '../../index.js';
import { play } from '../../providers/baseline/play.js';
import { project } from '../support/project.js';
import { asFile, entries, renderAll, reportOn, resultsIn, run } from '../support/results.js';

const LADDER = geometryTests({ axis: 'sustained', loads: [4, 8, 32, 64], samples: 3 });
const isHeavy = (row) => Number(row.metadata.load) >= 32;
const right = (row) => play(row.vars.prompt, { kind: 'solver' });
const tokens = (row) => Math.ceil(row.vars.prompt.length / 2.5);
const counted = (output, prompt, completion = 60) => ({
  output,
  tokenUsage: { prompt, completion, total: prompt + completion },
});
const profile = (reply, rows = LADDER) => reportOn(entries(run('a', rows, reply))).providers[0];
const counts = ({ errors, overflows, cutOff }) => ({ errors, overflows, cutOff });
const { write } = project({ linked: false });

describe('what only a whole run shows', () => {
  const atWindow =
    (window, kept = window) =>
    (row) =>
      tokens(row) > window ? counted('No idea', kept) : counted(right(row), tokens(row));

  test.each([
    ['counts that stop growing', atWindow(1000)],
    ['counts that fall to half the window', atWindow(1000, 500)],
    ['errors in any words that start at one length', (row) => (isHeavy(row) ? { error: 'Bad request' } : right(row))],
    ['empty replies that start at one length', (row) => counted(isHeavy(row) ? '' : right(row), tokens(row))],
  ])('%s are overflows', (_name, reply) => {
    const found = profile(reply);
    expect(counts(found)).toEqual({ errors: 6, overflows: 6, cutOff: 0 });
    expect(found.suites.geometry).toMatchObject({ score: 1, rows: 6 });
  });

  test('a window that every prompt overflows shows in its round size', () => {
    expect(profile(atWindow(512), LADDER.filter(isHeavy))).toMatchObject({ overflows: 6, overruled: 6, suites: {} });
  });

  test.each([
    ['one made-up count for every call', (row) => counted(right(row), 1000), 0],
    ['a long system prompt', (row) => counted(right(row), 200_000 + tokens(row)), 0],
    ['an outage that starts late in the run', (row) => (isHeavy(row) ? { error: 'API error: 503' } : right(row)), 6],
    [
      'one overflow among prompts of its size',
      (row) => (row === LADDER[10] ? { error: 'prompt is too long' } : right(row)),
      1,
    ],
    [
      'errors at every length',
      (row) => (row.metadata.sample === '0' || row.metadata.load === '64' ? { error: 'boom' } : right(row)),
      6,
    ],
  ])('%s is no overflow', (_name, reply, errors) => {
    expect(counts(profile(reply))).toEqual({ errors, overflows: 0, cutOff: 0 });
  });

  test('a 503 that spares the shorter prompts between is a limit', () => {
    const mixed = LADDER.toSorted((a, b) => a.metadata.sample - b.metadata.sample);
    expect(profile((row) => (isHeavy(row) ? { error: 'API error: 503' } : right(row)), mixed).overflows).toBe(6);
  });

  test('unfinished replies that all end at one count show a cap that no config gave', () => {
    const found = profile((row) =>
      isHeavy(row) ? counted('Then I add', tokens(row), 512) : counted(right(row), tokens(row)),
    );
    expect(found).toMatchObject({ cutOff: 6, overruled: 6, refusals: { truncated: 18, unreadable: 0 } });
  });

  test('so do replies that loop up to one count, though some had answered first', () => {
    const looping = (row) => `${row.metadata.sample === '0' ? right(row) : ''}\nThen I add`;
    const found = profile((row) =>
      isHeavy(row) ? counted(looping(row), tokens(row), 512) : counted(right(row), tokens(row)),
    );
    expect(found).toMatchObject({ cutOff: 6, refusals: { unreadable: 0 } });
  });
});

test('cut-off replies count in the score, and show as the limit of a curve in every format', async () => {
  const report = reportOn(
    entries(run('a', LADDER, (row) => (isHeavy(row) ? { output: 'So', finishReason: 'length' } : right(row)))),
  );
  const [{ suites, curves }] = report.providers;
  expect(suites.geometry.score).toBe(0.5);
  expect(curves.sustained).toMatchObject({
    points: [
      { load: 4, score: 1 },
      { load: 8, score: 1 },
    ],
    drop: { difference: 0 },
    spans: [
      { where: 'above', load: 8 },
      { where: 'above', load: 8 },
    ],
    leftOut: 6,
  });
  for (const format of ['text', 'markdown', 'html'])
    expect(await renderAll(report, format)).toContain('Limited by cut-off replies from depth 32');
  expect(await renderAll(report, 'csv')).toContain('a,false,limit,sustained,32,cut-off replies');
});

test('a run with nothing but cut-off replies still has a report, and many unreadable ones get a warning', async () => {
  const report = reportOn(
    entries(
      run('cut', LADDER, () => ({ output: '', finishReason: 'length' })),
      run('odd', LADDER, () => 'Pardon?'),
    ),
  );
  expect(await renderAll(report, 'html')).not.toMatch(/NaN|undefined/);
  expect(report.warnings.filter((warning) => /unreadable/.test(warning))).toEqual([
    expect.stringMatching(/^odd: 12 of 12/),
  ]);
});

describe('results of the first release, whose grades know no outcome', () => {
  const released = (rows, reply, id) =>
    run('a', rows, (row) => ({ output: reply(row).output || 'Pardon?' })).map((result, at) => {
      const [{ metadata, ...grade }] = result.gradingResult.componentResults;
      const gradingResult = { componentResults: [{ ...grade, metadata: { queries: metadata.queries } }] };
      return { ...result, provider: { id }, response: reply(rows[at]), gradingResult };
    });
  const read = async (reply, config) => {
    const file = {
      ...asFile(released(LADDER, reply, 'ollama:chat:m')),
      config: { providers: [{ id: 'ollama:chat:m', config }] },
    };
    return counts(reportOn(entriesOf(await resultsIn([write('old.json', file)]))).providers[0]);
  };

  test.each([
    [() => ({ output: '' }), {}, { errors: 12, overflows: 0, cutOff: 0 }],
    [() => counted('So', 400, 30), { num_predict: 30 }, { errors: 0, overflows: 0, cutOff: 12 }],
    [() => counted('So', 300), { num_ctx: 300 }, { errors: 12, overflows: 12, cutOff: 0 }],
  ])('are judged by the signals that they hold: %#', async (reply, config, expected) => {
    expect(await read(reply, config)).toEqual(expected);
  });
});

test('two providers of one name stay apart in JSONL, even in pairs', async () => {
  const rows = attentionTests({ samples: 1, tasks: ['sustained_short'] });
  const lines = ['a', 'a', 'b', 'b'].flatMap((name, promptIdx) =>
    run(name, rows, { kind: 'solver' }, { promptIdx }).map((result) => {
      result.gradingResult.componentResults[0].metadata.setup = { digest: `temperature ${promptIdx}` };
      return JSON.stringify(result);
    }),
  );
  expect(entriesOf(await resultsIn([write('pairs.jsonl', lines.join('\n'))])).map(({ label }) => label)).toEqual([
    'a #1',
    'a #2',
    'b #1',
    'b #2',
  ]);
});
