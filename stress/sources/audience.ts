// A test's audience is every provider and grader that is sent its documents. One test may borrow another's document as
// a distractor only if its audience is a subset of the lender's, so that a private document never reaches anyone new.
import { digest } from '../../core/identity.js';
import { isModelApi } from '../../promptfoo/families.js';
import { readsPrompt } from '../../promptfoo/graders.js';
import type { HostPrompt, HostProvider, HostSuite, Vars } from '../../promptfoo/host-suite.js';
import { visitLeaves } from '../../promptfoo/leaves.js';
import { runsPrompt } from '../../promptfoo/lists.js';
import { entryOf, fingerprint } from '../../promptfoo/provider-setup.js';
import { usesVar } from '../../promptfoo/templates.js';
import type { SourceTest } from './source-tests.js';
import { nameWords, questionVar } from './var-names.js';

/**
 * One key for each provider, one for each grader that reads the prompt, and one for the vars that switch the prompt.
 */
export type Audience = readonly string[];

/** The parts of a template that choose what it shows: a condition, a `{% set %}` that may feed one, or a filter's arguments. */
const CHOICE = /\{[{%][^}]*?\b(?:(?:el|else)?if|set)\b[^}]*|(?<=\{[{%][^}]*[|.]\s*\w+)\([^)}]*/g;
/** Code with such a word in it may hide a part of a document. */
const REDACTS = /replace|redact|mask|censor|anonymi|\bsub\(/i;

const NAMES_AN_ACCOUNT = /^(tenant|account|org|organi[sz]ation|workspace|user|customer)( id)?$/;

/** The names that the prompts' conditions and filters use. */
export const namesInChoices = (prompts: readonly HostPrompt[]): Set<string> =>
  new Set(prompts.flatMap(({ raw }) => raw.match(CHOICE) ?? []).flatMap((choice) => choice.split(/[^\w$]+/)));

/**
 * A digest of the vars that decide what the prompt shows. A prompt can withhold or redact a document, as with `{% if
 * restricted %}`, so two tests share documents only if they agree on those vars. The conditions in a prompt function or a
 * provider's code cannot be read, so with `hasCode` every var that looks like a boolean or an account counts.
 */
export function switchesOf(vars: Vars, stressed: string, prompts: readonly HostPrompt[], hasCode: boolean): string {
  const named = namesInChoices(prompts);
  const redacting = prompts.filter((prompt) => prompt.function && REDACTS.test(prompt.raw));
  const mayRedactBy = (name: string): boolean =>
    redacting.some(({ raw }) => raw.includes(name)) && name !== questionVar(vars, stressed);
  const isSwitch = (name: string): boolean =>
    name !== stressed &&
    (named.has(name) ||
      mayRedactBy(name) ||
      (hasCode && (/^(true|false|yes|no)$/i.test(String(vars[name])) || NAMES_AN_ACCOUNT.test(nameWords(name)))));
  const names = Object.keys(vars).filter(isSwitch).sort();
  return digest(names.map((name) => [name, vars[name]]));
}

/** The vars in a provider's address or headers, which choose the server or the account that a request goes to. */
function addressOf(provider: HostProvider, vars: Vars, stressed: string): unknown[] {
  const {
    body: _body,
    queryParams: _query,
    request = '',
    ...settings
  } = (provider.config ?? {}) as Record<string, unknown>;
  const parts: unknown[] = [provider.id(), String(request).split(/\r?\n\r?\n/)[0]];
  visitLeaves(settings, (value, path) => path.startsWith('transform') || parts.push(value));
  const names = Object.keys(vars).filter((name) => name !== stressed && name !== questionVar(vars, stressed));
  return names.sort().flatMap((name) => (parts.some((part) => usesVar(part, name)) ? [vars[name]] : []));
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
  const places = models.map(
    (provider) => `${suite.providers.indexOf(provider)} ${digest(addressOf(provider, vars, stressed))}`,
  );
  const hasCode = prompts.some((prompt) => prompt.function) || models.some((provider) => !isModelApi(provider.id()));
  return [...places, ...new Set(graders), switchesOf(vars, stressed, prompts, hasCode)];
}
