// The flags that make `stress` stop early.
import { type Command, Option } from 'commander';
import { floorsOf, type GateOptions, gateOptions } from '../analysis/gate/gate-options.js';
import { InputError } from '../core/input-error.js';
import type { SearchGoal } from '../stress/search-goal.js';
import { collect, numberFrom, pairsIn } from './flags.js';

export interface SearchFlags {
  findLimit?: boolean;
  precision?: number;
  maxDrop?: string[];
  samples?: string;
}

const DEFAULT_PRECISION = 2;

export function searchFlags(command: Command): void {
  command
    .addOption(
      new Option('--find-limit', 'search for the loads that hold and break, up to the heaviest of --loads').conflicts(
        'maxDrop',
      ),
    )
    .option(
      '--precision <ratio>',
      'stop when those two loads are within this factor (default: 2)',
      numberFrom(1.1, 100),
    )
    .option(
      '--max-drop <axis=drop>',
      'draw at the heaviest load until this gate can pass or fail; repeat for more',
      collect,
    );
}

/** Of the config's gate, `--max-drop` keeps what it says of failed calls and cached replies. */
export function searchIn(
  { findLimit, precision, maxDrop, samples }: SearchFlags,
  configGate: GateOptions | undefined,
): SearchGoal | undefined {
  if (precision !== undefined && !findLimit)
    throw new InputError('--precision is for --find-limit. Add that, or leave it out.');
  const mostDraws = samples === undefined ? undefined : Number(samples);
  if (findLimit) return { goal: 'limit', precision: precision ?? DEFAULT_PRECISION, mostDraws };
  if (!maxDrop) return undefined;
  const { maxErrors, allowCached } = configGate ?? {};
  const limits = floorsOf('stress', 'maxDrop', pairsIn(maxDrop));
  return { goal: 'drop', gate: gateOptions('stress', { maxDrop: limits, maxErrors, allowCached }), mostDraws };
}
