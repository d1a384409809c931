import { expect, test } from 'vitest';
import { entriesOf } from '../../analysis/entries.js';
import { drive } from '../../engine/drive.js';
import { spanSearch } from '../../engine/policies/span-search.js';
import { simulatedRunner, targetFor } from '../../tools/bench/simulated-model.js';
import { judge } from '../support/results.js';

async function searched(span, { seed = 0, budget = 1e7, change = () => ({}) } = {}) {
  const runner = simulatedRunner('sustained', (load) => 1 / (1 + (load / span) ** 3), String(seed));
  const results = [];
  const run = async (trials) => {
    const round = await runner.run(trials);
    const changed = round.results.map((result) => ({ ...result, ...change(result.row.load) }));
    results.push(...changed);
    return { ...round, results: changed };
  };
  await drive(spanSearch({ range: targetFor('sustained').range, precision: 2 }), { ...runner, run }, budget);
  return entriesOf(results);
}

const overflowing = (load) => (load > 20 ? { grade: undefined, outcome: 'overflow', error: 'too long' } : {});
const [AT_60, AT_15, FLAWLESS] = [await searched(60), await searched(15), await searched(1e9)];
const [STOPPED, LIMITED] = [await searched(1e9, { budget: 20_000 }), await searched(1e9, { change: overflowing })];

test.each([
  ['itself', AT_60, AT_60, {}, 'pass', /sustained span: from depth/],
  ['another search of the same model', await searched(60, { seed: 1 }), AT_60, {}, 'pass', /sustained span/],
  ['a worse one', AT_60, AT_15, {}, 'pass', /sustained span/],
  ['a better one', AT_15, AT_60, {}, 'fail', /sustained span: from depth \d\d .* to depth \d\d .*\(p [<=] 0\.0/],
  ['a better one, within the tolerance', AT_15, AT_60, { tolerance: 0.8 }, 'pass', /sustained span/],
  ['one that never broke', AT_60, FLAWLESS, {}, 'fail', /from above depth 1024/],
  ['one that never broke, if it did not either', FLAWLESS, FLAWLESS, {}, 'pass', /to above depth 1024/],
  ['one that never broke, if it fails every load', await searched(0.01), FLAWLESS, {}, 'fail', /to below depth 3/],
  ['a span that its budget never reached', STOPPED, FLAWLESS, {}, 'unjudged', /Raise the --budget/],
  ['a span past its window', LIMITED, AT_60, {}, 'unjudged', /limited by context overflow/],
  ['a floor under it', AT_60, undefined, { minSpan: { sustained: 30 } }, 'pass', /not under the floor of 30/],
  ['a floor over it', AT_60, undefined, { minSpan: { Sustained: '120' } }, 'fail', /is under the floor of 120/],
  ['a floor within its window', LIMITED, undefined, { minSpan: { sustained: 10 } }, 'pass', /not under/],
  ['a floor past its window', LIMITED, undefined, { minSpan: { sustained: 40 } }, 'unjudged', /context overflow/],
  ['a floor on another axis', AT_60, undefined, { minSpan: { shifting: 4 } }, 'unjudged', /no span search on shifting/],
  ['a misspelt floor', AT_60, undefined, { minSpan: { sustaned: 4 } }, 'unjudged', /Did you mean "sustained"/],
])('a search against %s', (_name, now, old, options, status, text) => {
  expect(judge(now, old, options)).toEqual([status, expect.stringMatching(text)]);
});

test('a load given as the floor of a score points to the right flag', () => {
  expect(() => judge(AT_60, undefined, { min: { sustained: 40 } })).toThrow(/use --min-span/);
});
