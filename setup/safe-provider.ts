import { isRecord } from './host-config.js';

export interface ProviderEntry {
  id: string;
  label?: string;
  config?: Record<string, unknown>;
}

/** Room to work through the longest standard row, and within what common hosted models allow. */
export const OUTPUT_CAP = 16_000;

/** Providers name the output cap differently, and ignore the other names. */
const CAP_NAMES: readonly [RegExp, string][] = [
  [/^(openai|azure|xai|groq):responses:/, 'max_output_tokens'],
  [/^openai:(chat:)?(o\d|gpt-([5-9]|\d\d))/, 'max_completion_tokens'],
  [/^(google|vertex):(?!claude)/, 'maxOutputTokens'],
  [/^ollama:/, 'num_predict'],
];

/** Any of promptfoo's three ways to list a provider, as `{ id, … }`. */
function entryOf(provider: unknown): (ProviderEntry & { prompts?: unknown }) | undefined {
  if (typeof provider === 'string') return provider.trim() ? { id: provider.trim() } : undefined;
  if (!isRecord(provider)) return undefined;
  if (typeof provider.id === 'string') return { ...provider, id: provider.id };
  const [only, ...more] = Object.entries(provider);
  return only && more.length === 0 && isRecord(only[1]) ? { ...only[1], id: only[0] } : undefined;
}

/** A provider with room to finish its working, and with its thinking kept out of the reply. */
export function safeProvider(provider: unknown): ProviderEntry | undefined {
  const entry = entryOf(provider);
  if (!entry) return undefined;
  // Its filter on the project's own prompts would shut ours out.
  const { prompts: _prompts, ...kept } = entry;
  if (/^echo$|:Baseline$/.test(entry.id) || typeof entry.config === 'string') return kept;
  const capName = CAP_NAMES.find(([pattern]) => pattern.test(entry.id))?.[1] ?? 'max_tokens';
  const cap = Math.max(OUTPUT_CAP, Number(entry.config?.[capName]) || 0);
  // Ollama's default window is small, and it cuts a longer prompt without a word.
  const window = capName === 'num_predict' ? { num_ctx: Math.max(32_768, Number(entry.config?.num_ctx) || 0) } : {};
  return { ...kept, config: { ...entry.config, [capName]: cap, ...window, showThinking: false } };
}
