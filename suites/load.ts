import { InputError } from '../core/input-error.js';
import { nearest } from '../core/nearest.js';
import type { LoadedSuite } from '../core/suite.js';
import { valueAt } from '../promptfoo/records.js';
import { importScript, isScript } from '../promptfoo/script.js';
import { DEFAULT_SUITES, SUITES } from './list.js';

/** The suite that `--suite` names: one of ours, or a file that exports what `defineSuite` made. */
async function loadSuite(given: string): Promise<LoadedSuite> {
  const builtIn = SUITES.find(({ name }) => name === given.trim().toLowerCase());
  if (builtIn) return builtIn;
  if (!isScript(given)) {
    const names = SUITES.map(({ name }) => name);
    throw new InputError(
      `There is no suite "${given}". Did you mean "${nearest(given, names)}"? Name one of ${names.join(', ')}, or a file such as ./my-suite.mjs.`,
    );
  }
  const module = await importScript(given.replace(/^file:\/\//, ''));
  const suite = valueAt(module, 'tests.suite') as LoadedSuite | undefined;
  if (suite && (!suite.grade || typeof valueAt(module, 'grade') === 'function')) return suite;
  throw new InputError(`${given} exports no suite. End it with: export const { tests, grade } = defineSuite({ … }).`);
}

/** The suites that the values of `--suite` name, or else the default ones. */
export async function chosenSuites(named: readonly string[]): Promise<readonly LoadedSuite[]> {
  const loaded = await Promise.all(named.flatMap((list) => list.split(',')).map(loadSuite));
  return loaded.length > 0 ? [...new Set(loaded)] : DEFAULT_SUITES;
}
