import { digest } from '../core/identity.js';
import { familyOf, isHttp, takesOnlyText } from './families.js';
import { isRecord, valueAt } from './records.js';
import { safeProviderName } from './secrets.js';

/** A provider as a config lists it. */
export interface ProviderEntry {
  id: string;
  label?: string | undefined;
  config?: unknown;
  [more: string]: unknown;
}

/** A provider that promptfoo has loaded. */
export interface LoadedProvider {
  id(): string;
  label?: string | undefined;
  config?: unknown;
}

/** What a provider's config says about its calls. Grades carry it, because stored results hold no config. */
export interface Setup {
  /** The output cap, in tokens. */
  cap?: number | undefined;
  /** The context window, in tokens, where the config sets it. */
  window?: number | undefined;
  /** An HTTP provider whose request never uses `{{prompt}}`. */
  dropsPrompt?: boolean | undefined;
  /** The provider is a completion endpoint, so it cannot take a chat's turns. */
  onlyText?: boolean | undefined;
  /** promptfoo's cache was on, and this provider does not mark the replies that come from it. */
  mayBeCached?: boolean | undefined;
  /** Tells apart two providers of one name. */
  digest?: string | undefined;
}

/** Any of promptfoo's ways to list a provider, as `{ id, … }`. */
export function entryOf(provider: unknown): ProviderEntry | undefined {
  if (typeof provider === 'string') return provider.trim() ? { id: provider.trim() } : undefined;
  if (!isRecord(provider)) return undefined;
  if (typeof provider.id === 'string') return { ...provider, id: provider.id };
  if (typeof provider.id === 'function')
    return { id: provider.id(), label: provider.label as string | undefined, config: provider.config };
  const [only, ...more] = Object.entries(provider);
  return only && more.length === 0 && isRecord(only[1]) ? { ...only[1], id: only[0] } : undefined;
}

/** The name that results give a provider. */
export const nameOf = ({ id, label }: Partial<ProviderEntry>): string => label || id || 'unnamed';

/** That name, for a provider in any of promptfoo's forms. */
export const providerName = (provider: unknown): string => nameOf(entryOf(provider) ?? {});

/** That name as it may be printed. */
export const shownNameOf = (entry: Partial<ProviderEntry>): string => safeProviderName(nameOf(entry));

/** A provider's settings, less what changes from run to run without changing its replies. */
export function fingerprint({ id, label, config }: ProviderEntry): string {
  const seen = new WeakSet<object>();
  const stable = (key: string, value: unknown): unknown => {
    if (/^(basePath|env|apiKey)$/.test(key)) return undefined;
    if (typeof value === 'bigint') return String(value);
    if (typeof value !== 'object' || value === null) return value;
    return seen.has(value) ? undefined : seen.add(value) && value;
  };
  return JSON.stringify([id, label, config], stable);
}

/**
 * Whether an HTTP provider's request never uses `{{prompt}}`. Only a request written out in the config is judged,
 * because code or a file could add the prompt where we cannot see it.
 */
function dropsPrompt({ id, config }: ProviderEntry): boolean {
  if (!isHttp(id) || !isRecord(config) || config.transformRequest || config.multipart) return false;
  const request = JSON.stringify([id, config.url, config.body, config.request, config.queryParams, config.headers]);
  return !/file:\/\/|\{[{%][^}]*\bprompt\b/.test(request);
}

export function setupOf(entry: ProviderEntry): Setup {
  const { cap = 'max_tokens', overrides = [], defaultCap, window } = familyOf(entry.id);
  const firstOf = (paths: readonly string[]): number | undefined =>
    paths.map((path) => Number(valueAt(entry.config, path) ?? Number.NaN)).find((value) => !Number.isNaN(value));
  // Ollama and llama.cpp take -1 for no cap.
  const positive = (value: number | undefined): number | undefined => (value && value > 0 ? value : undefined);
  return {
    cap: positive(firstOf([...overrides, cap]) ?? defaultCap),
    window: window ? positive(firstOf([`passthrough.options.${window}`, window])) : undefined,
    dropsPrompt: dropsPrompt(entry) || undefined,
    onlyText: takesOnlyText(entry.id) || undefined,
    digest: digest(fingerprint(entry)),
  };
}
