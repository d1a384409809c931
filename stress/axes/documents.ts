// The `documents` axis puts other documents around a test's own, in the var that `--var` names.
import { InputError } from '../../core/input-error.js';
import { nearest } from '../../core/nearest.js';
import { listed, plural } from '../../core/text.js';
import type { HostPrompt, Vars } from '../../promptfoo/host-suite.js';
import { entryOf, type ProviderEntry, setupOf } from '../../promptfoo/provider-setup.js';
import { isHosted, requestTemplate, usesVar } from '../../promptfoo/templates.js';
import { type Audience, audienceOf } from '../sources/audience.js';
import { distractorsOf, GAP } from '../sources/distractors.js';
import { commonPools, INVENTED_NEWS, type Pool, poolOf } from '../sources/pools.js';
import { isMedia } from '../sources/source-tests.js';
import { dealerFor, textsIn } from '../sources/test-documents.js';
import { cutsVar } from '../sources/var-transform.js';
import type { Case, RoutedTest, StressAxis, StressRun } from './axis.js';

/** A prompt function is tried on two values of the var. One that cannot run yet is taken to use it. */
async function promptUses(prompt: HostPrompt, name: string, vars: Vars, provider: unknown): Promise<boolean> {
  const names = [name, ...Object.keys(vars).filter((other) => usesVar(vars[other], name))];
  if (!prompt.function) return isHosted(prompt) || names.some((each) => usesVar(prompt.raw, each));
  const filledWith = async (text: string): Promise<string> =>
    JSON.stringify(
      await prompt.function?.({ vars: { ...vars, [name]: Array.isArray(vars[name]) ? [text] : text }, provider }),
    );
  try {
    const one = await filledWith('One document.');
    return one !== (await filledWith('Another text.')) || names.some((each) => usesVar(one, each));
  } catch {
    return true;
  }
}

/** Through this prompt, or past it, in the body of every provider's HTTP request. */
async function reachesProviders(
  prompt: HostPrompt,
  { suite, sources, options: { var: name } }: StressRun,
): Promise<boolean> {
  if (suite.providers.every((provider) => usesVar(requestTemplate(entryOf(provider) as ProviderEntry), name)))
    return true;
  const vars = sources.find((source) => source.vars[name] !== undefined)?.vars ?? {};
  return promptUses(prompt, name, vars, suite.providers[0]);
}

/** Each test's pool of the other tests' documents. A document may be private, so it is lent only within its audience. */
function lentPools(tests: readonly RoutedTest[], { suite, options }: StressRun): (test: RoutedTest) => Pool {
  const audiences = new Map(
    tests.map((test) => [test, audienceOf(test.source, options.var, test.prompts, test.providers, suite)]),
  );
  // transformVars may redact a document, and runs only after the plan is made.
  const lenders = tests.filter(({ source }) => !source.options.transformVars);
  const poolFor = (audience: Audience): Pool => {
    const willing = lenders.filter((lender) => audience.every((each) => audiences.get(lender)?.includes(each)));
    const lent = willing.flatMap(({ source, knownVars }) =>
      textsIn(knownVars, options.var).map((text) => ({ id: `test "${source.label}"`, text })),
    );
    return poolOf(() => distractorsOf(lent), options.seed);
  };
  const pools = new Map<string, Pool>();
  return (test) => {
    const audience = audiences.get(test) as Audience;
    if (!pools.has(audience.join())) pools.set(audience.join(), poolFor(audience));
    return pools.get(audience.join()) as Pool;
  };
}

/** Each item goes further out than the last, so a heavier load only adds to a lighter one. */
function around<Own>(own: readonly Own[], { items, position }: Case<string>): (Own | string)[] {
  const before: string[] = [];
  const after: string[] = [];
  let tokensAhead = 0;
  for (const { value, tokens } of items) {
    const goesBefore = position === 'middle' ? tokensAhead <= 0 : position === 'end';
    (goesBefore ? before : after).push(value);
    tokensAhead += goesBefore ? tokens : -tokens;
  }
  return [...before.reverse(), ...own, ...after];
}

export const documents: StressAxis<string> = {
  name: 'documents',
  unit: 'added tokens',
  positions: ['start', 'middle', 'end'],
  changes: 'vars',

  async check(run) {
    const name = run.options.var;
    if (!name)
      throw new InputError("Name the var that holds each test's document, as in --var context or var: context.");
    for (const prompt of run.suite.prompts) if (await reachesProviders(prompt, run)) return;
    const names = [...new Set(run.sources.flatMap(({ vars }) => Object.keys(vars)))];
    const advice =
      names.includes(name) || names.length === 0
        ? `Put {{${name}}} in a prompt`
        : `Did you mean "${nearest(name, names)}"? The vars are ${listed(names)}`;
    throw new InputError(`No prompt uses the var "${name}", so added documents would reach no model. ${advice}.`);
  },

  whyNotTest({ vars, options }, { options: { var: name }, folder }) {
    const value = vars[name];
    if (value === undefined || value === '') return options.transformVars ? undefined : `it has no ${name}`;
    if (cutsVar(options.transformVars, name, folder))
      return `its transformVars cuts ${name} before any text is added, and only a cut in the prompt or provider can be tested`;
    const isText = [value].flat().every((each) => typeof each === 'string') && !isMedia(value);
    return isText ? undefined : `its ${name} is not text or a list of texts`;
  },

  whyNotPrompt: async (prompt, run) =>
    (await reachesProviders(prompt, run)) ? undefined : `it never uses {{${run.options.var}}}`,

  whyNotProvider: (provider, _prompts, { options }) =>
    setupOf(provider).dropsPrompt && !usesVar(requestTemplate(provider), options.var)
      ? `its request uses neither {{prompt}} nor {{${options.var}}}`
      : undefined,

  candidates(run, tests) {
    const { options, folder } = run;
    const common = commonPools(options, folder);
    const lentTo = options.with === undefined ? lentPools(tests, run) : undefined;
    return (test) => {
      const deal = dealerFor(test.source, lentTo ? [lentTo(test), ...common] : common, folder);
      return function* (draw, vars) {
        for (const { id, text, tokens } of deal(draw, textsIn(vars, options.var))) yield { id, value: text, tokens };
      };
    };
  },

  apply({ vars }, testCase) {
    const own = vars[testCase.var];
    if (![own].flat().every((each) => typeof each === 'string'))
      throw new Error(`This test's ${testCase.var} is not text, so it cannot be stressed.`);
    // promptfoo takes one line break off the end of a var.
    const loaded = Array.isArray(own)
      ? around(own, testCase)
      : around([String(own).replace(/\n$/, '')], testCase).join(GAP);
    return { vars: { ...vars, [testCase.var]: loaded } };
  },

  describe: (testCase) => around([`[The test's own ${testCase.var}]`], testCase).join(GAP),

  notes(tests) {
    const toppedUp = tests.filter(({ items }) => items.some(({ id }) => id.startsWith(INVENTED_NEWS))).length;
    return [
      toppedUp > 0 &&
        `For ${plural(toppedUp, 'test')}, the other tests' documents run out, and invented news makes up the rest.`,
      tests.some(({ source }) => source.options.transformVars) &&
        'Documents are added after transformVars has run. If your application cuts them there, do that in the prompt.',
    ].filter((note) => note !== false);
  },
};
