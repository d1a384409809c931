// Which tests, prompts and providers added text can reach. The rest are named and left out.
import { InputError } from '../core/input-error.js';
import { nearest } from '../core/nearest.js';
import { listed } from '../core/text.js';
import { takesOnlyText } from '../promptfoo/families.js';
import { nameInLabel } from '../promptfoo/prompt-names.js';
import { entryOf, type ProviderEntry, setupOf, shownNameOf } from '../promptfoo/provider-setup.js';
import { isRecord } from '../promptfoo/records.js';
import { looksLikeChat } from './arrange.js';
import type { HostPrompt, HostProvider, HostSuite, Vars } from './host-suite.js';
import type { Settings, StressAxis } from './options.js';
import type { SourceTest } from './source-tests.js';
import { cutsVar } from './var-transform.js';

export interface LeftOut {
  kind: 'test' | 'prompt' | 'provider';
  name: string;
  axis: StressAxis;
  why: string;
}

function usesVar(template: unknown, name: string): boolean {
  const tags = typeof template === 'string' ? (template.match(/\{[{%][\s\S]*?[}%]\}/g) ?? []) : [];
  return tags.some((tag) => tag.split(/[^\w$]+/).includes(name));
}

export function testFault(
  { test, vars, options, assertions }: SourceTest,
  defaults: HostSuite['defaultTest'],
  stored: readonly string[],
): string | undefined {
  if (/^false$/i.test(String(test.metadata?.attention))) return 'it opts out';
  if (test.metadata?.protocol !== undefined && test.metadata.suite !== undefined) return 'it is a benchmark row';
  if (assertions.length === 0) return 'it has no assertion, so it cannot fail';
  if (test.providerOutput || test.provider || defaults?.provider) return 'it brings its own provider or output';
  if (assertions.some(({ type }) => type === 'select-best' || type === 'max-score'))
    return 'it is scored against other replies';
  const reads = stored.some((name) => Object.values(vars).some((value) => usesVar(value, name)));
  return options.storeOutputAs || reads ? 'it shares a reply with other tests' : undefined;
}

export function documentFault({ vars, options }: SourceTest, name: string, folder: string): string | undefined {
  const value = vars[name];
  if (value === undefined || value === '') return options.transformVars ? undefined : `it has no ${name}`;
  if (cutsVar(options.transformVars, name, folder))
    return `its transformVars cuts ${name} before any text is added, and only a cut in the prompt or provider can be tested`;
  const isText = [value].flat().every((item) => typeof item === 'string');
  const isMedia = /^data:|^file:\/\/.*\.(png|jpe?g|gif|webp|bmp|tiff?|svg|mp[34]|wav|ogg|webm|mov|m4a|flac)$/i.test(
    String(value),
  );
  return isText && !isMedia ? undefined : `its ${name} is not text or a list of texts`;
}

/** A function is tried on two values. One that cannot run yet is taken to use the var. */
async function promptUses(prompt: HostPrompt, name: string, vars: Vars, provider: unknown): Promise<boolean> {
  const names = [name, ...Object.keys(vars).filter((other) => usesVar(vars[other], name))];
  if (!prompt.function)
    return /^(langfuse|portkey|helicone):/.test(prompt.raw) || names.some((each) => usesVar(prompt.raw, each));
  const given = async (text: string): Promise<string> =>
    JSON.stringify(
      await prompt.function?.({ vars: { ...vars, [name]: Array.isArray(vars[name]) ? [text] : text }, provider }),
    );
  try {
    const [one, other] = [await given('One document.'), await given('Another text.')];
    return one !== other || names.some((each) => usesVar(one, each));
  } catch {
    return true;
  }
}

const entryFor = (provider: HostProvider): ProviderEntry => entryOf(provider) as ProviderEntry;
const isHttp = ({ id }: ProviderEntry): boolean => /^https?(:|$)/.test(id);
const requestUses = ({ id, config }: ProviderEntry, name: string): boolean =>
  isRecord(config) &&
  usesVar(
    JSON.stringify([id, config.url, config.body, config.request, config.queryParams, config.transformRequest]),
    name,
  );

function providerFault(
  entry: ProviderEntry,
  axis: StressAxis,
  name: string,
  prompts: readonly HostPrompt[],
): string | undefined {
  const { dropsPrompt } = setupOf(entry);
  if (axis === 'documents')
    return dropsPrompt && !requestUses(entry, name) ? `its request uses neither {{prompt}} nor {{${name}}}` : undefined;
  if (dropsPrompt) return 'its request never uses {{prompt}}';
  const getsText = isHttp(entry) && prompts.some(({ raw, function: code }) => !code && !looksLikeChat(raw));
  return takesOnlyText(entry.id) || getsText ? 'it takes plain text, and not a chat' : undefined;
}

export interface Applicability {
  prompts: HostPrompt[];
  providers: HostProvider[];
  leftOut: LeftOut[];
}

export async function applicability(
  suite: HostSuite,
  axis: StressAxis,
  { var: name }: Settings,
  tests: readonly SourceTest[],
  stored: readonly string[],
): Promise<Applicability> {
  const leftOut: LeftOut[] = [];
  const keeps = (kind: LeftOut['kind'], label: string, why: string | undefined): boolean =>
    why === undefined || !leftOut.push({ kind, name: label, axis, why });
  const vars = tests.find((test) => test.vars[name] !== undefined)?.vars ?? {};
  const inRequests = suite.providers.every((provider) => requestUses(entryFor(provider), name));

  const prompts: HostPrompt[] = [];
  let isUsed = axis === 'turns';
  for (const [at, prompt] of suite.prompts.entries()) {
    const uses = axis === 'turns' || inRequests || (await promptUses(prompt, name, vars, suite.providers[0]));
    const remembers = ['_conversation', ...stored].some((each) => usesVar(prompt.raw, each));
    const why = !uses ? `it never uses {{${name}}}` : remembers ? "it reads other tests' replies" : undefined;
    isUsed ||= uses;
    const label = nameInLabel(prompt.label, !prompt.function && prompt.label === prompt.raw) ?? `prompt ${at + 1}`;
    if (keeps('prompt', label, why)) prompts.push(prompt);
  }
  if (!isUsed) {
    const names = [...new Set(tests.flatMap((test) => Object.keys(test.vars)))];
    const advice =
      names.includes(name) || names.length === 0
        ? `Put {{${name}}} in a prompt`
        : `Did you mean "${nearest(name, names)}"? The vars are ${listed(names)}`;
    throw new InputError(`No prompt uses the var "${name}", so added documents would reach no model. ${advice}.`);
  }
  const providers = suite.providers.filter((provider) => {
    const entry = entryFor(provider);
    return keeps('provider', shownNameOf(entry), providerFault(entry, axis, name, prompts));
  });
  return { prompts, providers, leftOut };
}
