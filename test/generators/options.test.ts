import { expect, test } from 'vitest';
import * as z from 'zod';
import { optionsSchema } from '../../core/options.js';
import { attentionTests, distractionTests, geometryTests } from '../../index.js';
import { DEFAULT_SUITES } from '../../suites/list.js';

test.each([
  [{ sampels: 3 }, /unknown option "sampels". Did you mean "samples"/],
  [{ Seed: 3 }, /Did you mean "seed"/],
  [{ samples: 0 }, /samples must be .* from 1 to 10000, not 0/],
  [{ samples: 1e9 }, /samples must be .* from 1 to 10000/],
  [{ samples: 2.5 }, /samples must be .*whole number/],
  [{ samples: '' }, /environment variable/],
  [{ samples: '{{env.N}}' }, /environment variable/],
  [{ samples: null }, /samples must be/],
  [{ seed: 1.5 }, /seed must be a whole number, or text/],
  [{ dim: 4 }, /dim must be 2 or 3, not 4/],
  [{ passScore: 80 }, /passScore must be .* 0 to 1/],
  [{ tasks: ['selectve_short'] }, /matches no task. Did you mean "selective_short"/],
  [{ tasks: [] }, /tasks must be a list/],
  [{ queries: ['postion'] }, /queries cannot be "postion". Did you mean "position"/],
  [{ queries: Array(4).fill('closer') }, /"closer" 3 times at most/],
  [{ pointTypes: ['weighted_centroid'] }, /Did you mean "centroid"/],
  [{ pointTypes: ['polar'] }, /"polar", which 3D lacks/],
  [{ pointTypes: ['midpoint'] }, /guarantee 5, "No free points"/],
  [{ transformTypes: ['rotate'] }, /Did you mean "rotation"/],
  [{ shard: '0/8' }, /"1\/8" to "8\/8"/],
  [{ shard: 'half' }, /such as "2\/8"/],
  [{ shard: '1/500' }, /500 parts of only 198 rows/],
  [{ loads: [4] }, /loads needs axis/],
  [{ axis: 'shifting' }, /axis goes with loads/],
  [{ axis: 'sustained', loads: [2] }, /from 3 to 1024, not 2. Use 3/],
  [{ axis: 'shifting', loads: [500] }, /from 0 to 128/],
  [{ axis: 'shifting', loads: [5], tasks: ['*'] }, /one or the other/],
  [{ samples: 10_000, tasks: ['*_ladder'] }, /limits are 200000 rows and 500 MB/],
  ['samples: 3', /must be a map/],
])('%j is refused by name, with no stack', (options, message) => {
  expect(() => attentionTests(options)).toThrow(message);
  expect(() => attentionTests(options)).toThrow(
    expect.objectContaining({ stack: expect.not.stringMatching(/\n\s+at /) }),
  );
});

test("one suite refuses the other's options and tasks", () => {
  expect(() => distractionTests({ dim: 2 })).toThrow(/distractionTests: unknown option "dim"/);
  expect(() => geometryTests({ tasks: ['distraction_*'] })).toThrow(/matches no task/);
});

test('numbers as text, lists as text and other letter case all work', () => {
  const typed = {
    samples: ' 2',
    dim: '2',
    passScore: '0.7',
    tasks: 'Shifting_Short, sustained_s*',
    queries: 'Distance',
  };
  const clean = {
    samples: 2,
    dim: 2,
    passScore: 0.7,
    tasks: ['shifting_short', 'sustained_short'],
    queries: ['distance'],
  };
  expect(geometryTests(typed)).toEqual(geometryTests(clean));
  expect(geometryTests(clean)).toHaveLength(8);
});

test('pointTypes and transformTypes limit the lines', () => {
  const rows = geometryTests({ pointTypes: ['offset'], transformTypes: ['scaling'], samples: 2 });
  const lines = rows.flatMap(({ vars }) => vars.prompt.split('\n\n').at(-1).split('\n'));
  expect(new Set(lines.map((line) => /offset|^Scale|^\[Query/.exec(line)?.[0]))).toEqual(
    new Set(['offset', 'Scale', '[Query']),
  );
});

// After a change to the options, "npx vitest run -u options" writes the file again.
test('the published JSON Schema is that of the options', async () => {
  const schema = { title: 'Options of attentionTests', ...z.toJSONSchema(optionsSchema(DEFAULT_SUITES)) };
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot('../../options.schema.json');
});
