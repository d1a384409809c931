import { expect, test } from 'vitest';
import { gate } from '../../analysis/gate/gate.js';
import { gateOptions } from '../../analysis/gate/gate-options.js';
import { attentionTests } from '../../index.js';
import { summarizeRun } from '../../report/run-summary.js';
import { formatFinding } from '../../report/wording/gate.js';
import { SUITES } from '../../suites/list.js';
import { entries, READERS, run } from '../support/results.js';

const ROWS = attentionTests();
const perfect = run('a', ROWS, { kind: 'solver' });
const forgetful = (rate, seed) => run('a', ROWS, { kind: 'forgetful', rate, seed });
const failing = (count) => [...run('a', ROWS.slice(0, count), () => ({ error: 'boom' })), ...perfect.slice(count)];
const solverOn = (options, label = 'a') => run(label, attentionTests(options), { kind: 'solver' });

test.each([
  [
    'a score on its floor',
    run('a', ROWS, { kind: 'counts-news' }),
    undefined,
    { min: { distraction: 0.5 } },
    'pass',
    /smallest drop that 180 rows/,
  ],
  [
    'a score under its floor',
    forgetful(0.1, 1),
    undefined,
    { min: { Geometry: '0.8' } },
    'fail',
    /geometry: 0\.\d+ is under the floor of 0.8/,
  ],
  [
    'a task under its floor',
    run('a', ROWS, { kind: 'no-propagation' }),
    undefined,
    { min: { sustained: 1, shifting_long: 0.9 } },
    'fail',
    /shifting_long: .* is under/,
  ],
  [
    'an unchanged run',
    perfect,
    perfect,
    {},
    'pass',
    /no change\. The smallest drop that 180 rows could detect is 0\.0\d\d/,
  ],
  ['a rise', perfect, forgetful(0.1, 1), {}, 'pass', /geometry: up 0\./],
  ['a real drop', forgetful(0.1, 1), perfect, {}, 'fail', /geometry: down 0\.\d+ \(p < 0.001\)/],
  [
    'the same drop on every row',
    run('a', ROWS, { kind: 'counts-news' }),
    perfect,
    {},
    'fail',
    /distraction: down 0\.500/,
  ],
  ['a drop within the tolerance', forgetful(0.1, 1), perfect, { tolerance: 0.6 }, 'pass', /geometry: down/],
  [
    'one row lost',
    [...run('a', ROWS.slice(0, 1), { kind: 'origin' }), ...perfect.slice(1)],
    perfect,
    {},
    'pass',
    /down 0\.006/,
  ],
  ['one error', failing(1), perfect, {}, 'unjudged', /1 of 180 calls failed, and the limit is 0%/],
  ['a few errors that are allowed', failing(9), perfect, { maxErrors: 0.05 }, 'pass', /171 rows/],
  [
    'too many errors',
    failing(10),
    perfect,
    { maxErrors: 0.05 },
    'unjudged',
    /geometry: 10 of 180 calls failed, and the limit is 5%/,
  ],
  ['errors in the earlier run', perfect, failing(50), {}, 'unjudged', /failed in the earlier run/],
  [
    'a missing provider',
    solverOn({ samples: 1 }, 'b'),
    perfect,
    {},
    'unjudged',
    /a is in the earlier run, but this one has only b/,
  ],
  [
    'a new provider',
    [...perfect, ...solverOn({ samples: 1 }, 'b')],
    perfect,
    {},
    'pass',
    /b is not in the earlier run/,
  ],
  ['another seed', solverOn({ seed: 1 }), perfect, {}, 'unjudged', /share no rows/],
  [
    'too few clusters',
    solverOn({ samples: 2, tasks: ['sustained_*'] }),
    perfect,
    {},
    'unjudged',
    /2 clusters.*Raise samples/,
  ],
  [
    'a floor with no rows',
    solverOn({ tasks: ['*_short'] }),
    undefined,
    { min: { distraction: 0.5 } },
    'unjudged',
    /no score for distraction/,
  ],
])('%s', (_name, current, older, options, status, text) => {
  const verdict = gate(entries(current), older && entries(older), gateOptions('check', options), SUITES);
  expect(verdict.findings.map(formatFinding).join('\n')).toMatch(text);
  expect(verdict.status).toBe(status);
});

test('a drop that would fail alone passes among many comparisons', () => {
  const dropped = run('a', ROWS, ({ vars, metadata }) =>
    metadata.load === '3' && metadata.sample < 3
      ? 'no'
      : perfect.find(({ testCase }) => testCase.vars === vars).response,
  );
  const others = [...'bcdefghijk'].flatMap((label) => perfect.map((result) => ({ ...result, provider: { label } })));
  const status = (extra) =>
    gate(entries([...dropped, ...extra]), entries([...perfect, ...extra]), gateOptions('check', {}), SUITES).status;
  expect([status([]), status(others)]).toEqual(['fail', 'pass']);
});

test.each([
  [{ min: { geometry: 80 } }, /from 0 to 1, as in geometry=0.8/],
  [{ tolerence: 0.1 }, /Did you mean "tolerance"/],
])('the gate refuses %j', (options, message) => {
  expect(() => gateOptions('check', options)).toThrow(message);
});

test('a floor with a misspelt name passes nothing', () => {
  const verdict = gate(entries(perfect), undefined, gateOptions('check', { min: { geomtry: 0.8 } }), SUITES);
  expect(verdict.status).toBe('unjudged');
  expect(verdict.findings.map(formatFinding).join()).toContain('Did you mean "geometry"');
});

test.each([
  ['a clean run', perfect, undefined, 0],
  ['one error', failing(1), undefined, 2],
  ['one error, where some are allowed', failing(1), { maxErrors: 0.05 }, 0],
  ['an empty run', [], undefined, 2],
  ["only a project's own tests", [{ testCase: { metadata: {} } }], undefined, 0],
  ["only a project's own tests, under a gate", [{ testCase: { metadata: {} } }], { min: { geometry: 0.5 } }, 2],
  ['a missing earlier run', perfect, { against: 'absent.json' }, 2],
])('the hook never throws, and sets the exit code for %s', async (_name, results, config, exitCode) => {
  expect((await summarizeRun({ results, config: { metadata: { attention: config } } }, READERS)).exitCode).toBe(
    exitCode,
  );
});
