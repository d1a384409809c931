import { expect, test } from 'vitest';
import { probePolicy } from '../../stress/probe-policy.js';

const FACTS = ['a', 'b', 'c', 'd'];

/** Runs the policy on an application, which gives each probe a pass, a fail, or `{ passes, tokens }` or `{ error }`. */
function probe(application, more = {}) {
  const idOf = ({ test: name, kind, attempt }) => `${name} ${kind} ${attempt}`;
  const policy = probePolicy(
    { tests: [...FACTS, 'form'], dependent: FACTS, isSeen: false, isWithholdingSure: true, ...more },
    idOf,
  );
  const asked = [];
  let step = policy.next();
  while (!step.done) {
    asked.push(...step.value.ask.map(idOf));
    step = policy.next(
      step.value.ask.map((each) => {
        const reply = application(each);
        const { passes = reply, tokens = 0, error } = reply;
        return {
          row: { id: idOf(each) },
          grade: error ? undefined : { score: Number(passes) },
          error,
          signals: { tokens },
        };
      }),
    );
  }
  return { ...step.value, asked };
}

const reads = ({ kind }) => kind !== 'withheld';
const ALL = [...FACTS, 'form'];

test('an application that reads its documents costs one call a test, and one more to keep a test of form', () => {
  expect(probe(reads, { tests: FACTS })).toMatchObject({ independent: [], unproven: [], asked: { length: 4 } });
  expect(probe(reads)).toMatchObject({ independent: [], unproven: [], asked: { length: 5 } });
});

test('a test that is answered from memory is left out alone', () => {
  expect(probe((each) => reads(each) || each.test === 'b')).toMatchObject({ independent: ['b'], unproven: [] });
});

test.each([
  ['ignores them', () => true],
  ['ignores them, and fails one call by chance', ({ test: name, attempt }) => name !== 'a' || attempt > 0],
  ['ignores them, and fails one test as written', ({ test: name }) => name !== 'a'],
  [
    'ignores them, and reports a few more tokens by chance',
    ({ kind }) => ({ passes: true, tokens: kind === 'loaded' ? 240 : 200 }),
  ],
  [
    'ignores them, and reports more tokens with each call',
    ({ kind, attempt }) => ({ passes: true, tokens: kind === 'loaded' ? 200 : 100 + 200 * attempt }),
  ],
  ['ignores them, and reports the same tokens', () => ({ passes: true, tokens: 50 })],
])('an application that %s has no test left', (_name, application) => {
  expect(probe(application).unproven).toEqual(ALL);
});

test('tests that all fail as written prove nothing for a test of form', () => {
  expect(probe(({ test: name }) => name === 'form').unproven).toEqual(['form']);
});

test('growing prompt tokens show that text arrives, even where the withheld value means the default', () => {
  const grows = ({ kind }) => ({ passes: true, tokens: kind === 'loaded' ? 900 : 50 });
  expect(probe(grows, { isWithholdingSure: false })).toMatchObject({ independent: [], unproven: [] });
  expect(probe(grows)).toMatchObject({ independent: FACTS, unproven: [] });
});

test('an application that refuses the withheld request has read it, and one that refuses every request is down', () => {
  const error = { error: 'HTTP 400' };
  expect(probe((each) => reads(each) || error, { tests: FACTS })).toMatchObject({ unproven: [] });
  expect(probe(() => error).failure).toBe('HTTP 400');
});

test('a setting that is only checked for its range is not known to be used', () => {
  expect(
    probe((each) => reads(each) || { error: 'topK must be over 0' }, { isWithholdingSure: false }).unproven,
  ).toEqual(ALL);
});
