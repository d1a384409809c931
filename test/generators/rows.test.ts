import { expect, test } from 'vitest';
import { attentionTests, distractionTests, generateScenario, geometryTests } from '../../index.js';
import { withoutPlans } from '../support/rows.js';

const ids = (rows) => rows.map(({ metadata }) => metadata.id);
const loadsOf = (rows, task) => [
  ...new Set(rows.filter(({ metadata }) => metadata.task === task).map(({ metadata }) => +metadata.load)),
];
const ALL = attentionTests();

test('the default run is 27 tasks: 180 geometry rows with 540 queries, and 18 distraction rows', () => {
  expect(new Set(ALL.map(({ metadata }) => metadata.task)).size).toBe(27);
  expect(geometryTests().flatMap(({ assert }) => assert[0].config.queries)).toHaveLength(540);
  expect(withoutPlans(ALL)).toEqual(withoutPlans([...geometryTests(), ...distractionTests()]));
  expect(new Set(ids(ALL)).size).toBe(198);
});

test('the levels are those of the design', () => {
  const rows = attentionTests({ tasks: ['*', '*_ladder', '*_control'], samples: 1 });
  const levels = (axis) => ['short', 'medium', 'long', 'ladder'].map((size) => loadsOf(rows, `${axis}_${size}`));
  expect(levels('selective')).toEqual([
    [0, 3],
    [5, 10],
    [15, 20],
    [0, 10, 20, 40, 80, 160, 320, 640, 1280],
  ]);
  expect(levels('sustained')).toEqual([
    [3, 6],
    [9, 12],
    [15, 18],
    [4, 8, 16, 32, 64, 128, 256, 512],
  ]);
  expect(levels('shifting')).toEqual([
    [0, 1],
    [2, 4],
    [5, 6],
    [0, 1, 2, 4, 8, 16, 32, 64],
  ]);
  expect(loadsOf(rows, 'distraction_ladder')).toEqual([0, 16, 32, 64, 128, 256, 512, 1024]);
  const control = rows.filter(({ metadata }) => metadata.task === 'distraction_control');
  expect(control.map(({ metadata }) => [metadata.blocks, metadata.load])).toEqual([
    ['2', '0'],
    ['4', '0'],
    ['6', '0'],
  ]);
});

test('a row has one var, flat text metadata and one small assertion', () => {
  for (const { description, vars, metadata, assert } of ALL) {
    expect(description.length).toBeLessThan(45);
    expect(Object.keys(vars)).toEqual(['prompt']);
    expect(Object.values(metadata).every((value) => typeof value === 'string')).toBe(true);
    expect(assert).toHaveLength(1);
    expect(JSON.stringify(assert).length).toBeLessThan(500);
  }
});

test("generateScenario gives a row's prompt, and one level alone gives the ladder's", () => {
  const rows = geometryTests({ tasks: ['shifting_long'], samples: 4 });
  expect(generateScenario({ axis: 'shifting', load: 5, sample: 3 }).prompt).toBe(rows[3].vars.prompt);
  const [alone] = geometryTests({ axis: 'shifting', loads: [16], samples: 1 });
  expect(geometryTests({ tasks: ['shifting_ladder'], samples: 1 })[5].vars).toEqual(alone.vars);
});

test('shards are even in rows and in text', () => {
  const shards = [1, 2, 3, 4, 5, 6, 7, 8].map((part) => attentionTests({ shard: `${part}/8` }));
  expect(new Set(shards.map(({ length }) => length))).toEqual(new Set([24, 25]));
  const sizes = shards.map((rows) => rows.reduce((total, { vars }) => total + vars.prompt.length, 0));
  expect(Math.max(...sizes) / Math.min(...sizes)).toBeLessThan(1.6);
});

test('a pattern reaches the ladders only when it matches no default task', () => {
  expect(geometryTests({ tasks: ['selective_*'] })).toHaveLength(60);
  expect(loadsOf(geometryTests({ tasks: ['shifting_lad*'], samples: 1 }), 'shifting_ladder')).toHaveLength(8);
});

test('loads and blocks set your own levels', () => {
  const rows = distractionTests({ loads: [5, 7], blocks: [3] });
  expect(rows.map(({ metadata, assert }) => [metadata.task, assert[0].config.count])).toEqual([
    ['distraction_k3_n5', 33],
    ['distraction_k3_n7', 33],
  ]);
  expect(loadsOf(attentionTests({ axis: 'sustained', loads: [50, 7], samples: 1 }), 'sustained_custom')).toEqual([
    7, 50,
  ]);
});
