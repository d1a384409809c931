import { PROTOCOL } from '../generators/identity.js';
import { stream } from '../generators/random.js';
import { settingsOf } from '../generators/settings.js';
import type { Axis } from '../generators/task.js';
import { roughTokens } from '../generators/tokens.js';
import type { Result } from '../report/input/result.js';
import { sum } from '../report/stats/groups.js';
import { searchRow } from '../span/provider-runner.js';
import type { Runner, Trial } from '../span/search.js';
import { simulatedResult } from './simulated-result.js';

const sizes = new Map<string, number>();

/** The prompt tokens of a real row at this load. */
function sizeAt(axis: Axis, load: number): number {
  const key = `${axis} ${load}`;
  if (!sizes.has(key)) sizes.set(key, roughTokens(searchRow(axis, { load, sample: 0 }, settingsOf({})).vars.prompt));
  return sizes.get(key) as number;
}

/** A runner that gets each trial's score from a function, and pays for prompts only. */
export function scoringRunner(axis: Axis, scoreOf: (trial: Trial) => number): Runner {
  const size = ({ load }: Trial): number => sizeAt(axis, load);
  const resultOf = (trial: Trial): Result => {
    const id = `${trial.load}.${trial.sample}`;
    const row = {
      ...trial,
      id,
      suite: 'geometry',
      axis,
      task: `${axis}_span`,
      seed: '0',
      variant: '',
      protocol: PROTOCOL,
    } as const;
    return simulatedResult(row, { score: scoreOf(trial), queries: [] });
  };
  return { size, run: async (trials) => ({ results: trials.map(resultOf), tokens: sum(trials, size) }) };
}

/** A simulated model that gets a whole row right with some chance at each load. */
export function simulatedRunner(axis: Axis, chance: (load: number) => number, seed: string): Runner {
  return scoringRunner(axis, ({ load, sample }) => Number(stream(seed, load, sample)() < chance(load)));
}
