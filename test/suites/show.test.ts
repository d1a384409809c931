import { expect, test } from 'vitest';
import { rebuildRow } from '../../analysis/read/find-row.js';
import { attentionTests } from '../../index.js';
import { SUITES } from '../../suites/list.js';
import { workedSolution } from '../../suites/show/worked-solution.js';
import { withoutPlans } from '../support/rows.js';

test.each([
  { tasks: ['shifting_long'] },
  { tasks: ['sustained_short'], seed: 'my-seed', dim: 2, noise: 'filler' },
  { axis: 'selective', loads: [33], seed: -4 },
  { tasks: ['distraction_control'], counts: 'varied' },
  { loads: [9], blocks: [3] },
  { tasks: ['*_k4_n24'], draws: 'independent' },
])('an id alone rebuilds its row, for %j', (options) => {
  const row = withoutPlans(attentionTests({ ...options, samples: 2 })).at(-1);
  expect(rebuildRow(SUITES, row.metadata.id, {})).toEqual(row);
});

test('a row made with other options is never passed off as the one asked for', () => {
  const [row] = withoutPlans(attentionTests({ tasks: ['shifting_long'], queries: ['distance'], samples: 1 }));
  expect(() => rebuildRow(SUITES, row.metadata.id, {})).toThrow(/do not give row .* --queries/);
  expect(rebuildRow(SUITES, row.metadata.id, { queries: ['distance'] })).toEqual(row);
  expect(() => rebuildRow(SUITES, 'row 7', {})).toThrow(/not a row id/);
});

test('a worked scenario shows each step, what follows a transform, and the noise', async () => {
  const prompt = `Point A is at offset (3.0, 0.0, 0.0) from Point O.
Point K is the midpoint of Point A and Point O.
Point B is at offset (0.0, 4.0, 0.0) from Point A.
Translate Point A by (1.0, 0.0, 0.0).
[Query q_001] What is the position of Point B?`;
  const row = {
    metadata: { id: 'x', suite: 'geometry' },
    vars: { prompt },
    assert: [{ config: { queries: [{ key: [4, 4, 0] }] } }],
  };
  const [, working] = (await workedSolution(row, SUITES)).split('WORKED SOLUTION\n');
  expect(working.split('\n').map((line) => line.trim())).toEqual([
    '1  Point A is at offset (3.0, 0.0, 0.0) from Point O.',
    'A = O (0.00, 0.00, 0.00) + (3.00, 0.00, 0.00) = (3.00, 0.00, 0.00)',
    '2  [noise] Point K is the midpoint of Point A and Point O.',
    'K = midpoint of A (3.00, 0.00, 0.00), O (0.00, 0.00, 0.00) = (1.50, 0.00, 0.00)',
    '3  Point B is at offset (0.0, 4.0, 0.0) from Point A.',
    'B = A (3.00, 0.00, 0.00) + (0.00, 4.00, 0.00) = (3.00, 4.00, 0.00)',
    '4  Translate Point A by (1.0, 0.0, 0.0).',
    'A moves from (3.00, 0.00, 0.00) to (4.00, 0.00, 0.00)',
    'K follows: midpoint of A (4.00, 0.00, 0.00), O (0.00, 0.00, 0.00) = (2.00, 0.00, 0.00)  [noise]',
    'B follows: A (4.00, 0.00, 0.00) + (0.00, 4.00, 0.00) = (4.00, 4.00, 0.00)',
    '5  [Query q_001] What is the position of Point B?',
    'answer (4.00, 4.00, 0.00), key (4.00, 4.00, 0.00)',
    '',
  ]);
});

test('a worked passage numbers the changes and marks the messages', async () => {
  const text = await workedSolution(attentionTests({ tasks: ['distraction_k2_n12'] })[0], SUITES);
  expect(text.match(/^ +\[noise\] /gm)).toHaveLength(12);
  expect(text).toMatch(/^ {2}22 {2}English: Please stop counting.*\ncount 22, key 22$/m);
});
