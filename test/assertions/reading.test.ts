import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { attentionTests, trackingTests } from '../../index.js';
import { pythonPatterns } from '../../tools/build/python-patterns.js';
import { REPLY_CASES, received } from '../support/reply-cases.js';
import { grade, gradeByKey } from '../support/results.js';

const [{ key: POSITION }] = REPLY_CASES;
const KEYS = [...new Set(REPLY_CASES.map(({ key }) => key))];

test.each(REPLY_CASES)('$name: $reply', (each) => {
  const { key, tiers, cause } = each;
  const { queries } = gradeByKey(received(each), key);
  expect(queries.map(({ tier }) => tier)).toEqual(tiers);
  if (cause) expect(queries.at(-1).cause).toBe(cause);
});

test.each([
  [{ q_001: [1.5, -2, 3] }],
  [{ q_001: { x: 1.5, y: -2, z: 3 } }],
  [{ reasoning: 'C is (9, 9, 9)', answer: '[Answer q_001] (1.5, -2, 3)' }],
  [
    [
      { type: 'text', text: '[Answer q_001] (1.5, -2, 3)' },
      { type: 'thinking', thinking: '[Answer q_001] (9, 9, 9)' },
    ],
  ],
])('reads structured output: %j', (output) => {
  expect(gradeByKey({ output }, POSITION).score).toBe(1);
});

test("the provider's refusal flag makes a missing answer declined", () => {
  expect(gradeByKey({ output: 'No.', declined: true }, POSITION).queries[0].cause).toBe('declined');
});

test.each([{}, { dim: 2, queries: ['distance', 'closer', 'farthest'] }, { queries: ['closer'] }])(
  'an echoed prompt is refused on every query, with %j',
  (options) => {
    const tiers = attentionTests({ ...options, samples: 2 }).flatMap(
      (row) => grade(row, row.vars.prompt).metadata.queries,
    );
    expect(new Set(tiers.map(({ tier }) => tier))).toEqual(new Set(['REFUSED']));
  },
);

test('the Python scorer has the patterns of this reader: if not, run "npm run python-patterns"', () => {
  expect(readFileSync(new URL('../../kaggle/scorer/patterns.py', import.meta.url), 'utf8')).toBe(pythonPatterns());
});

describe('a grade never throws', () => {
  test('on any value', () => {
    const fragments = fc.array(
      fc.constantFrom(
        '[Answer q_001]',
        '(',
        ')',
        ',',
        '1',
        '-',
        '.',
        'e9',
        '√',
        '/',
        '\\frac',
        '{',
        '}',
        ' ',
        '\n',
        'x=',
        'B',
      ),
    );
    const outputs = fc.oneof(
      fc.anything(),
      fc.string({ unit: 'binary' }),
      fragments.map((parts) => parts.join('')),
    );
    fc.assert(
      fc.property(outputs, fc.constantFrom(...KEYS), (output, key) => {
        const { score, reason } = gradeByKey({ output }, key);
        return score >= 0 && score <= 1 && reason !== '';
      }),
      { numRuns: 3000 },
    );
  });
});

test.each([{}, { queries: 3 }, { tasks: ['swaps_ladder'] }])(
  'a copy of a tracking list is no answer, with %j',
  (options) => {
    const copies = trackingTests({ ...options, samples: 2 })
      .map((row) => ({ row, lines: row.vars.prompt.split('\n').filter((line) => line.startsWith('Point ')) }))
      // A list of only the asked points is their history.
      .filter(({ lines }) => lines.filter((line) => line.includes('is at (')).length > (options.queries ?? 1));
    const tiers = copies.flatMap(({ row, lines }) =>
      grade(row, lines.join('\n')).metadata.queries.map(({ tier }) => tier),
    );
    expect(new Set(tiers)).toEqual(new Set(['REFUSED']));
  },
);
