// Adapts a provider from the user's config for benchmarking, so that a low score is not caused by its settings.
import { type Family, familyOf } from './families.js';
import { type ProviderEntry, setupOf, shownNameOf } from './provider-setup.js';
import { isRecord, valueAt, withValue } from './records.js';

/** An output cap with room to work through the longest standard row, and within what common hosted models allow. */
export const OUTPUT_CAP = 16_000;
/** A context window that fits the longest standard row plus `OUTPUT_CAP`. */
const WINDOW = 32_768;

/** Settings of an application that would end, reshape or replace a reply, or hand the model a calculator. */
const UNFAIR = [
  ...['tools', 'tool_choice', 'toolChoice', 'toolConfig', 'tool_config', 'parallel_tool_calls', 'mcp'],
  ...['functions', 'function_call', 'functionToolCallbacks'],
  ...['response_format', 'output_format', 'format', 'responseSchema', 'response_schema'],
  ...['responseMimeType', 'response_mime_type', 'stop', 'stop_sequences', 'stopSequences'],
];
/** The places in a provider's config where those settings can be nested. */
const SETTING_PREFIXES = [
  '',
  'passthrough.',
  'passthrough.options.',
  'extra_body.',
  'generationConfig.',
  'interfaceConfig.',
  'textGenerationConfig.',
];

export interface FairProvider {
  provider: ProviderEntry;
  /** What the user should know of it. */
  notes: string[];
}

function withRaisedLimits(given: Record<string, unknown>, family: Family & { cap: string }): Record<string, unknown> {
  const { cap, overrides = [], aliases = [], window, needs = {}, streamsAbove = Infinity } = family;
  const isSet = (path: string): boolean => valueAt(given, path) !== undefined;
  const raised = (paths: readonly string[], least: number): [string, number][] => {
    const value = Math.max(least, ...paths.map((path) => Number(valueAt(given, path)) || 0));
    return paths.map((path) => [path, value]);
  };
  // If `passthrough.options` is set, promptfoo 0.121 sends it to Ollama in place of all the other options.
  const inOptions = (path: string): string[] =>
    window && isSet('passthrough.options') ? [`passthrough.options.${path}`] : [];
  const caps = raised([cap, ...aliases, ...overrides.filter(isSet), ...inOptions(cap)], OUTPUT_CAP);
  const settings = [
    ...caps,
    ...(window ? raised([window, ...inOptions(window)], WINDOW) : []),
    ...Object.entries({ ...needs, ...(caps.some(([, tokens]) => tokens > streamsAbove) && { stream: true }) }),
  ];
  return settings.reduce((config, [path, value]) => withValue(config, path, value), given);
}

/**
 * A copy of a provider with its output cap and context window raised, and its transform and `UNFAIR` settings removed.
 */
export function fairProvider(entry: ProviderEntry): FairProvider {
  // The provider's `prompts` filter names the project's prompts, so it would exclude ours.
  const { prompts: _prompts, transform, ...provider } = entry;
  const name = shownNameOf(entry);
  const family = familyOf(entry.id);
  const leftOut = transform === undefined ? [] : ['transform'];
  const notes: string[] = [];
  const { cap, unknown } = family;

  if (cap && typeof entry.config !== 'string') {
    const given = isRecord(entry.config) ? entry.config : {};
    const unfair = SETTING_PREFIXES.flatMap((nest) => UNFAIR.map((setting) => nest + setting)).filter(
      (path) => valueAt(given, path) !== undefined,
    );
    leftOut.push(...unfair);
    provider.config = withRaisedLimits(
      unfair.reduce((config, path) => withValue(config, path, undefined), given),
      { ...family, cap },
    );
    notes.push(
      unknown
        ? `${name}: init cannot set an output cap for certain on this kind of provider. It wrote ${cap}: check that name.`
        : `${name} may write up to ${setupOf(provider).cap} tokens a row.`,
    );
  } else if (!/^echo$|:Baseline$/.test(entry.id)) {
    notes.push(`${name}: init cannot set an output cap here. See that it can write ${OUTPUT_CAP} tokens a row.`);
  }
  if (setupOf(provider).dropsPrompt)
    notes.push(`${name}: its request never uses {{prompt}}. Add that before you run it.`);
  if (leftOut.length > 0) notes.push(`${name}: left out ${leftOut.join(', ')}, which would change its replies.`);
  return { provider, notes };
}
