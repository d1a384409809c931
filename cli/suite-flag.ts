import { parseArgs } from 'node:util';
import type { Readers } from '../analysis/read/read-results.js';
import { InputError } from '../core/input-error.js';
import { axisNames, type LoadedSuite } from '../core/suite.js';
import { readersFor } from '../kaggle/run-file.js';
import { DEFAULT_SUITES, SUITES } from '../suites/list.js';
import { loadSuite } from '../suites/load.js';
import { collect } from './flags.js';

export interface Suites {
  /** Those that `--suite` names, or else the default ones. A command makes rows of these. */
  chosen: readonly LoadedSuite[];
  /** This package's, and any that `--suite` adds. A command reads results with these. */
  known: readonly LoadedSuite[];
}

const NAMES = SUITES.map(({ name }) => name).join(', ');

export const CHOOSE_SUITE = [
  '--suite <name>',
  `${NAMES}, or a file with a suite of your own; repeat for more`,
  collect,
] as const;
export const ADD_SUITE = [
  '--suite <file>',
  'a suite of your own, for its layout and its grader; repeat for more',
  collect,
] as const;

/** A suite brings flags of its own, so `--suite` is read before the rest of the command line. */
export async function suitesIn(args: string[]): Promise<Suites> {
  const { values } = parseArgs({ args, strict: false, options: { suite: { type: 'string', multiple: true } } });
  const named = [values.suite ?? []].flat().filter((value) => typeof value === 'string');
  const loaded = await Promise.all(named.flatMap((list) => list.split(',')).map(loadSuite));
  const chosen = [...new Set(loaded)];
  const names = chosen.flatMap((suite) => [...new Set([suite.name, ...axisNames([suite])])]);
  const shared = names.find((name, at) => names.indexOf(name) < at);
  if (shared)
    throw new InputError(
      `Two of these suites have the name or the axis "${shared}". Rename one, or use them one at a time.`,
    );
  return { chosen: chosen.length > 0 ? chosen : DEFAULT_SUITES, known: [...new Set([...SUITES, ...chosen])] };
}

export const readersOf = ({ known }: Suites): Readers => readersFor(known);
