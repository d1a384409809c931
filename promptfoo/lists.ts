// A test can list the prompts and providers that it runs on, and a provider can list its prompts.
import { providerName } from './provider-setup.js';
import { valueAt } from './records.js';

/** An entry matches a name exactly, as a prefix if it ends in `*`, or as the part of the name before a colon. */
const matches = (entry: string, name: string): boolean =>
  name === entry || name.startsWith(entry.endsWith('*') ? entry.slice(0, -1) : `${entry}:`);

/** Whether a filter list matches any of these names of a prompt or provider. With no list, everything matches. */
export function isListed(list: unknown, ...names: unknown[]): boolean {
  if (!Array.isArray(list)) return true;
  return list.some((entry) => names.some((name) => typeof name === 'string' && matches(String(entry), name)));
}

/**
 * Whether a provider's `prompts` filter allows a prompt. promptfoo 0.121 keeps that filter in the suite, and later
 * versions on the provider.
 */
export function runsPrompt(
  provider: unknown,
  prompt: { label?: string; id?: string },
  suite: { providerPromptMap?: Record<string, string[]> | undefined },
): boolean {
  const list = suite.providerPromptMap?.[providerName(provider)] ?? valueAt(provider, 'prompts');
  return isListed(list, prompt.label, prompt.id);
}
