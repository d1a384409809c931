import { expect, test } from 'vitest';
import { REPLY_CASES } from '../support/reply-cases.js';
import { gradeByKey } from '../support/results.js';

const KEYS = [REPLY_CASES[0].key, REPLY_CASES.find(({ key }) => key.count === 22).key];

// Quadratic reading would take far longer than the time limit here. `npm run bench` gives the times.
test.each(['[Answer q_001] ', '[Answer ', '<think>', '(', '9', '1,', '\\frac{', ' '])(
  'a grade ends on 2 MB of %j',
  (unit) => {
    for (const key of KEYS) {
      const output = `[Answer q_001] ${unit.repeat(2e6 / unit.length)}`;
      expect(gradeByKey({ output }, key).score).toBe(0);
    }
  },
);

const TRACKING = REPLY_CASES.find(({ key }) => key.queries?.[0].point).key;

test.each([
  '[Answer q_001] ',
  '(',
  '(1, 2) ',
  'Point KB372 moves to (1, 2).\n',
  'It could be (1, 2). Wait, no: ',
  'KB372 = KB732 = ',
  'x is 1, ',
  'Actually, q_001 is wrong. ',
  'what, if so, ',
  'History:\n',
])('a tracking grade ends on 2 MB of %j', (unit) => {
  const output = `[Answer q_001] ${unit.repeat(2e6 / unit.length)}`;
  expect(gradeByKey({ output }, TRACKING).score).toBe(0);
});
