import { expect, test } from 'vitest';
import { integer, range, stream } from '../../core/random.js';
import { findCause, newFinding } from '../../explain/cause.js';
import { sideBySide } from '../../explain/inquiry.js';
import {
  answerAll,
  blamedBy,
  explained,
  isRight,
  PLANTERS,
  simulatedBreak,
} from '../../tools/bench/simulated-breaks.js';
import { triedRemedies } from '../../tools/bench/simulated-remedies.js';

const runsOf = (kind, noise, count = 40) =>
  range(count).map((run) => {
    const random = stream('test', kind, noise, run);
    const planted = simulatedBreak(random, kind, integer(random, 10, 200), noise);
    return { planted, finding: explained(planted) };
  });

test.each(Object.keys(PLANTERS))(
  'the planted cause "%s" is found, with noise too, and hardly any innocent is blamed',
  (kind) => {
    expect(runsOf(kind, 0).filter(({ finding, planted }) => !isRight(finding, planted))).toEqual([]);
    const noisy = runsOf(kind, 0.1);
    expect(noisy.filter(({ finding, planted }) => isRight(finding, planted)).length).toBeGreaterThanOrEqual(32);
    expect(
      noisy.filter(({ finding, planted }) => blamedBy(finding).some((at) => !planted.culprits.includes(at))).length,
    ).toBeLessThanOrEqual(2);
  },
);

test('a culprit that the reply quotes takes ten calls: two to confirm, two to try it, and three for each control', () => {
  expect(explained(simulatedBreak(stream('quoted'), 'one item, quoted', 100, 0))).toMatchObject({
    calls: 10,
    quoted: [expect.stringMatching(/^r\d+z$/)],
  });
});

const RIGHT = { passed: true, text: 'K7', failed: '' };
const wrong = (text, failed = '0') => ({ passed: false, text, failed });

function found(size, answer, first = answer({ kept: range(size) })) {
  const items = range(size).map((at) => ({ text: `Room ${at} has the code R${at}Z.`, tokens: 10 }));
  const broken = { items, spares: size, otherPositions: [], ownText: 'K7', wrong: first };
  const finding = newFinding(broken);
  answerAll(findCause(broken, finding), answer);
  return finding;
}

test('an application that fails half of its calls, whatever the load, seldom has an item blamed', () => {
  const blamed = range(300).filter((run) => {
    const random = stream('coin', run);
    return found(40, () => (random() < 0.5 ? RIGHT : wrong('No')), wrong('No')).cause === 'items';
  });
  expect(blamed.length).toBeLessThanOrEqual(15);
});

test('the search does not slide to another failure', () => {
  // Items 1 and 30 together give the failure. Item 5 fails another assertion, but only in a short request.
  const answer = ({ kept, standIns }) => {
    if (kept.includes(1) && kept.includes(30)) return wrong('No');
    return kept.includes(5) && kept.length < 25 && !standIns ? wrong('No', '1') : RIGHT;
  };
  const { cause, smallest } = found(40, answer);
  expect({ cause, kept: smallest.kept.toSorted() }).toEqual({ cause: 'items', kept: [1, 30] });
});

test.each([
  ['a test that now fails with no load', () => wrong('No'), 'flaky'],
  [
    'a crowd of most of a small load',
    ({ kept, standIns }) => (kept.length >= 3 || standIns === 'spares' ? wrong('No') : RIGHT),
    'crowding',
  ],
  [
    'a call that fails',
    ({ kept }) => (kept.length === 4 ? wrong('No') : { ...wrong(''), error: 'HTTP 503' }),
    'unsettled',
  ],
])('%s blames no item', (_name, answer, cause) => {
  expect(found(4, answer).cause).toBe(cause);
});

test('an inquiry whose call the budget left unasked ends there, and the next one starts', () => {
  const log = [];
  function* inquiry(name) {
    for (const step of [1, 2]) log.push((yield [`${name}${step}`])[0].text);
  }
  const policy = sideBySide(
    ['a', 'b', 'c'].map(inquiry),
    2,
    () => (trial) => (trial === 'a1' ? undefined : { text: trial }),
  );
  const rounds = [];
  for (let step = policy.next(); !step.done; step = policy.next([])) rounds.push(step.value.ask.join());
  expect({ rounds, log }).toEqual({ rounds: ['a1,b1', 'b2,c1', 'c2'], log: ['b1', 'b2', 'c1', 'c2'] });
});

const trialsOf = (setting) =>
  range(200).map((run) => triedRemedies(stream('test', JSON.stringify(setting), run), setting));

test('of many remedies that do nothing, one is confirmed in at most 5% of runs', () => {
  expect(
    trialsOf({ builtIn: 12, own: 4, gain: 0 }).filter((tried) => tried.some(({ confirmed }) => confirmed)).length,
  ).toBeLessThanOrEqual(10);
});

test('a gain of 0.3 is confirmed in 80% of runs, and never without its harm at load 0', () => {
  const confirmed = trialsOf({ builtIn: 5, own: 0, gain: 0.3, harms: true })
    .map((tried) => tried[4])
    .filter((remedy) => remedy.confirmed);
  expect(confirmed.length).toBeGreaterThanOrEqual(160);
  expect(new Set(confirmed.map(({ unloaded }) => unloaded.harmed.join()))).toEqual(new Set(['5']));
});

test('an item that breaks a test alone is named, even where length breaks it too', () => {
  const answer = ({ kept, standIns }) =>
    kept.includes(7) ? wrong('It is R7Z') : standIns || kept.length > 10 ? wrong('No') : RIGHT;
  expect(found(24, answer)).toMatchObject({ cause: 'length', singles: [7], smallest: { kept: range(24) } });
});
