import seedrandom from 'seedrandom';
import { describe, expect, test } from 'vitest';
import { attentionTests, distractionTests } from '../../index.js';
import { play } from '../../providers/baseline/play.js';
import { grade, gradeByKey } from '../support/results.js';

describe('a geometry miss', () => {
  // By hand: A (10, 0, 0); B (10, 6, 8); K (30, 30, 30); C (10, 6, 38).
  // Line 5 takes A to (17, 0, 0), so C to (17, 6, 38). Line 6 takes B to (17, 26, 8), so C to (17, 26, 38).
  const prompt = `Point A is at offset (10.0, 0.0, 0.0) from Point O.
Point B is 10.0 units from Point A in the direction (0.0, 3.0, 4.0).
Point K is at offset (20.0, 30.0, 30.0) from Point A.
Point C is at offset (0.0, 0.0, 30.0) from Point B.
Translate Point A by (7.0, 0.0, 0.0).
Translate Point B by (0.0, 20.0, 0.0).
[Query q_001] What is the position of Point B?
[Query q_002] What is the position of Point C?`;
  const key = {
    queries: [
      { id: 'q_001', type: 'position', points: ['B'], key: [17, 26, 8] },
      { id: 'q_002', type: 'position', points: ['C'], key: [17, 26, 38] },
    ],
  };
  const last = (b, c) => gradeByKey({ output: `[Answer q_001] ${b}\n[Answer q_002] ${c}` }, key, prompt);

  test.each([
    ['(10, 6, 8)', '(10, 6, 38)', 'skipped-transforms', 'skipped the transforms'],
    ['(10, 26, 8)', '(10, 26, 38)', 'skipped-one-transform', 'skipped the transform on line 5'],
    ['(17, 6, 8)', '(17, 6, 38)', 'skipped-one-transform', 'skipped the transform on line 6'],
    ['(10, 26, 8)', '(10, 6, 38)', 'left-dependents-behind', 'left the dependents behind'],
    ['(17, 26, 8)', '(37, 30, 30)', 'gave-noise-point', 'gave noise point K'],
    ['(17, 26, 8)', '(17, 0, 0)', 'gave-chain-point', 'gave chain point A'],
    ['(0, 0, 0)', '(0, 0, 0)', 'gave-origin', 'gave the origin'],
    ['(17, 20, 0)', '(17, 20, 30)', 'left-out-step', 'left out the step on line 2'],
    ['(17, 26, 8)', '(17, 26, 8)', 'left-out-step', 'left out the step on line 4'],
    ['(17, 50, 40)', '(17, 50, 70)', 'unscaled-direction', 'did not scale the direction on line 2 to length 1'],
    ['(17, 26, 8)', '(1, 2, 3)', 'unexplained', 'unexplained'],
    // Two slips give (10, 6, 38), and the other answer fits neither.
    ['(1, 2, 3)', '(10, 6, 38)', 'unexplained', 'unexplained'],
  ])('of %s and %s is %s', (b, c, slip, slipText) => {
    const { queries, reason } = last(b, c);
    expect(queries[1]).toMatchObject({ slip, slipText });
    expect(reason).toContain(slipText);
  });

  test('is the only time that the prompt is read', () => {
    const untouchable = { toString: () => expect.unreachable(), includes: () => expect.unreachable() };
    const { queries } = gradeByKey({ output: '[Answer q_001] (17, 26, 8)' }, key, untouchable);
    expect(queries.map(({ slip }) => slip)).toEqual([undefined, undefined]);
  });
});

describe('a distraction miss', () => {
  const [row] = distractionTests({ tasks: ['distraction_k4_n24'] });

  test.each([
    [44 + 24, 'counted the messages'],
    [24, 'counted the messages'],
    [22, 'stopped at stop line 1'],
    [33, 'stopped at stop line 2'],
    [43, 'off by one'],
    [7, 'unexplained'],
  ])('with a count of %d is "%s"', (count, text) => {
    expect(grade(row, `[Answer count] ${count}`).metadata.queries[0].slipText).toBe(text);
  });

  test('that numbers the second question 1 has missed a question', () => {
    const [, second] = row.assert[0].config.questions;
    const { score, metadata } = grade(row, `[Answer count] 44\n[Answer q_1] ${second.answers[0]}`);
    expect(score).toBe(0.5);
    expect(metadata.queries.map(({ slip }) => slip)).toEqual([undefined, 'missed-question', 'missed-question']);
  });
});

describe.each([{}, { dim: 2 }])('with %j', (options) => {
  const rows = attentionTests({ ...options, seed: 'slips', samples: 20 });
  const ofSuite = (suite) => rows.filter(({ metadata }) => metadata.suite === suite);
  const missesOf = (row, reply) => grade(row, reply).metadata.queries.filter(({ tier }) => !/EXACT|REFUSED/.test(tier));
  const shareNamed = (misses, names) => misses.filter(({ slip }) => names.includes(slip)).length / misses.length;

  test.each([
    ['ignores-transforms', 'geometry', ['skipped-transforms']],
    ['no-propagation', 'geometry', ['left-dependents-behind']],
    ['origin', 'geometry', ['gave-origin']],
    ['counts-news', 'distraction', ['counted-messages']],
    ['stops-early', 'distraction', ['stopped-early']],
  ])("the misses of %s get that flaw's name", (kind, suite, names) => {
    const misses = ofSuite(suite).flatMap((row) => missesOf(row, play(row.vars.prompt, { kind })));
    expect(misses.length).toBeGreaterThan(100);
    expect(shareNamed(misses, names)).toBeGreaterThanOrEqual(0.95);
  });

  test('a step that is taken out of the prompt is named by its line', () => {
    const misses = ofSuite('geometry').flatMap((row) => {
      const lines = row.vars.prompt.split('\n');
      const at = lines.findLastIndex((line) => /^(Rotate|Translate|Reflect|Scale) /.test(line));
      if (row.metadata.axis !== 'shifting' || row.metadata.load < 2) return [];
      const reply = play(lines.toSpliced(at, 1).join('\n'), { kind: 'solver' });
      return missesOf(row, reply).map(({ slipText }) => slipText === `skipped the transform on line ${at + 1}`);
    });
    expect(misses.length).toBeGreaterThan(100);
    expect(misses.filter(Boolean).length / misses.length).toBeGreaterThanOrEqual(0.95);
  });

  test('a guess gets no name', () => {
    const random = seedrandom('guesses');
    const guess = ({ id, key }) => `[Answer ${id}] (${key.map((value) => value + 40 * random() - 20).join(', ')})`;
    const misses = ofSuite('geometry').flatMap((row) =>
      missesOf(row, row.assert[0].config.queries.map(guess).join('\n')),
    );
    expect(misses.length).toBeGreaterThan(1000);
    expect(shareNamed(misses, ['unexplained'])).toBeGreaterThan(0.98);
  });
});

describe('a tracking reply that does not give the key', () => {
  const prompt = 'Point KB372 is at (412, 87).\nPoint KB372 moves to (230, 515).\nPoint KB372 moves to (41, 970).';
  const key = { queries: [{ id: 'q_001', point: 'KB372', key: [41, 970] }] };
  const graded = (output) => gradeByKey({ output }, key, prompt).queries[0];

  test.each(['(41, 970). Wait, no: (412, 87)', 'Point KB372 is at (412, 87), which replaces (41, 970).'])(
    'gets the slip of the place that it asserts: %s',
    (output) => {
      expect(graded(output)).toMatchObject({ tier: 'WRONG', answer: [412, 87], slip: 'stale' });
    },
  );

  test.each(['It could be (41, 970). It could also be (412, 87).', 'It is at (412, 87). It is at (230, 515).'])(
    'gets no slip if it is in doubt: %s',
    (output) => {
      expect(graded(output)).toEqual({ id: 'q_001', key: [41, 970], tier: 'REFUSED', cause: 'unreadable' });
    },
  );
});
