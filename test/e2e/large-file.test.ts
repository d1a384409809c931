import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { geometryTests } from '../../index.js';
import { project } from '../support/project.js';
import { run } from '../support/results.js';

const folder = project();
const padding = 'é'.repeat(150_000);
const lines = run('m', geometryTests(), { kind: 'forgetful', rate: 0.05 }).map((result) =>
  JSON.stringify({ ...result, padding }),
);

test('a large file, whose lines span many chunks, gives the same report when it is packed', async () => {
  folder.write('large.jsonl', lines.join('\n'));
  folder.write('large.jsonl.gz', gzipSync(lines.join('\n')));
  const plain = await folder.report('large.jsonl');
  expect(plain.providers[0]).toMatchObject({ calls: 180, misses: { length: 5 } });
  expect(await folder.report('large.jsonl.gz')).toEqual(plain);
});

test.each([20, 170])('its damaged line %i is named', async (line) => {
  folder.write('damaged.jsonl', lines.with(line - 1, '{"testCase": ').join('\n'));
  expect(await folder.cli('report', 'damaged.jsonl')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`Line ${line} of damaged.jsonl`),
  });
});
