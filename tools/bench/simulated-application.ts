// A user's tests whose calls pass at a set chance, for the policies of `stress` to ask.
import type { Result } from '../../analysis/read/result.js';
import { rowFacts } from '../../analysis/read/row-facts.js';
import { sum } from '../../core/groups.js';
import { range, stream } from '../../core/random.js';
import { drive } from '../../engine/drive.js';
import { askTogether, type Next, type Progress } from '../../engine/policies/questions.js';
import type { OwnTest, TestCall } from '../../engine/policies/test-calls.js';
import { simulatedResult } from './simulated-result.js';

/** The chance that a test's call passes. `position` is 0, 1 or 2. */
export type Chance = (test: number, load: number, position: number) => number;

const POSITIONS = ['start', 'middle', 'end'] as const;
/** The tokens of a test with no load, as in examples/support. */
const OWN_TOKENS = 150;

const BASE = rowFacts({
  suite: 'stress',
  axis: 'documents',
  task: 'documents_stress',
  seed: '0',
  variant: 'standard',
  protocol: '2',
  id: '',
  load: 0,
  sample: 0,
  sourceTest: '',
});

export const simulatedTests = (count: number): OwnTest[] =>
  range(count).map((sample) => ({ sample, positions: POSITIONS.length }));

export const tokensIn = (results: readonly Result[]): number => sum(results, ({ row }) => OWN_TOKENS + row.load);

export function callerOf(chance: Chance, seed: string): (call: TestCall) => Result {
  const random = stream('simulated application', seed);
  return ({ sample, load, turn }) => {
    const place = (sample + turn) % POSITIONS.length;
    const score = Number(random() < chance(sample, load, place));
    const id = `${sample} ${load} ${turn}`;
    const row = { ...BASE, id, key: id, load, sample, cluster: `${sample}`, sourceTest: `test ${sample}` };
    const position = load > 0 ? POSITIONS[place] : undefined;
    return simulatedResult(row, {
      score,
      spanValue: score,
      queries: [{ id: 'test', tier: score ? 'EXACT' : 'WRONG', position }],
    });
  };
}

/** Every test at load 0 and at each load and position, `draws` times. */
export function ladderCalls(tests: number, loads: readonly number[], draws: number): TestCall[] {
  return range(tests).flatMap((sample) =>
    [0, ...loads].flatMap((load) =>
      range(load === 0 ? draws : draws * POSITIONS.length).map((turn) => ({ sample, load, turn })),
    ),
  );
}

/** Runs one question to its end. */
export async function answered<Trial>(
  next: (results: readonly Result[]) => Next<Trial>,
  call: (trial: Trial) => Result,
): Promise<Progress<Trial>> {
  const runner = { size: () => 0, run: async (trials: readonly Trial[]) => ({ results: trials.map(call), tokens: 0 }) };
  const { answer } = await drive(askTogether([{ owns: () => true, next }]), runner, Number.POSITIVE_INFINITY);
  return answer[0] as Progress<Trial>;
}
