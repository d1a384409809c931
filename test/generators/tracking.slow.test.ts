import { expect, test } from 'vitest';
import { range } from '../../core/random.js';
import { runOf } from '../../core/run.js';
import { trackingTests } from '../../index.js';
import { auditRows, loadChecks } from '../../suites/audit/audit.js';
import { tracking } from '../../suites/tracking.js';

const checks = await loadChecks([tracking]);

const RUNS = [
  { samples: 5 },
  { axis: 'swaps', loads: [0, 1, 2, 8, 512], samples: 5 },
  { axis: 'length', loads: [0, 1, 1000], samples: 5 },
  { tasks: ['*_short', '*_medium'], queries: 8, form: 'chat', samples: 1 },
  { axis: 'swaps', loads: [2, 40, 128], queries: 20, samples: 1 },
];

test.each(range(20))('the guarantees hold on seed %i, and each flawed baseline gets its own slip', (seed) => {
  const audits = RUNS.map((options) =>
    auditRows(trackingTests({ ...options, seed }), runOf([tracking], options), checks),
  );
  expect(audits.flatMap(({ ledger }) => ledger.faults)).toEqual([]);
  for (const name of ['stale', 'lookalike', 'other-point']) {
    const total = (field) => audits.reduce((sum, { players }) => sum + players.get(name)[field], 0);
    expect([total('misses') > 50, total('named')]).toEqual([true, total('misses')]);
  }
});
