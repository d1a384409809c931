// Which tests, prompts and providers an axis can reach. The rest are named and left out.
// The reasons here hold on every axis. Each axis adds its own.
import { groupBy } from '../core/groups.js';
import { listed } from '../core/text.js';
import type { HostPrompt, HostProvider, HostSuite } from '../promptfoo/host-suite.js';
import { isListed, runsPrompt } from '../promptfoo/lists.js';
import { nameInLabel } from '../promptfoo/prompt-names.js';
import { entryOf, type ProviderEntry, shownNameOf } from '../promptfoo/provider-setup.js';
import { usesVar } from '../promptfoo/templates.js';
import type { StressAxis, StressRun } from './axes/axis.js';
import { type RoutedTest, type SourceTest, varLoader } from './sources/source-tests.js';

export interface LeftOut {
  kind: 'test' | 'prompt' | 'provider';
  name: string;
  axis: string;
  why: string;
}

/** `stored` are the vars in which tests keep their replies for later tests. */
function whyNotAnyAxis(
  { test, vars, options, assertions }: SourceTest,
  suite: HostSuite,
  stored: readonly string[],
): string | undefined {
  if (/^false$/i.test(String(test.metadata?.attention))) return 'it opts out';
  if (test.metadata?.protocol !== undefined && test.metadata.suite !== undefined) return 'it is a benchmark row';
  if (assertions.length === 0) return 'it has no assertion, so it cannot fail';
  if (test.providerOutput || test.provider || suite.defaultTest?.provider)
    return 'it brings its own provider or output';
  if (assertions.some(({ type }) => type === 'select-best' || type === 'max-score'))
    return 'it is scored against other replies';
  const readsStored = stored.some((name) => Object.values(vars).some((value) => usesVar(value, name)));
  return options.storeOutputAs || readsStored ? 'it shares a reply with other tests' : undefined;
}

/** Of the prompts and providers that the axis can reach, those that a test runs on. */
function routeOf(
  { test }: SourceTest,
  prompts: HostPrompt[],
  providers: HostProvider[],
  suite: HostSuite,
): Pick<RoutedTest, 'prompts' | 'providers'> {
  const { defaultTest } = suite;
  const listedPrompts = prompts.filter(({ label, id }) => isListed(test.prompts ?? defaultTest?.prompts, label, id));
  const runsOn = (provider: HostProvider): boolean =>
    isListed(test.providers ?? defaultTest?.providers, provider.label, provider.id()) &&
    listedPrompts.some((prompt) => runsPrompt(provider, prompt, suite));
  return { prompts: listedPrompts, providers: providers.filter(runsOn) };
}

export async function applicability(
  axis: StressAxis,
  run: StressRun,
): Promise<{ tests: RoutedTest[]; leftOut: LeftOut[] }> {
  const { suite, sources, folder } = run;
  const stored = sources.flatMap(({ options }) => (options.storeOutputAs ? String(options.storeOutputAs) : []));
  const leftOut: LeftOut[] = [];
  const keeps = (kind: LeftOut['kind'], name: string, why: string | undefined): boolean => {
    if (why !== undefined) leftOut.push({ kind, name, axis: axis.name, why });
    return why === undefined;
  };

  const promptName = (prompt: HostPrompt): string =>
    nameInLabel(prompt.label, !prompt.function && prompt.label === prompt.raw) ??
    `prompt ${suite.prompts.indexOf(prompt) + 1}`;

  const prompts: HostPrompt[] = [];
  for (const prompt of suite.prompts) {
    const remembers = ['_conversation', ...stored].some((name) => usesVar(prompt.raw, name));
    const why = (await axis.whyNotPrompt?.(prompt, run)) ?? (remembers ? "it reads other tests' replies" : undefined);
    if (keeps('prompt', promptName(prompt), why)) prompts.push(prompt);
  }
  const providers: HostProvider[] = [];
  for (const provider of suite.providers) {
    const entry = entryOf(provider) as ProviderEntry;
    if (keeps('provider', shownNameOf(entry), await axis.whyNotProvider?.(entry, prompts, run)))
      providers.push(provider);
  }
  // With no prompt or no provider left, that is the one reason to give, and not one for each test.
  if (prompts.length === 0 || providers.length === 0) return { tests: [], leftOut };

  const knownVarsOf = varLoader(folder);
  const whyNotPair = await axis.pairChecker?.(run);
  const tests: RoutedTest[] = [];
  for (const source of sources) {
    if (!keeps('test', source.label, whyNotAnyAxis(source, suite, stored))) continue;
    const test = { source, knownVars: knownVarsOf(source), ...routeOf(source, prompts, providers, suite) };
    const unrouted = test.providers.length === 0 ? 'none of its prompts or providers is left' : undefined;
    if (!keeps('test', source.label, axis.whyNotTest?.(test, run) ?? unrouted)) continue;
    const suitable: HostPrompt[] = [];
    for (const prompt of test.prompts) {
      const name = test.prompts.length > 1 ? `${source.label} / ${promptName(prompt)}` : source.label;
      if (keeps('test', name, await whyNotPair?.(test, prompt))) suitable.push(prompt);
    }
    const route = routeOf(source, suitable, providers, suite);
    if (route.providers.length > 0) tests.push({ ...test, ...route });
  }
  return { tests, leftOut };
}

/** One sentence for each reason. */
export function formatLeftOut(leftOut: readonly LeftOut[]): string[] {
  return [...groupBy(leftOut, ({ kind, axis, why }) => `${kind} ${axis} ${why}`).values()].map((group) => {
    const { kind, axis, why } = group[0] as LeftOut;
    const names = listed(group.map(({ name }) => `"${name.slice(0, 80)}"`));
    return `Left out of ${axis}, because ${why}: ${kind}${group.length > 1 ? 's' : ''} ${names}.`;
  });
}
