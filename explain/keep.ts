// Makes a shrunk case into an ordinary promptfoo test, and checks that it still fails as one.
//
// Added documents go into their var, and tools into `options.tools` beside a copy of the application's own. Turns and
// calls go into the var that holds the chat's messages, if one does. Anything else, such as tools for Ollama, goes into
// the test's metadata, for the beforeAll hook to apply. With several providers or prompts, the test names those that it
// broke on. `promptfoo eval -t` runs the file in place of the config's tests, but it still runs the config's
// `scenarios`.

import { relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { digest } from '../core/identity.js';
import { isModelApi } from '../promptfoo/families.js';
import type { HostSuite, HostTest, Vars } from '../promptfoo/host-suite.js';
import { mapTexts } from '../promptfoo/leaves.js';
import { entryOf, type ProviderEntry, providerName } from '../promptfoo/provider-setup.js';
import { jsonIn, pickFields } from '../promptfoo/records.js';
import { toolSlot, withoutTemplates } from '../promptfoo/tools/own-tools.js';
import { toolsIn } from '../promptfoo/tools/shapes.js';
import type { Request } from '../stress/axes/axis.js';
import { KEPT_VERSION, needingHook } from '../stress/kept-cases.js';
import type { StressTrial } from '../stress/plan.js';
import { pathIn } from '../stress/sources/source-tests.js';
import type { BreakSearch } from './break-trials.js';
import type { Inquiry } from './inquiry.js';
import type { Rehearse } from './remedy-trials.js';

export interface KeptTest {
  id: string;
  test: HostTest;
  needsHook: boolean;
  /** Undefined until it has been asked. */
  fails?: boolean;
}

/** promptfoo would load a file or a package that a text starts by naming. */
const withoutAddresses = (data: unknown): unknown =>
  mapTexts(data, (text) => text.replace(/^(?=file:\/\/|package:)/, ' '));

/**
 * Ways to write outside text into a var. promptfoo renders a var as a template under some prompts and not others, so no one
 * escape suits all. The last way always stays text, at the cost of a space in each tag.
 */
const ENCODINGS: readonly ((value: unknown) => unknown)[] = [
  (value) => value,
  (value) => (typeof value === 'string' ? `{% raw %}${value}{% endraw %}` : value),
  withoutTemplates,
];

/** A rehearsal cannot show what promptfoo does to a file of tests as it loads it, such as filling in `{{env.KEY}}`. */
const NAMES_THE_ENVIRONMENT = /\{[{%][^}]*\benv\b/;

const dataOf = (value: unknown): unknown => (typeof value === 'string' ? (jsonIn(value) ?? value.trim()) : value);

/** The var that holds a run of the chat's messages, with the added ones among them. */
function withHistory(unloaded: Request, loaded: Request): Vars | undefined {
  const [own, whole] = [unloaded, loaded].map(({ prompt }) => dataOf(prompt));
  if (!Array.isArray(own) || !Array.isArray(whole)) return undefined;
  for (const [name, value] of Object.entries(unloaded.vars)) {
    const messages = dataOf(value);
    if (!Array.isArray(messages) || messages.length === 0) continue;
    const start = own.findIndex((_, at) => isDeepStrictEqual(own.slice(at, at + messages.length), messages));
    const grown = whole.slice(start, start + messages.length + whole.length - own.length);
    if (start >= 0) return { [name]: typeof value === 'string' ? JSON.stringify(grown) : grown };
  }
  return undefined;
}

/** The user's test, with its text files read and its other paths from the config's folder. */
function ownTest(
  { test: { source, knownVars, providers, prompts } }: StressTrial,
  suite: HostSuite,
  folder: string,
): HostTest {
  const frozen = (name: string, value: unknown): unknown => (pathIn(value) ? (knownVars[name] ?? value) : value);
  // The rest come from the config's defaultTest, as it is when the test is run.
  const isOwn = (name: string): boolean => !isDeepStrictEqual(source.vars[name], suite.defaultTest?.vars?.[name]);
  const vars = Object.fromEntries(
    Object.entries(pickFields(source.vars, isOwn)).map(([name, value]) => [name, frozen(name, value)]),
  );
  const test = {
    ...source.test,
    vars,
    // Added text goes only where it went in the run.
    ...(suite.providers.length > 1 && { providers: providers.map(providerName) }),
    ...(suite.prompts.length > 1 && { prompts: prompts.map(({ label }) => label) }),
  };
  return mapTexts(test, (text) =>
    text.startsWith(`file://${folder}`) ? `file://${relative(folder, pathIn(text) as string)}` : text,
  );
}

/** The trial of a test as it is written. */
const trialOfTest = (trial: StressTrial, test: HostTest): StressTrial => ({
  ...trial,
  test: { ...trial.test, source: { ...trial.test.source, test } },
  ...{ items: [], load: 0, addedItems: 0, addedTokens: 0, position: undefined },
});

/** A test that sends the case with no hook. Nothing if its prompt or its tools cannot be said that way. */
async function plainTest(
  trial: StressTrial,
  base: HostTest,
  name: string,
  rehearse: Rehearse,
): Promise<HostTest | undefined> {
  const [unloaded, loaded] = [await rehearse(trialOfTest(trial, trial.test.source.test)), await rehearse(trial)];
  if (!unloaded || !loaded || loaded.earlier?.length) return undefined;
  const { axis, providers } = trial.test;
  const tools = axis.changes === 'tools' ? loaded.tools : undefined;
  // A service's own tool, such as a remote MCP server, can hold a key.
  const canSayTools =
    toolSlot(entryOf(providers[0]) as ProviderEntry, { tools })?.holder === 'call' &&
    tools?.every((entry) => toolsIn(entry).length > 0);
  const keepsPrompt = isDeepStrictEqual(dataOf(unloaded.prompt), dataOf(loaded.prompt));
  const changed =
    axis.changes === 'vars' ? { [name]: loaded.vars[name] } : keepsPrompt ? {} : withHistory(unloaded, loaded);
  if (!changed || (axis.changes === 'tools' && !canSayTools)) return undefined;

  const testWith = (encode: (value: unknown) => unknown): HostTest => ({
    ...base,
    vars: {
      ...base.vars,
      ...Object.fromEntries(Object.entries(changed).map(([key, value]) => [key, withoutAddresses(encode(value))])),
    },
    options: {
      ...base.options,
      ...(tools && { tools: withoutAddresses(tools) }),
      ...(Object.values(changed).some(Array.isArray) && { disableVarExpansion: true }),
    },
  });
  const readsVar = axis.changes === 'vars' && !providers.every((provider) => isModelApi(provider.id()));
  const seenIn = ({ prompt, vars }: Request): unknown => [prompt, ...(readsVar ? [vars[name]] : [])].map(dataOf);
  for (const encode of NAMES_THE_ENVIRONMENT.test(JSON.stringify(changed)) ? [] : ENCODINGS) {
    const sent = await rehearse(trialOfTest(trial, testWith(encode)));
    if (sent && isDeepStrictEqual(seenIn(sent), seenIn(loaded))) return testWith(encode);
  }
  return axis.changes === 'vars' ? testWith(withoutTemplates) : undefined;
}

export interface Keeping {
  kept: KeptTest;
  /** Asks the test as it will be written. */
  inquiry: Inquiry<StressTrial>;
}

export async function keeping(
  { finding, stored, trialOf, column }: BreakSearch,
  suite: HostSuite,
  folder: string,
  rehearse: Rehearse,
): Promise<Keeping> {
  const trial = trialOf(finding.smallest);
  const { source, axis } = trial.test;
  const items = trial.items ?? [];
  const id = digest([source.identity, column.label, axis.name, trial.position, items.map(({ value }) => value)]);
  const own = ownTest(trial, suite, folder);
  const metadata = pickFields(own.metadata ?? {}, (name) => !String(own.metadata?.[name]).startsWith('__scenario_'));
  const base = {
    ...own,
    description: withoutTemplates([stored.name, `${axis.name}: ${items.length} added`, column.label].join(' · ')),
    metadata: {
      ...metadata,
      attention: false,
      attentionKept: { version: KEPT_VERSION, id },
    },
  };
  const testCase = { test: stored.name, axis: axis.name, var: stored.testCase.var, position: trial.position, items };
  const withHook = { test: needingHook(base, testCase, suite.defaultTest), needsHook: true };
  const plain = await plainTest(trial, base, stored.testCase.var, rehearse);
  const kept: KeptTest = { id, ...(plain ? { test: plain, needsHook: false } : withHook) };

  function* check(): Inquiry<StressTrial> {
    for (let tries = 0; plain && tries < 2 && !kept.fails; tries++) {
      const [reply] = yield [trialOfTest(trial, plain)];
      // A call that failed, or that the budget left unasked, says nothing of the test.
      if (reply && reply.error === undefined) kept.fails = !reply.passed;
    }
    // A provider may take its tools from nowhere but its own config.
    if (kept.fails === false && axis.changes !== 'vars') Object.assign(kept, withHook, { fails: undefined });
  }
  return { kept, inquiry: check() };
}
