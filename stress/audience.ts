// Who is sent a test's documents. A test borrows another's only if that reaches nobody new.
import { digest } from '../core/identity.js';
import { readsPrompt } from '../host/graders.js';
import { entryOf, fingerprint } from '../host/provider-setup.js';
import { valueAt } from '../host/records.js';
import { type HostPrompt, type HostProvider, type HostSuite, isListed } from './host-suite.js';
import type { SourceTest } from './source-tests.js';

/** The providers, by their place in the config, and the graders that read the prompt. */
export type Audience = readonly string[];

/** A provider can have a list of prompts of its own. promptfoo 0.121 keeps it in the suite, and later versions on the provider. */
function runsAny(provider: HostProvider, prompts: readonly HostPrompt[], suite: HostSuite): boolean {
  const allowed = suite.providerPromptMap?.[provider.label || provider.id()] ?? valueAt(provider, 'prompts');
  return prompts.some(({ label, id }) => !Array.isArray(allowed) || isListed(allowed, label, id));
}

/** `prompts` and `providers` are those that the test runs on, and that its documents reach. */
export function audienceOf(
  { assertions, options }: SourceTest,
  prompts: readonly HostPrompt[],
  providers: readonly HostProvider[],
  suite: HostSuite,
): Audience {
  const graders = assertions
    .filter(({ type }) => readsPrompt(type))
    .map(({ provider = options.provider }) => digest(fingerprint(entryOf(provider) ?? { id: '', config: provider })));
  const models = providers.filter((provider) => runsAny(provider, prompts, suite));
  return [...models.map((provider) => String(suite.providers.indexOf(provider))), ...new Set(graders)];
}
