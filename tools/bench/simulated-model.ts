import type { Result } from '../../analysis/read/result.js';
import { rowFacts } from '../../analysis/read/row-facts.js';
import { sum } from '../../core/groups.js';
import { stream } from '../../core/random.js';
import { runOf } from '../../core/run.js';
import { suiteWith } from '../../core/suite.js';
import { countTokens } from '../../core/tokens.js';
import type { Runner } from '../../engine/drive.js';
import type { Trial } from '../../engine/policies/span-search.js';
import { type Target, targetOf } from '../../engine/span-target.js';
import { SUITES } from '../../suites/list.js';
import { simulatedResult } from './simulated-result.js';
import type { Family } from './span-families.js';

const sizes = new Map<string, number>();

export const targetFor = (axis: string, seed = '0'): Target => targetOf(axis, runOf(SUITES, { seed }));

function measured(axis: string, load: number): number {
  const key = `${axis} ${load}`;
  if (!sizes.has(key)) sizes.set(key, countTokens(targetFor(axis).rowAt({ load, sample: 0 }).vars.prompt));
  return sizes.get(key) as number;
}

/** The prompt tokens of a real row at this load. Long rows are slow to build, and lie on a line between two others. */
function sizeAt(axis: string, load: number): number {
  const under = 2 ** Math.floor(Math.log2(load));
  if (load <= 32 || load === under) return measured(axis, load);
  const [half, whole] = [measured(axis, under / 2), measured(axis, under)];
  return Math.round(whole + (2 * (whole - half) * (load - under)) / under);
}

/** A runner that gets each trial's score from a function, and pays for prompts only. */
export function scoringRunner(axis: string, scoreOf: (trial: Trial) => number): Runner<Trial> {
  const size = ({ load }: Trial): number => sizeAt(axis, load);
  const suite = suiteWith(SUITES, axis)?.name;
  const resultOf = (trial: Trial): Result => {
    const id = `${trial.load}.${trial.sample}`;
    const row = rowFacts({
      ...trial,
      id,
      suite,
      axis,
      task: `${axis}_span`,
      seed: '0',
      variant: '',
      protocol: '1',
    });
    return simulatedResult(row, { score: scoreOf(trial), queries: [] });
  };
  return { size, run: async (trials) => ({ results: trials.map(resultOf), tokens: sum(trials, size) }) };
}

/** A simulated model of a family, whose mean score falls to 0.5 at `span`. */
export function familyRunner(axis: string, { mean, draw }: Family, span: number, seed: string): Runner<Trial> {
  if (!draw) return simulatedRunner(axis, (load) => mean(load / span), seed);
  return scoringRunner(axis, ({ load, sample }) => draw(mean(load / span), stream(seed, load, sample)));
}

/** A simulated model that gets a whole row right with some chance at each load. */
export function simulatedRunner(axis: string, chance: (load: number) => number, seed: string): Runner<Trial> {
  return scoringRunner(axis, ({ load, sample }) => Number(stream(seed, load, sample)() < chance(load)));
}
