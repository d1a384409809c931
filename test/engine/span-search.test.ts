import { expect, test } from 'vitest';
import { drive } from '../../engine/drive.js';
import { halfSpan, spanSearch } from '../../engine/policies/span-search.js';
import { formatSearch, searchMeaning } from '../../report/wording/spans.js';
import { SEARCH_LOOKS } from '../../stats/span-looks.js';
import { scoringRunner, simulatedRunner, targetFor } from '../../tools/bench/simulated-model.js';

const { axis: AXIS, range } = targetFor('sustained');
const GOAL = { range, precision: 2, budget: 1e7 };
const falling = (span) => (load) => 1 / (1 + (load / span) ** 3);

async function search({ budget, ...goal }, runner) {
  const { answer, tokens } = await drive(spanSearch(goal), runner, budget);
  return { ...answer, tokens, trials: answer.asked.map(({ row }) => row) };
}

/** A model that is right with some chance at each load. `change` can turn a result into a failure. */
function model(chance, seed = 0, change = () => ({})) {
  const runner = simulatedRunner('sustained', chance, String(seed));
  return {
    ...runner,
    run: async (trials) => {
      const { results, tokens } = await runner.run(trials);
      return { results: results.map((result) => ({ ...result, ...change(result.row.load) })), tokens };
    },
  };
}

test('it climbs from cheap loads, and finds the span to the precision asked', async () => {
  let covered = 0;
  for (let seed = 0; seed < 20; seed++) {
    const { outcome, ending, trials } = await search(GOAL, model(falling(60), seed));
    const { low, high } = halfSpan(outcome);
    expect([ending, trials[0].load, high.load <= 2 * low.load]).toEqual(['precision', 4, true]);
    expect(new Set(trials.map(({ sample }) => sample)).size).toBe(trials.length);
    covered += low.load <= 60 && 60 <= high.load;
  }
  expect(covered).toBeGreaterThanOrEqual(17);
});

test('it stops for precision only in a round that reaches a planned look', async () => {
  for (let seed = 0; seed < 8; seed++) {
    const rows = [];
    const { answer } = await drive(spanSearch(GOAL), model(falling(60), seed), GOAL.budget, ({ outcome }) =>
      rows.push(outcome.rows),
    );
    expect(answer.ending).toBe('precision');
    expect(SEARCH_LOOKS.filter((look) => rows.at(-1) < look && look <= answer.outcome.rows)).not.toEqual([]);
  }
});

test('on a cliff, the interval covers the gap between the loads that held and those that broke', async () => {
  const { outcome, trials } = await search(
    GOAL,
    model((load) => Number(load < 50)),
  );
  const loads = trials.map(({ load }) => load);
  const { low, high } = halfSpan(outcome);
  expect(low.load).toBeLessThanOrEqual(Math.max(...loads.filter((load) => load < 50)));
  expect(high.load).toBeGreaterThanOrEqual(Math.min(...loads.filter((load) => load >= 50)));
  expect(high.load / low.load).toBeLessThanOrEqual(2);
});

test('it stops within its budget', async () => {
  const { ending, tokens } = await search({ ...GOAL, budget: 30_000 }, model(falling(200)));
  expect([ending, tokens > 10_000, tokens <= 30_000]).toEqual(['budget', true, true]);
});

test.each([
  [() => 1, 'sustained: 50% above depth 1024'],
  [() => 0, 'sustained: under 50% even at depth 3'],
])('it never extrapolates', async (chance, line) => {
  const { outcome, ending, trials } = await search(GOAL, model(chance));
  expect([formatSearch(AXIS, outcome), ending, trials.length < 45]).toEqual([line, 'range', true]);
});

test.each([
  [
    { grade: undefined, outcome: 'overflow', error: "This model's maximum context length is 4096 tokens" },
    /above depth 48; limited by context overflow from depth 64, not by attention/,
  ],
  [
    { grade: { score: 0, queries: [] }, outcome: 'cut off', providerId: 'openai:gpt-4o' },
    /above depth 48; limited by cut-off replies from depth 64.*Raise max_tokens/,
  ],
])('a limit is not taken for inattention: %j', async (failure, line) => {
  const { outcome } = await search(
    GOAL,
    model(
      () => 1,
      0,
      (load) => (load > 50 ? failure : {}),
    ),
  );
  expect(formatSearch(AXIS, outcome)).toMatch(line);
});

test('only a model that fails the lightest load is called unable', async () => {
  const meaning = async (chance) => searchMeaning((await search(GOAL, model(chance))).outcome).join();
  expect([await meaning(() => 0), await meaning((load) => Number(load === 3))]).toEqual([
    expect.stringContaining('unable to do the task'),
    '',
  ]);
});

test('a provider that only fails ends the search at once', async () => {
  const { ending, trials } = await search(
    GOAL,
    model(
      () => 1,
      0,
      () => ({ grade: undefined, outcome: 'error', error: 'Unauthorized' }),
    ),
  );
  expect([ending, trials.length]).toEqual(['errors', 2]);
});

test('a score that hovers just over a half does not hide the fall beyond it', async () => {
  const hovering = scoringRunner('sustained', ({ load }) => (load < 100 ? 0.51 : 0));
  const { trials } = await search({ ...GOAL, budget: 100_000 }, hovering);
  expect(Math.max(...trials.map(({ load }) => load))).toBeGreaterThanOrEqual(100);
});
