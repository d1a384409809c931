// How a var gets to a model: through a prompt, in an HTTP request, or by a provider's own code reading it.
import { isHttp, isModelApi } from '../../promptfoo/families.js';
import type { HostPrompt, HostSuite, Vars } from '../../promptfoo/host-suite.js';
import { mapLeaves } from '../../promptfoo/leaves.js';
import type { ProviderEntry } from '../../promptfoo/provider-setup.js';
import { valueAt } from '../../promptfoo/records.js';
import { isHosted, requestTemplate, usesVar } from '../../promptfoo/templates.js';

/** A prompt function is tried on two values of the var. One that cannot run yet is taken to use it. */
export async function promptUses(prompt: HostPrompt, name: string, vars: Vars, suite: HostSuite): Promise<boolean> {
  const names = [name, ...Object.keys(vars).filter((other) => usesVar(vars[other], name))];
  if (!prompt.function) return isHosted(prompt) || names.some((each) => usesVar(prompt.raw, each));
  const filledWith = async (text: string): Promise<string> => {
    const value = mapLeaves(vars[name] ?? '', (leaf) => (typeof leaf === 'string' ? text : leaf));
    return JSON.stringify(await prompt.function?.({ vars: { ...vars, [name]: value }, provider: suite.providers[0] }));
  };
  try {
    const one = await filledWith('One document.');
    return one !== (await filledWith('Another text.')) || names.some((each) => usesVar(one, each));
  } catch {
    return true;
  }
}

export const requestUses = (provider: ProviderEntry, name: string): boolean => usesVar(requestTemplate(provider), name);

/** Whether a provider is code that is handed a test's vars. Only a call can show which of them it reads. */
export function runsCode({ id, config }: ProviderEntry): boolean {
  if (!isHttp(id)) return id !== 'echo' && !isModelApi(id);
  return Boolean(valueAt(config, 'transformRequest')) || requestTemplate({ id, config }).includes('file://');
}

/** Whether a provider may get a var that no prompt uses. */
export const mayRead = (provider: ProviderEntry, name: string): boolean =>
  requestUses(provider, name) || runsCode(provider);
