// Each opening sentence, on a case where it must appear and on cases where it must not.
import { describe, expect, test } from 'vitest';
import { attentionTests, trackingTests } from '../../index.js';
import { play } from '../../providers/baseline/play.js';
import { render } from '../../report/formats/render.js';
import { entries, reportOn, run } from '../support/results.js';

const ROWS = trackingTests({ tasks: ['*_short', 'lookalikes_medium'] });
const solved = ({ vars }) => play(vars.prompt, { kind: 'solver' });
/** A model that is wrong on the rows that `misses` picks. `more` goes into each response. */
const model = (label, misses = () => false, { rows = ROWS, latencyMs, ...more } = {}) =>
  run(label, rows, (row) => ({ output: misses(row.metadata) ? '(1, 1)' : solved(row), ...more }), { latencyMs });
const oneMiss = ({ task, load, sample }) => task === 'moves_short' && load === '1' && sample === '0';
const heavy = ({ load }) => load >= 8;
const findings = (...runs) => reportOn(entries(...runs)).findings;

describe('cautions', () => {
  const some = (count, response) =>
    run('m', ROWS, (row) => (ROWS.indexOf(row) % 10 === 9 && ROWS.indexOf(row) < 10 * count ? response : solved(row)));
  const cached = model('m', undefined, { cached: true });

  test.each([
    ['Every call failed for m, so there is no score.', [run('m', ROWS, () => ({ error: 'Bad key' }))]],
    ['Calls failed or overflowed for m (8 of 80).', [some(8, { error: 'Bad gateway' })]],
    ['The run is unfinished for m.', [model('m').slice(0, 50)]],
    ['Replies were cut off for m (8 of 80).', [some(8, { output: 'So', finishReason: 'length' })]],
    ['Replies were declined or filtered for m (8 of 80).', [some(8, { output: '', finishReason: 'content_filter' })]],
    ['Replies had no readable answer for m (80 of 80).', [run('m', ROWS, () => 'Hello')]],
    [
      'Unable to do the task even at its lightest load, and so not shown to be inattentive: m (links).',
      [model('m', ({ axis }) => axis === 'links')],
    ],
    [
      'Several runs are averaged for m (4 runs). To see them apart, use --history.',
      [1, 2, 3, 4].map((latencyMs) => model('m', undefined, { latencyMs })),
    ],
    ["Every reply came from promptfoo's cache for m", [cached]],
    ['Entries marked "simulated" are scripts, not models.', [model('m', undefined, { metadata: { simulated: true } })]],
    [
      'm is not ranked on tracking: it ran other rows',
      [model('a'), model('b'), model('m', undefined, { rows: trackingTests({ tasks: ['*_short'], seed: 1 }) })],
    ],
  ])('%s', async (sentence, runs) => {
    const report = reportOn(entries(...runs));
    expect(report.findings.cautions[0]).toContain(sentence);
    expect((await render(report, 'text')).split('\n')[1]).toContain(sentence);
  });

  test.each([
    ['a clean run', [model('m', heavy)]],
    ['one error', [some(1, { error: 'Bad gateway' })]],
    ['a few cut-off replies', [some(4, { output: 'So', finishReason: 'length' })]],
    ['a few refusals', [some(4, 'I cannot help with that.')]],
    ['a few unreadable replies', [some(4, 'Hello')]],
    [
      'shards',
      [1, 2].map((part) => model('m', undefined, { rows: trackingTests({ tasks: ['*_short'], shard: `${part}/2` }) })),
    ],
    ['a copy and a cached replay', [model('m'), model('m'), cached]],
    ['repeats within one run', [model('m', undefined, { rows: [...ROWS, ...ROWS] })]],
  ])('%s has none', (_, runs) => {
    expect(findings(...runs).cautions).toEqual([]);
  });

  test('a model with no readable answer is not said to have none wrong', async () => {
    const html = await render(reportOn(entries(run('m', ROWS, () => 'Hello'))), 'html');
    expect([html.includes('It gave no readable answer.'), html.includes('No readable answer was wrong')]).toEqual([
      true,
      false,
    ]);
  });
});

describe('the lead', () => {
  const DEAR = { cost: 0.01, latencyMs: 3000 };
  const CHEAP = { cost: 0.001, latencyMs: 400 };
  const FEW = { rows: trackingTests({ tasks: ['links_short'], samples: 2 }) };
  test.each([
    [[model('a')], 'On tracking, a scores 1.00 (0.88 to 1.00).'],
    [
      [model('a', undefined, DEAR), model('b', heavy, CHEAP)],
      'On tracking, a leads with 1.00, clearly ahead of the rest.',
    ],
    [
      [model('a'), model('b'), model('c', heavy)],
      'On tracking, a and b share the lead with 1.00, clearly ahead of the rest.',
    ],
    [
      [model('a'), model('b', oneMiss), model('c', heavy)],
      'On tracking, a leads with 1.00. b cannot be told apart from it.',
    ],
    [
      [model('a', undefined, DEAR), model('b', oneMiss, CHEAP), model('c', heavy, { cost: 1e-5, latencyMs: 1 })],
      'On tracking, a leads with 1.00. b cannot be told apart from it. Of these, b is the cheapest ($0.0800 for the 80 ranked rows, against up to $0.8000) and the fastest (400 ms a call, against up to 3.0 s). It scores 0.99, and may be up to 0.06 behind.',
    ],
    [
      [
        model('a', undefined, { ...DEAR, latencyMs: 400 }),
        model('b', undefined, { ...CHEAP, latencyMs: 410 }),
        model('c'),
      ],
      'On tracking, a, b and c share the lead with 1.00. Of these, b is the cheapest of those with a figure ($0.0800 for the 80 ranked rows, against up to $0.8000).',
    ],
    [
      [model('a', undefined, { ...DEAR, cost: 0, cached: true }), model('b', undefined, CHEAP)],
      'On tracking, a and b share the lead with 1.00.',
    ],
    [
      [model('a', undefined, FEW), model('b', ({ load }) => load === '2', FEW)],
      'On tracking, a leads with 1.00. Too few rows to choose between a and b. Raise samples.',
    ],
    [[model('a', () => true), model('b', () => true)], 'On tracking, every ranked entry scores 0.'],
  ])('case %#', (runs, sentence) => {
    expect(findings(...runs).leaders).toEqual([sentence]);
  });

  test('nobody leads where every call failed', () => {
    expect(findings(run('m', ROWS, () => ({ error: 'Bad key' })))).toMatchObject({ leaders: [], breaks: [] });
  });
});

describe('where it breaks', () => {
  const lookalike = run('m', ROWS, (row) =>
    play(row.vars.prompt, { kind: heavy(row.metadata) ? 'lookalike' : 'solver' }),
  );
  const cutOff = run('m', ROWS, (row) =>
    heavy(row.metadata) ? { output: 'So', finishReason: 'length' } : solved(row),
  );
  const LONG = { rows: trackingTests({ tasks: ['lookalikes_long'] }) };
  test.each([
    [
      lookalike,
      /^m first breaks on lookalikes: it falls to 0.5 between 2 and 8 other points. Its commonest slip there is "lookalike" \(20 of 20 wrong answers\).$/,
    ],
    [
      model('m', (row) => row.load === '32' || (row.axis === 'links' && row.load === '2')),
      /^m first breaks on links: it falls to 0.5 between 1 and 2 points in the chain/,
    ],
    [
      model('m', oneMiss, { rows: trackingTests({ tasks: ['moves_short'], samples: 30 }) }),
      /^m does not break at the loads tested.$/,
    ],
    [model('m', ({ axis }) => axis === 'links'), /^m does not break at the loads tested, on the axes that it can do.$/],
    [model('m', ({ sample }) => sample < 3), /^m shows no clear fall at the loads tested.$/],
    [
      model('m', () => true, LONG),
      /^m first breaks on lookalikes: it is under 0.5 already at 128 other points, .* the lightest load tested./,
    ],
    [
      model('m', ({ position, load, sample }) => position === 'middle' || (load === '32' && sample % 10 === 0), {
        rows: trackingTests({ axis: 'lookalikes', loads: [0, 8, 32], samples: 100 }),
      }),
      /^m first breaks on lookalikes: it falls to 0.8 at .* It does worst where the answer's position is "middle".$/,
    ],
    [cutOff, /^m is limited by cut-off replies from 8 other points on lookalikes, and shows no break before that.$/],
  ])('case %#', (results, sentence) => {
    expect(findings(results).breaks).toEqual([expect.stringMatching(sentence)]);
  });

  test.each([
    ['it can do no axis', model('m', () => true)],
    ['there is one load', run('m', attentionTests({ axis: 'sustained', loads: [6] }), { kind: 'solver' })],
  ])('nothing is said where %s', (_, results) => {
    expect(findings(results).breaks).toEqual([]);
  });
});

describe('a choice between models', () => {
  test('a model whose every reply is cut off has no score and no rank, and the cap is named', async () => {
    const capped = run('capped', ROWS, () => ({ output: 'So', finishReason: 'length' }));
    for (const others of [[], [model('poor', () => true)]]) {
      const report = reportOn(entries(capped, ...others));
      expect((report.leaderboards.tracking ?? []).map(({ label }) => label)).not.toContain('capped');
      const text = await render(report, 'text');
      expect(text).toMatch(/capped is not ranked on tracking:.*cut off[\s\S]*Raise the output cap/);
      expect(text).not.toMatch(/capped +(scores )?0\.00/);
    }
  });

  test('on two samples, a far worse model is not put forward as the cheap choice', () => {
    const rows = trackingTests({ tasks: ['links_short', 'moves_short'], samples: 2 });
    const models = [0, 1, 2, 4, 7].map((misses) =>
      model(`misses ${misses}`, (metadata) => rows.findIndex((row) => row.metadata === metadata) < misses, {
        rows,
        cost: 1 / 10 ** misses,
      }),
    );
    const [sentence] = findings(...models).leaders;
    expect(sentence).toContain('Too few rows to choose');
    expect(sentence).not.toContain('cheapest');
  });

  test('with a ladder in the run, each cost says what it covers', async () => {
    const rows = [...ROWS, ...trackingTests({ tasks: ['length_ladder'], samples: 1 })];
    const report = reportOn(
      entries(model('a', undefined, { rows, cost: 1 }), model('b', undefined, { rows, cost: 0.5 })),
    );
    const text = await render(report, 'text');
    expect(text).toContain('$40.00 for the 80 ranked rows');
    expect(text).toMatch(new RegExp(`Cost of all calls[\\s\\S]*\\$${rows.length}\\.00`));
  });

  test('a model holds the heaviest load at which it scores 0.8, there and at every lighter one', () => {
    const holdsOf = (misses) => reportOn(entries(model('m', misses))).providers[0].curves.lookalikes.holds;
    expect(holdsOf(heavy)).toBe(2);
    expect(holdsOf(({ load }) => load === '2')).toBe(0);
    expect(holdsOf(({ sample }) => sample < 2)).toBe(32);
    expect(holdsOf(({ sample }) => sample < 3)).toBe(null);
  });
});
