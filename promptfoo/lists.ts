// A test can list the prompts and providers that it runs on, and a provider can list its prompts.
import { entryOf, nameOf } from './provider-setup.js';
import { valueAt } from './records.js';

/** An entry is a whole name, the start of one with `*` after it, or the part of one before a colon. */
const matches = (entry: string, name: string): boolean =>
  name === entry || name.startsWith(entry.endsWith('*') ? entry.slice(0, -1) : `${entry}:`);

/** Whether a list takes a prompt or provider that has any of these names. With no list, all are taken. */
export function isListed(list: unknown, ...names: unknown[]): boolean {
  if (!Array.isArray(list)) return true;
  return list.some((entry) => names.some((name) => typeof name === 'string' && matches(String(entry), name)));
}

/** Whether a provider's own list takes a prompt. promptfoo 0.121 keeps that list in the suite, and later versions on the provider. */
export function runsPrompt(
  provider: unknown,
  prompt: { label?: string; id?: string },
  suite: { providerPromptMap?: Record<string, string[]> | undefined },
): boolean {
  const list = suite.providerPromptMap?.[nameOf(entryOf(provider) ?? {})] ?? valueAt(provider, 'prompts');
  return isListed(list, prompt.label, prompt.id);
}
