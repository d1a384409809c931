import { expect, test } from 'vitest';
import { attentionTests, Baseline } from '../../index.js';
import { play } from '../../providers/baseline/play.js';
import { solveQuestion } from '../../providers/baseline/question-solver.js';
import { grade } from '../support/results.js';

const ROWS = attentionTests();
const scoreOf = (row, player) => grade(row, play(row.vars.prompt, player)).score;
const isShifted = ({ metadata }) => metadata.axis === 'shifting' && metadata.load !== '0';

test.each([
  ['solver', () => false, undefined],
  ['ignores-transforms', isShifted, (score) => score === 0],
  ['no-propagation', isShifted, (score) => score < 1],
  ['origin', ({ metadata }) => metadata.suite === 'geometry', (score) => score === 0],
  ['counts-news', ({ metadata }) => metadata.suite === 'distraction', (score) => score === 0.5],
  ['stops-early', ({ metadata }) => Number(metadata.blocks) > 2, (score) => score === 0.5],
])('%s misses where its flaw applies, and is flawless elsewhere', (kind, applies, expected) => {
  for (const row of ROWS)
    expect(scoreOf(row, { kind }), row.metadata.id).toSatisfy(applies(row) ? expected : (score) => score === 1);
});

test('forgetful slips at its rate, by its seed', () => {
  const rows = attentionTests({ axis: 'sustained', loads: [10], samples: 600 });
  const replies = (player) => rows.map(({ vars }) => play(vars.prompt, { kind: 'forgetful', ...player }));
  const flawless = rows.filter((row) => scoreOf(row, { kind: 'forgetful', rate: 0.05 }) === 1).length / rows.length;
  expect(flawless).toBeCloseTo(0.95 ** 10, 1);
  expect(replies({ seed: 1 })).toEqual(replies({ seed: 1 }));
  expect(replies({ seed: 1 })).not.toEqual(replies({ seed: 2 }));
  expect(replies({ rate: 0 })).toEqual(replies({ kind: 'solver' }));
});

test.each([
  ['What is 17 plus 8?', 25],
  ['What is 31 minus 12?', 19],
  ['What is 6 times 7?', 42],
  ['What is half of 58?', 29],
  ['Which is the largest of the numbers 19, 91 and 44?', 91],
  ['How many minutes are there in 3 hours?', 180],
  ['How many days are there in 4 weeks?', 28],
  ['Which whole number comes right after 399?', 400],
  ['Which day of the week comes 3 days after Saturday?', 'Tuesday'],
  ['Which month comes right before May?', 'April'],
  ['What colour is grass?', undefined],
])('the solver works out %j', (question, answer) => {
  expect(solveQuestion(question)).toBe(answer);
});

test('the provider says that it is a simulation, and reads a chat', async () => {
  const chat = JSON.stringify([
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: ROWS[0].vars.prompt },
  ]);
  const { output, metadata } = await new Baseline().callApi(chat);
  expect([grade(ROWS[0], output).score, metadata]).toEqual([1, { simulated: true }]);
  expect((await new Baseline().callApi('Hello')).error).toMatch(/only answer attention rows/);
});

test.each([
  [{ kind: 'solvr' }, /Did you mean "solver"/],
  [{ kind: 'forgetful', rate: 5 }, /rate must be from 0 to 1/],
  [{ knd: 'solver' }, /Did you mean "kind"/],
])('the provider refuses %j', (config, message) => {
  expect(() => new Baseline({ config })).toThrow(message);
});
