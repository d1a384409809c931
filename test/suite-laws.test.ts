// What every suite obeys. A new suite of this package is tested here as soon as it is in suites/list.ts.
import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { assertReply } from '../assertions/promptfoo.js';
import { generate } from '../core/rows.js';
import { tests as lookup } from '../examples/own-suite/lookup.mjs';
import { attentionTests, PROTOCOL } from '../index.js';
import { SUITES } from '../suites/list.js';
import golden from './fixtures/golden.json';
import goldenBySuite from './fixtures/golden-by-suite.json';
import { entries, reportOn, resultOf } from './support/results.js';
import { withoutPlans } from './support/rows.js';

/** An assertion's value can hold the path of the suite's file, so the hash leaves it out. */
const portable = (rows) =>
  withoutPlans(rows).map(({ assert, ...row }) => ({ ...row, keys: assert.map(({ config }) => config) }));
const hash = (value) => createHash('sha256').update(JSON.stringify(value)).digest('hex');
const byId = (rows) => new Map(withoutPlans(rows).map((row) => [row.metadata.id, row]));

describe.each([...SUITES, lookup.suite])('the $name suite', (suite) => {
  const rowsOf = (options = {}) => generate(suite.name, [suite], { seed: 'laws', samples: 3, ...options });
  const ROWS = rowsOf();
  const gradeOf = (row, reply) =>
    assertReply(suite, reply, { config: row.assert[0].config, vars: row.vars, test: row });
  const scoresOf = (reply) => new Set(ROWS.map((row) => gradeOf(row, reply(row.vars.prompt)).score));

  test('gives the same rows for the same seed, as a number or as text', () => {
    expect(rowsOf()).toEqual(ROWS);
    expect(rowsOf({ seed: 7 })).toEqual(rowsOf({ seed: '7' }));
  });

  test('gives every row its own id and prompt, even under a neighbouring seed', () => {
    const rows = [...rowsOf({ seed: 0 }), ...rowsOf({ seed: 1 })];
    expect(byId(rows).size).toBe(2 * ROWS.length);
    expect(new Set(rows.map(({ vars }) => vars.prompt)).size).toBe(2 * ROWS.length);
  });

  test('changes no row when tasks are chosen or samples are raised', () => {
    const tasks = new Set(ROWS.map(({ metadata }) => metadata.task));
    const oneByOne = [...tasks].reverse().flatMap((task) => rowsOf({ tasks: [task], samples: 4 }));
    expect(byId(oneByOne.filter(({ metadata }) => metadata.sample !== '3'))).toEqual(byId(ROWS));
  });

  test('splits into shards that hold each row once, unchanged', () => {
    const shards = [1, 2, 3, 4, 5].flatMap((part) => rowsOf({ shard: `${part}/5` }));
    expect(shards).toHaveLength(ROWS.length);
    expect(byId(shards)).toEqual(byId(ROWS));
  });

  test('scores its solver 1', () => {
    expect(scoresOf(suite.solve)).toEqual(new Set([1]));
  });

  test('scores an echo of the prompt 0, and an empty reply too', () => {
    expect([scoresOf((prompt) => prompt), scoresOf(() => '')]).toEqual([new Set([0]), new Set([0])]);
  });

  test('has rows that are the same after a trip through a file, with metadata that is all text', () => {
    expect(JSON.parse(JSON.stringify(ROWS))).toEqual(ROWS);
    expect(ROWS.flatMap(({ metadata }) => Object.values(metadata)).filter((each) => typeof each !== 'string')).toEqual(
      [],
    );
  });

  test('has every row in a report', () => {
    const results = ROWS.map((row, at) => {
      const output = suite.solve(row.vars.prompt);
      return resultOf('a', row, at, { output }, gradeOf(row, output));
    });
    expect(reportOn(entries(results)).providers[0].suites[suite.name]).toMatchObject({ score: 1, rows: ROWS.length });
  });

  // A change here means new wording or keys: raise the suite's protocol, and add its hash beside the old one.
  test('has the rows of its protocol', () => {
    expect(hash(portable(ROWS))).toBe(goldenBySuite[suite.name]?.[suite.protocol]);
  });
});

test.each(golden[PROTOCOL])('attentionTests gives the released rows for $options', ({ options, sha256 }) => {
  expect(hash(withoutPlans(attentionTests(options)))).toBe(sha256);
});
