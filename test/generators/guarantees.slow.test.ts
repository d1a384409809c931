import fc from 'fast-check';
import { expect, test } from 'vitest';
import { distractionTests, geometryTests } from '../../index.js';
import { play } from '../../providers/baseline/play.js';
import { MEASURES } from '../../suites/geometry/measures.js';
import { bestNoiseRule } from '../../suites/geometry/noise-rules.js';
import { readGeometryRow } from '../../suites/geometry/row-checks.js';
import { auditOf } from '../support/audit.js';
import { grade } from '../support/results.js';

// The audit checks each guarantee with the baselines' reader, which shares no code with the generator.
// test/audit shows that each of its checks can fail.
function ledgerOf(options) {
  return auditOf(geometryTests(options), options).ledger;
}

const seeds = fc.oneof(fc.integer(), fc.string({ minLength: 1 }));
const kinds = fc.array(fc.constantFrom('position', 'distance', 'closer', 'farthest'), { minLength: 1, maxLength: 3 });

test('all six guarantees hold on the default rows of any seed', () => {
  fc.assert(
    fc.property(seeds, (seed) => {
      const { faults, worst } = ledgerOf({ seed });
      expect(faults).toEqual([]);
      for (const name of ['keyError', 'coreChanges', 'neededSteps', 'oneSkipped', 'fromOrigin', 'absentTypes']) {
        expect(worst.has(MEASURES[name]), name).toBe(true);
      }
    }),
    { numRuns: 6 },
  );
});

test('they hold under any mix of options', () => {
  const options = fc.record({
    seed: seeds,
    dim: fc.constantFrom(2, 3),
    queries: kinds,
    noise: fc.constantFrom('points', 'filler'),
    pointTypes: fc
      .tuple(
        fc.constantFrom('offset', 'direction'),
        fc.subarray(['offset', 'direction', 'midpoint', 'centroid', 'projection']),
      )
      .map((types) => types.flat()),
    transformTypes: fc.subarray(['rotation', 'translation', 'reflection', 'scaling'], { minLength: 1 }),
  });
  fc.assert(
    fc.property(options, (drawn) => void expect(ledgerOf({ ...drawn, samples: 3 }).faults).toEqual([])),
    { numRuns: 30 },
  );
});

test('they hold to the top of every ladder', () => {
  expect(ledgerOf({ tasks: ['*_ladder'], samples: 2, seed: 11 }).faults).toEqual([]);
});

test('the solver is EXACT on 10,000 scenarios, in 2D and 3D and on every kind of query', () => {
  const mixes = [undefined, ['position', 'distance', 'closer', 'farthest']];
  const rows = [2, 3].flatMap((dim) =>
    mixes.flatMap((queries, at) => geometryTests({ dim, queries, seed: `${dim}-${at}`, samples: 140 })),
  );
  expect(rows.length).toBeGreaterThan(10_000);
  expect(rows.filter((row) => grade(row, play(row.vars.prompt, { kind: 'solver' })).score < 1)).toEqual([]);
});

test('noise hangs off the chain and off other noise, all through the text', () => {
  const rows = geometryTests({ tasks: ['selective_long'], samples: 20 }).map(readGeometryRow);
  const noise = rows.flatMap(({ chain, noise: own, instructions }) =>
    own.map(({ parents, line }) => ({
      offChain: chain.some(({ name }) => name === parents[0]),
      quarter: Math.floor((4 * (line - instructions[0].line)) / (instructions.length - 3)),
    })),
  );
  const share = (wanted) => noise.filter(wanted).length / noise.length;
  expect(share(({ offChain }) => offChain)).toBeGreaterThan(0.25);
  expect(share(({ offChain }) => !offChain)).toBeGreaterThan(0.25);
  for (const quarter of [0, 1, 2, 3]) expect(share((point) => point.quarter === quarter)).toBeGreaterThan(0.17);
});

test.each([
  { tasks: ['selective_*'] },
  { tasks: ['sustained_*'] },
  { tasks: ['shifting_short'] },
  { axis: 'selective', loads: [80] },
])('no simple rule tells noise from chain in %j', (options) => {
  expect(bestNoiseRule(geometryTests({ ...options, samples: 300 }).map(readGeometryRow)).accuracy).toBeLessThan(0.6);
});

test('filler keeps the keys, the chain and about the length', () => {
  const [plain, filled] = ['points', 'filler'].map((noise) =>
    geometryTests({ noise, samples: 2 }).map(readGeometryRow),
  );
  for (const [at, { row, lines, noise }] of plain.entries()) {
    expect(filled[at].row.assert).toEqual(row.assert);
    const changed = lines.flatMap((line, index) => (line === filled[at].lines[index] ? [] : index + 1));
    expect(changed).toEqual(noise.map(({ line }) => line));
    for (const line of changed)
      expect(Math.abs(filled[at].lines[line - 1].length - lines[line - 1].length)).toBeLessThan(8);
  }
});

test('every promise of the distraction suite holds for any seed, with fixed and varied counts', () => {
  fc.assert(
    fc.property(
      fc.integer(),
      fc.constantFrom('fixed', 'varied'),
      fc.constantFrom('shared', 'independent'),
      (seed, counts, draws) => {
        const rows = distractionTests({ seed, counts, draws, samples: 6, tasks: ['*_n12', '*_n72', '*_control'] });
        expect(auditOf(rows, { counts, draws }).ledger.faults).toEqual([]);
      },
    ),
    { numRuns: 12 },
  );
});
