import { expect, test } from 'vitest';
import { drive } from '../../engine/drive.js';
import { ladder } from '../../engine/policies/ladder.js';

/** A trial is its own size, and costs three times that. */
function runner() {
  const rounds = [];
  const run = async (trials) => {
    rounds.push(trials);
    return { results: trials, tokens: 3 * trials.reduce((a, b) => a + b) };
  };
  return { rounds, size: (trial) => trial, run };
}

function* counting(rounds) {
  let seen = 0;
  while (rounds-- > 0) seen += (yield { ask: [10, 10], soFar: seen }).length;
  return seen;
}

test('a policy that ends gives its answer', async () => {
  expect(await drive(counting(2), runner(), 1000)).toEqual({ answer: 4, stopped: 'done', tokens: 120, dollars: 0 });
});

test('a round is cut to what the budget has left, going by what the last one cost', async () => {
  const model = runner();
  // After 60, a trial is guessed at 37.5. One fits in the 50 that are left, and none in the last 20.
  expect(await drive(counting(9), model, 110)).toEqual({ answer: 3, stopped: 'budget', tokens: 90, dollars: 0 });
  expect(model.rounds).toEqual([[10, 10], [10]]);
});

test('a ladder is one whole round, whatever the budget', async () => {
  const model = runner();
  expect(await drive(ladder([1, 2, 3]), model, 1)).toMatchObject({ stopped: 'done' });
  expect(model.rounds).toEqual([[1, 2, 3]]);
});

test('a budget in dollars prices the run from its first round', async () => {
  const model = runner();
  const priced = { ...model, run: async (trials) => ({ ...(await model.run(trials)), dollars: trials.length }) };
  // After $2, a trial is guessed at $1.25. One fits in the $2 that are left, and none in the last $1.
  expect(await drive(counting(9), priced, { dollars: 4 })).toMatchObject({ answer: 3, stopped: 'budget', dollars: 3 });
});

test('a round that the meter cut short is the last, and its results still count', async () => {
  const cut = { size: () => 1, run: async ([first]) => ({ results: [first], tokens: 1, isCut: true }) };
  expect(await drive(counting(9), cut, Infinity)).toMatchObject({ answer: 1, stopped: 'budget' });
});
