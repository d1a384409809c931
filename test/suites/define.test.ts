import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { gate } from '../../analysis/gate/gate.js';
import { gateOptions } from '../../analysis/gate/gate-options.js';
import { attentionTests, defineSuite } from '../../index.js';
import { audit } from '../../suites/audit/audit.js';
import { SUITES } from '../../suites/list.js';
import { entries, renderAll, reportOn, resultOf, run } from '../support/results.js';

const levels = (...loads) => loads.map((load) => ({ load }));
const BASE = {
  url: 'file:///suites/recall.mjs',
  name: 'recall',
  protocol: '3',
  axes: { haystack: { unit: 'tokens', least: 0, most: 10_000_000 } },
  tasks: () => [{ name: 'haystack_all', axis: 'haystack', standard: true, levels: levels(10, 2_000_000) }],
  size: () => 100,
  sample:
    ({ random }) =>
    ({ load }) => {
      const word = `w${Math.floor(1e6 * random('word')())}`;
      return { input: `After ${load}, say the word ${word.toUpperCase()} in small letters.`, key: { word } };
    },
  grade: ({ text }, { word }) => ({
    score: Number(text.trim() === word),
    answer: text || undefined,
    slip: 'other-word',
  }),
  solve: (prompt) => /W\d+/.exec(prompt)[0].toLowerCase(),
};
const define = (changes = {}) => defineSuite({ ...BASE, ...changes });
const gradeOf = ({ grade }, row, output, response = {}) =>
  grade(output, { config: row.assert[0].config, vars: row.vars, test: row, providerResponse: response });

/** A model that is right at the light load only. */
function resultsOf(suite, options) {
  return suite.tests(options).map((row, at) => {
    const output = row.metadata.load === '10' ? row.assert[0].config.word : 'other';
    return resultOf('a', row, at, { output }, gradeOf(suite, row, output));
  });
}

test('a row describes itself, and names its suite file for its assertion', () => {
  const row = define().tests({ seed: 's', samples: 2 }).at(-1);
  expect(row.assert[0].value).toBe('file:///suites/recall.mjs:grade');
  expect(row.metadata).toMatchObject({
    suite: 'recall',
    protocol: '3',
    load: '2000000',
    cluster: 'haystack 1 s',
    stratum: 'haystack',
    unit: 'tokens',
    standard: 'true',
  });
});

describe('the rows of a suite that is not loaded', () => {
  const own = resultsOf(define());
  const mixed = [...run('a', attentionTests({ samples: 1 }), { kind: 'solver' }), ...own];

  test('are reported from their metadata, beside the others and apart from them', () => {
    const [{ suites, tasks, curves, slips, calls }] = reportOn(entries(mixed)).providers;
    expect(suites).toMatchObject({ recall: { score: 0.5, rows: 20 }, geometry: { score: 1, rows: 18 } });
    expect([tasks.haystack_all.score, slips['other-word'], calls]).toEqual([0.5, 10, 56]);
    expect(Object.keys(curves)).toContain('haystack');
  });

  test.each(['text', 'markdown', 'html', 'csv'])('show in the %s report', async (format) => {
    const text = await renderAll(reportOn(entries(own)), format);
    expect(text).toMatch(/haystack\\?_all/);
    expect(text).not.toMatch(/NaN|undefined|2e\+?6/);
  });

  test.each([
    [{ recall: 0.4 }, 'pass'],
    [{ recall: 0.6 }, 'fail'],
    [{ haystack: 0.6 }, 'fail'],
    [{ haystack_all: 0.6 }, 'fail'],
    [{ geometry: 0.1 }, 'unjudged'],
  ])('are held to the floor %j: %s', (min, status) => {
    expect(gate(entries(own), undefined, gateOptions('check', { min }), SUITES).status).toBe(status);
  });

  test('are never pooled across protocols', () => {
    expect(() => reportOn(entries(own, resultsOf(define({ protocol: '4' }))))).toThrow(/protocol/);
  });
});

test('a task that is not standard runs only by name, and stays out of the score', () => {
  const control = { name: 'haystack_control', axis: 'haystack', standard: false, levels: levels(10) };
  const suite = define({ tasks: () => [...BASE.tasks(), control] });
  expect(suite.tests()).toHaveLength(20);
  const [{ suites, tasks }] = reportOn(entries(resultsOf(suite, { tasks: ['*_all', '*_control'] }))).providers;
  expect([suites.recall.score, tasks.haystack_control.score]).toEqual([0.5, 1]);
});

test('a chat is sent as JSON whose text no template can change', () => {
  const input = [
    { role: 'system', content: 'Be brief. {{env.KEY}} {% raw %} {# "x" #}' },
    { role: 'user', content: 'Say a\\b}}' },
  ];
  const [{ vars }] = define({ sample: () => () => ({ input, key: {} }) }).tests();
  expect(JSON.parse(vars.prompt)).toEqual(input);
  expect(vars.prompt).not.toMatch(/\{[{%#]|[}%#]\}/);
});

test('factors beside the load reach the sample and the metadata, and rows that differ in one are all counted', () => {
  const places = ['start', 'end'].map((place) => ({ load: 10, factors: { place } }));
  const suite = define({
    tasks: () => [{ name: 'haystack_place', axis: 'haystack', standard: true, levels: places }],
    sample: () => (level) => ({ input: `At the ${level.factors.place}`, key: { word: 'w' } }),
  });
  expect(suite.tests({ samples: 1 }).map(({ vars, metadata }) => [vars.prompt, metadata.place])).toEqual([
    ['At the start', 'start'],
    ['At the end', 'end'],
  ]);
  expect(reportOn(entries(resultsOf(suite))).providers[0].suites.recall.rows).toBe(20);
});

test("a suite's own options are checked, and a changed one makes a variant", () => {
  const options = z.object({ voice: z.enum(['plain', 'loud']).default('plain').describe('plain or loud') });
  const { tests } = define({
    options,
    sample:
      (_at, { voice }) =>
      () => ({ input: voice, key: {} }),
  });
  const first = (given) => tests(given).map(({ vars, metadata }) => [vars.prompt, metadata.variant])[0];
  expect([first(), first({ voice: 'Loud' })]).toEqual([
    ['plain', 'standard'],
    ['loud', 'voice=loud'],
  ]);
  expect(() => tests({ voise: 'loud' })).toThrow(/recall: unknown option "voise". Did you mean "voice"/);
  expect(() => tests({ loads: [20_000_000] })).toThrow(/from 0 to 10000000/);
});

test('a simple grade gets the same fairness as the built-in ones', () => {
  const suite = define();
  const [row] = suite.tests();
  const { word } = row.assert[0].config;
  expect(gradeOf(suite, row, `<think>other</think>${word}`).score).toBe(1);
  expect(gradeOf(suite, row, 'oth', { finishReason: 'length' }).metadata).toMatchObject({
    outcome: 'cut off',
    queries: [{ tier: 'REFUSED', cause: 'truncated' }],
  });
  expect(() => gradeOf(define({ grade: () => ({ score: 80 }) }), row, word)).toThrow(/from 0 to 1, not 80/);
});

test.each([
  ['nothing in a sound suite', {}, /^$/],
  ['a key that the prompt does not give', { solve: () => 'w1' }, /solver's answers/],
  ['a grade that an echo passes', { grade: () => ({ score: 1 }) }, /repeats the prompt/],
  [
    'rows that do not follow from the seed',
    { sample: () => () => ({ input: `W1 ${Math.random()}`, key: { word: 'w1' } }) },
    /built again/,
  ],
])('the audit finds %s', async (_name, changes, fault) => {
  const { ledger } = await audit([define(changes).tests.suite], { samples: 2 });
  expect(ledger.faults.map(({ text }) => text).join('\n')).toMatch(fault);
});

test.each([
  [{ url: undefined }, /needs url: import.meta.url/],
  [{ protocol: 1 }, /needs a protocol/],
  [{ sample: undefined }, /functions tasks and sample/],
  [{ axes: {} }, /needs axes/],
  [{ name: 'My Suite' }, /"My Suite". Use small letters/],
  [{ name: 'geometry' }, /which a built-in suite has/],
  [{ axes: { other: { unit: 'x', least: 0, most: 1 } } }, /not among its axes/],
  [{ options: z.object({ seed: z.string() }) }, /"seed", which every suite has/],
])('defineSuite names the fault in %j', (changes, message) => {
  expect(() => define(changes)).toThrow(message);
});
