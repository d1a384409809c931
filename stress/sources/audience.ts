// A test's audience is every provider and grader that is sent its documents. One test may borrow another's document as
// a distractor only if its audience is a subset of the lender's, so that a private document never reaches anyone new.
import { digest } from '../../core/identity.js';
import { isModelApi } from '../../promptfoo/families.js';
import { readsPrompt } from '../../promptfoo/graders.js';
import type { HostPrompt, HostProvider, HostSuite, Vars } from '../../promptfoo/host-suite.js';
import { runsPrompt } from '../../promptfoo/lists.js';
import { entryOf, fingerprint } from '../../promptfoo/provider-setup.js';
import type { SourceTest } from './source-tests.js';

/**
 * One key for each provider, one for each grader that reads the prompt, and one for the vars that switch the prompt.
 */
export type Audience = readonly string[];

/** A template's tags that choose what it shows: `{% if %}`, `{% elif %}`, and `{{ a if b }}`. */
const CONDITION = /\{[{%][^}]*?\b(?:el|else)?if\b[^}]*/g;

/**
 * A digest of the vars that decide what the prompt shows. A prompt can withhold a document, as with `{% if restricted
 * %}`, so two tests share documents only if they agree on the vars in its conditions. The conditions in a prompt
 * function or a provider's code cannot be read, so with `hasCode` every var that looks like a boolean counts.
 */
export function switchesOf(vars: Vars, stressed: string, prompts: readonly HostPrompt[], hasCode: boolean): string {
  const conditions = prompts.flatMap(({ raw }) => raw.match(CONDITION) ?? []);
  const named = new Set(conditions.flatMap((condition) => condition.split(/[^\w$]+/)));
  const isSwitch = (name: string): boolean =>
    name !== stressed && (named.has(name) || (hasCode && /^(true|false|yes|no)$/i.test(String(vars[name]))));
  const names = Object.keys(vars).filter(isSwitch).sort();
  return digest(names.map((name) => [name, vars[name]]));
}

/** `prompts` and `providers` are those that the test runs on, and that its documents reach. */
export function audienceOf(
  { assertions, options, vars }: SourceTest,
  stressed: string,
  prompts: readonly HostPrompt[],
  providers: readonly HostProvider[],
  suite: HostSuite,
): Audience {
  const graders = assertions
    .filter(({ type }) => readsPrompt(type))
    .map(({ provider = options.provider }) => digest(fingerprint(entryOf(provider) ?? { id: '', config: provider })));
  const models = providers.filter((provider) => prompts.some((prompt) => runsPrompt(provider, prompt, suite)));
  const places = models.map((provider) => String(suite.providers.indexOf(provider)));
  const hasCode = prompts.some((prompt) => prompt.function) || models.some((provider) => !isModelApi(provider.id()));
  return [...places, ...new Set(graders), switchesOf(vars, stressed, prompts, hasCode)];
}
