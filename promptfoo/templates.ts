// Which vars a prompt or an HTTP request sends, read from its template without rendering it.
import type { HostPrompt, Vars } from './host-suite.js';
import type { ProviderEntry } from './provider-setup.js';
import { isRecord } from './records.js';

const TAG = /\{[{%][\s\S]*?[}%]\}/g;

export function tagsNaming(template: unknown, name: string): string[] {
  const tags = typeof template === 'string' ? (template.match(TAG) ?? []) : [];
  return tags.filter((tag) => tag.split(/[^\w$]+/).includes(name));
}

export const usesVar = (template: unknown, name: string): boolean => tagsNaming(template, name).length > 0;

/** How many times a template prints a var. A loop over it counts as once. */
export function copiesOf(template: unknown, name: string): number {
  const tags = tagsNaming(template, name);
  const printed = tags.filter((tag) => tag.startsWith('{{')).length;
  return printed || Number(tags.some((tag) => /^\{%-?\s*(for|set)\b/.test(tag)));
}

export const withoutTags = (template: string): string => template.replace(TAG, '');

/** A prompt that promptfoo fetches from a service. Its template cannot be read here. */
export const isHosted = ({ raw }: HostPrompt): boolean => /^(langfuse|portkey|helicone):/.test(raw);

/**
 * A prompt as a template. A prompt function becomes one by being called with `{{name}}` for each var that is text.
 * Where the template cannot be known, it is taken to print every var once.
 */
export async function templateOf(prompt: HostPrompt, vars: Vars, provider: unknown): Promise<string> {
  const tagFor = (name: string): string => `{{${name}}}`;
  const everyVar = Object.keys(vars).map(tagFor).join('');
  if (!prompt.function) return isHosted(prompt) ? everyVar : prompt.raw;
  const tagged = Object.entries(vars).map(([name, value]) => {
    if (typeof value === 'string') return [name, tagFor(name)];
    return [name, Array.isArray(value) && typeof value[0] === 'string' ? [tagFor(name)] : value];
  });
  try {
    const filled = await prompt.function({ vars: Object.fromEntries(tagged), provider });
    return typeof filled === 'string' ? filled : JSON.stringify(filled);
  } catch {
    return everyVar;
  }
}

/** The templated parts of an HTTP provider's request, as one text. */
export function requestTemplate({ id, config }: ProviderEntry): string {
  if (!isRecord(config)) return '';
  return JSON.stringify([id, config.url, config.body, config.request, config.queryParams, config.transformRequest]);
}
