// The names that a report gives to providers and prompts.
//
// promptfoo's own names can be an address with a key in it, or the whole text of a prompt. Those stay on the results,
// where they tell one provider from another, and are never shown or stored.
import { groupBy } from '../core/groups.js';
import { digest } from '../core/identity.js';
import { nameInLabel } from '../promptfoo/prompt-names.js';
import { safeProviderName } from '../promptfoo/secrets.js';
import type { Result } from './read/result.js';

const NUMBERED = /^prompt \d+$/;
const NUMBER = / #\d+$/;

export interface PromptName {
  name: string;
  /** A digest of promptfoo's label. */
  id: string;
  /** Matches the prompt across runs. A numbered name depends on the other prompts, so the id is used in its place. */
  key: string;
}

/** Returns a function that gives a prompt's id, which is the same in a results file and in a snapshot of it. */
export function promptIdsOf(results: readonly Result[]): (result: Result) => string {
  const ids = new Map([...new Set(results.map(({ prompt }) => prompt))].map((label) => [label, digest(label)]));
  return ({ prompt, promptId }) => promptId ?? (ids.get(prompt) as string);
}

/** Its label, or its file's name. Nothing for a prompt that has neither. */
function givenName({ prompt, promptIsText, promptId }: Result): string | undefined {
  if (promptId !== undefined) return NUMBERED.test(prompt) ? undefined : prompt.replace(NUMBER, '');
  return nameInLabel(prompt, promptIsText === true);
}

/** The first result of each group, in the order of the config's columns. A snapshot has that order in its names. */
function inConfigOrder(groups: Iterable<Result[]>, nameOf: (result: Result) => string): Result[] {
  const numberIn = (result: Result): number => Number(/(?:^prompt | #)(\d+)$/.exec(nameOf(result))?.[1] ?? 0);
  const placeOf = ({ listedAt, column }: Result): number => listedAt ?? column;
  return [...groups]
    .map((group) => group.reduce((first, each) => (placeOf(each) < placeOf(first) ? each : first)))
    .sort((a, b) => placeOf(a) - placeOf(b) || numberIn(a) - numberIn(b));
}

/** Each prompt's display name, by its id. Prompts with no name, or with the same name, are numbered. */
export function promptNames(results: readonly Result[], idOf: (result: Result) => string): Map<string, PromptName> {
  const prompts = inConfigOrder(groupBy(results, idOf).values(), ({ prompt }) => prompt);
  const given = prompts.map(givenName);
  // Keep a snapshot's prompt numbers. They cannot be worked out again, as it does not store where named prompts stood.
  const stored = prompts.filter((_, at) => given[at] === undefined).map(({ prompt, promptId }) => promptId && prompt);
  const keepsNumbers = stored.every(Boolean) && new Set(stored).size === stored.length;
  return new Map(
    prompts.map((result, at) => {
      const id = idOf(result);
      const name = given[at];
      const namesakes = [...given.keys()].filter((other) => given[other] === name);
      if (name !== undefined && namesakes.length === 1) return [id, { id, name, key: name }];
      if (name === undefined && keepsNumbers) return [id, { id, name: result.prompt, key: id }];
      const numbered = name === undefined ? `prompt ${at + 1}` : `${name} #${namesakes.indexOf(at) + 1}`;
      return [id, { id, name: numbered, key: id }];
    }),
  );
}

/** Each provider's display name, by promptfoo's name. Names that are equal once secrets are removed are numbered. */
export function providerNames(results: readonly Result[]): Map<string, string> {
  const byName = groupBy(results, ({ provider }) => provider);
  const given = inConfigOrder(byName.values(), ({ provider }) => provider).map(({ provider }) => provider);
  const names = new Map<string, string>();
  for (const [safe, namesakes] of groupBy(given, (name) => safeProviderName(name.replace(NUMBER, '')))) {
    const isUnchanged = namesakes.every((name) => name.replace(NUMBER, '') === safe);
    for (const [at, name] of namesakes.entries())
      names.set(name, isUnchanged ? name : namesakes.length > 1 ? `${safe} #${at + 1}` : safe);
  }
  return names;
}
