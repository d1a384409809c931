import { parseArgs } from 'node:util';
import type { Readers } from '../analysis/read/read-results.js';
import { InputError } from '../core/input-error.js';
import { axisNames, type LoadedSuite } from '../core/suite.js';
import { readersFor } from '../kaggle/run-file.js';
import { SUITES } from '../suites/list.js';
import { chosenSuites } from '../suites/load.js';
import { collect } from './flags.js';

export interface Suites {
  /** Those that `--suite` names, or else the default ones. A command makes rows of these. */
  chosen: readonly LoadedSuite[];
  /** They read the results of this package's suites, and of any that `--suite` adds. */
  readers: Readers;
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
  const chosen = await chosenSuites(named);
  const names = chosen.flatMap((suite) => [...new Set([suite.name, ...axisNames([suite])])]);
  const shared = names.find((name, at) => names.indexOf(name) < at);
  if (shared)
    throw new InputError(
      `Two of these suites have the name or the axis "${shared}". Rename one, or use them one at a time.`,
    );
  return { chosen, readers: readersFor([...new Set([...SUITES, ...chosen])]) };
}
