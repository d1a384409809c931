// Stress runs of an application whose calls pass at a set chance.

import { type Entry, entriesOf } from '../../analysis/entries.js';
import type { Result } from '../../analysis/read/result.js';
import { rowFacts } from '../../analysis/read/row-facts.js';
import { range } from '../../core/random.js';
import { simulatedResult } from './simulated-result.js';

export interface SimulatedRun {
  tests: number;
  samples: number;
  /** Without 0. */
  loads: readonly number[];
  passes(test: number, load: number, draw: number): boolean;
}

const POSITIONS = ['start', 'middle', 'end'] as const;
const FACTS = {
  suite: 'stress',
  axis: 'documents',
  task: 'documents_stress',
  seed: '0',
  variant: 'standard',
  protocol: '1',
};

export function simulatedStress({ tests, samples, loads, passes }: SimulatedRun): Entry[] {
  const results: Result[] = [];
  for (const test of range(tests)) {
    const base = rowFacts({ ...FACTS, id: '', load: 0, sample: test, sourceTest: `test ${test}` });
    for (const load of [0, ...loads]) {
      for (const draw of range(samples)) {
        for (const position of load === 0 ? [undefined] : POSITIONS) {
          const id = `${test} ${load} ${draw} ${position}`;
          const score = Number(passes(test, load, draw));
          const queries = [{ id: 'test', tier: score ? 'EXACT' : 'WRONG', position } as const];
          results.push(simulatedResult({ ...base, id, key: id, load }, { score, spanValue: score, queries }));
        }
      }
    }
  }
  return entriesOf(results);
}
