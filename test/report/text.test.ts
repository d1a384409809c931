import { expect, test } from 'vitest';
import { toText } from '../../report/formats/text.js';

test('columns line up after wide characters and combining accents', () => {
  const rows = [
    ['退货期限', 'a'],
    ['cafe\u0301', 'b'],
  ];
  expect(toText([{ title: 'T', table: { head: ['Test', 'Reply'], rows } }]).split('\n')).toEqual([
    'T',
    '  Test      Reply',
    '  退货期限  a',
    '  cafe\u0301      b',
    '',
  ]);
});
