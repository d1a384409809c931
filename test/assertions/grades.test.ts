import { expect, test } from 'vitest';
import { gradeDistraction, gradeGeometry } from '../../index.js';

const position = (id, key) => ({ id, type: 'position', points: ['A'], key });
const queries = [position('q_001', [10, 0, 0]), position('q_002', [4.92, 2.31, -7.88]), position('q_003', [0, 0, 10])];
const lines = (...answers) => answers.map((answer, at) => `[Answer q_00${at + 1}] ${answer}`).join('\n');

test('a geometry row scores the mean of its queries, and puts its misses first', () => {
  const context = { config: { queries }, test: { metadata: { axis: 'sustained' } } };
  const result = gradeGeometry(lines('(10, 0, 0)', '(4.1, 2, -7.3)', '?'), context);
  expect(result.score).toBeCloseTo(1.7 / 3, 12);
  expect(result.pass).toBe(false);
  expect(result.namedScores).toEqual({ sustained: result.score });
  expect(result.reason.split('\n')).toEqual([
    'q_002 CLOSE: said (4.10, 2.00, -7.30), key (4.92, 2.31, -7.88), off by 1.05',
    'q_003 REFUSED: unreadable',
    'q_001 EXACT',
  ]);
  expect(result.metadata.queries[1]).toMatchObject({ tier: 'CLOSE', answer: [4.1, 2, -7.3], found: 'tag' });
  expect(result.metadata.queries[1].error).toBeCloseTo(1.051, 3);
});

test('three CLOSE answers meet a pass mark of 0.7, and no higher', () => {
  const reply = lines('(11, 0, 0)', '(5.92, 2.31, -7.88)', '(0, 1, 10)');
  expect(gradeGeometry(reply, { config: { queries, passScore: 0.7 } }).pass).toBe(true);
  expect(gradeGeometry(reply, { config: { queries, passScore: 0.71 } }).pass).toBe(false);
});

test.each([
  ['[Answer count] 22\n[Answer q_1] 7\n[Answer q_2] 9', 1],
  ['[Answer count] 22', 0.5],
  ['[Answer count] 23\n[Answer q_1] 7\n[Answer q_2] 9', 0.5],
  ['[Answer count] 22\n[Answer q_1] 7', 0.75],
  ['[Answer count] 22\n[Answer q_1] 9', 0.5],
  ['[Answer q_2] 9', 0.25],
])('a distraction reply of %j scores %d', (reply, score) => {
  const config = { count: 22, questions: [{ answers: ['7'] }, { answers: ['9'] }] };
  expect(gradeDistraction(reply, { config }).score).toBe(score);
});

test('an assertion without a key says where keys come from', () => {
  expect(() => gradeGeometry('x', { config: {} })).toThrow(/no key.*geometryTests/);
});
