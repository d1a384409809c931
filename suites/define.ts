import { fileURLToPath } from 'node:url';
import { type AssertionContext, type AssertionResult, assertReply } from '../assertions/promptfoo.js';
import { InputError } from '../core/input-error.js';
import { type CommonOptions, optionsSchema } from '../core/options.js';
import type { Row } from '../core/row.js';
import { generate } from '../core/rows.js';
import { axisNames, type LoadedSuite, namedTasks, SEARCH_SUFFIX, type Suite } from '../core/suite.js';
import { DEFAULT_SUITES, SUITES } from './list.js';

/** A user-defined suite. Set `url: import.meta.url`, so that its rows' assertion can refer to the suite's file. */
export type OwnSuite<Options extends object, Key extends object, Settings> = Suite<Options, Key, Settings> & {
  url: string;
};

/** Export both under these names from the suite's file. */
export interface DefinedSuite<Options extends object, Key extends object> {
  /** The promptfoo test generator. */
  tests: ((options?: CommonOptions & Partial<Options>) => Row<Key>[]) & { suite: LoadedSuite };
  /** The promptfoo assertion. */
  grade(output: unknown, context: AssertionContext): AssertionResult;
}

const NAME = /^[a-z][a-z0-9_]{0,60}$/;

/** The first thing that is wrong with a suite, if any. */
function faultIn(suite: Suite & { url?: unknown }): string | undefined {
  if (typeof suite.url !== 'string' || !suite.url.startsWith('file:')) return 'needs url: import.meta.url';
  if (typeof suite.protocol !== 'string') return "needs a protocol, such as '1'";
  if (typeof suite.tasks !== 'function' || typeof suite.sample !== 'function')
    return 'needs the functions tasks and sample';
  const axes = Object.entries(suite.axes ?? {});
  if (
    axes.length === 0 ||
    axes.some(([, { unit, least, most }]) => !unit || !(least >= 0 && least < most && most < 1e9))
  )
    return 'needs axes, each with a unit, and a least and a most load from 0 to under a billion';

  const tasks = namedTasks(suite);
  const names = [suite.name, ...Object.keys(suite.axes), ...tasks.map(({ name }) => name)];
  const odd = names.findIndex((name) => typeof name !== 'string' || !NAME.test(name) || name.endsWith(SEARCH_SUFFIX));
  if (odd >= 0)
    return `has the name "${names[odd]}". Use small letters, digits and underscores, and do not end in _span`;
  // Only the default suites' axis and task names are reserved, so that adding a built-in suite later does not break a
  // user's suite that already uses one of those names.
  const reserved = [
    ...SUITES.map(({ name }) => name),
    'stress',
    ...axisNames(DEFAULT_SUITES),
    ...DEFAULT_SUITES.flatMap(namedTasks).map(({ name }) => name),
  ];
  const taken = names.find((name) => reserved.includes(name));
  if (taken) return `has the name "${taken}", which a built-in suite has. Choose another`;
  const stray = tasks.find(({ axis }) => !Object.hasOwn(suite.axes, axis));
  if (stray) return `puts ${stray.name} on the axis "${stray.axis}", which is not among its axes`;
  const common = optionsSchema([{ ...suite, options: undefined }]).shape;
  const clash = Object.keys(suite.options?.shape ?? {}).find((name) => name in common);
  return clash && `has the option "${clash}", which every suite has. Choose another name`;
}

/** Makes the test generator and the assertion of a suite of your own. */
export function defineSuite<Options extends object, Key extends object, Settings = Options>(
  given: OwnSuite<Options, Key, Settings>,
): DefinedSuite<Options, Key> {
  const fault = faultIn(given);
  if (fault) throw new InputError(`The suite ${given.name} ${fault}.`);
  const file = `file://${fileURLToPath(given.url)}`;
  const suite: LoadedSuite = { ...given, assertion: `${file}:grade`, tests: `${file}:tests` };
  const tests = (options?: object): Row<Key>[] => generate(suite.name, [suite], options) as Row<Key>[];
  return { tests: Object.assign(tests, { suite }), grade: (output, context) => assertReply(suite, output, context) };
}
