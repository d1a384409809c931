import { valueAt } from './records.js';

/** The parts of a promptfoo provider's response that are read. */
export interface Response {
  output?: unknown;
  error?: string | undefined;
  finishReason?: string | undefined;
  isRefusal?: boolean | undefined;
  cached?: boolean | undefined;
  latencyMs?: number | undefined;
  /** In US dollars. */
  cost?: number | undefined;
  tokenUsage?:
    | {
        prompt?: number | undefined;
        completion?: number | undefined;
        total?: number | undefined;
        completionDetails?: { reasoning?: number | undefined } | undefined;
      }
    | undefined;
  /** The session that an application has put the call in. */
  sessionId?: string | undefined;
  metadata?: Record<string, unknown> | undefined;
  /** What was sent, where that is not the prompt as promptfoo filled it in. */
  prompt?: unknown;
  raw?: unknown;
}

/** Token counts. One that the provider left out is 0: a cached reply often has only a total. */
export interface Usage {
  /** Includes tokens read from or written to the provider's prompt cache, where it reports them. */
  prompt: number;
  completion: number;
  /** Google counts this beside `completion`, and the others within it. */
  reasoning: number;
  total: number;
}

const DEEPEST = 20;

/** Where different providers put the finish reason. */
const STOP_REASONS = [
  'finishReason',
  'metadata.stopReason',
  'metadata.incompleteReason',
  'raw.incomplete_details.reason',
  'raw.candidates.0.finishReason',
];
const FILTERED =
  /^(?:content_filter(?:ed)?|refusal|guardrail_intervened|safety|recitation|blocklist|prohibited_content|spii)$/i;

export const count = (value: unknown): number => (typeof value === 'number' && value > 0 ? value : 0);

export function stopReason(response: Response): string | undefined {
  if (typeof response.finishReason === 'string') return response.finishReason;
  // A streamed reply from Google is a list of chunks.
  const whole = Array.isArray(response.raw) ? { ...response, raw: response.raw.at(-1) } : response;
  const reason = STOP_REASONS.map((path) => valueAt(whole, path)).find((value) => typeof value === 'string');
  // promptfoo turns a Gemini reply with no text into an error that quotes it.
  return (
    reason ??
    /"finishReason": ?"(\w+)"|finish reason:? ([A-Z_]{4,})/
      .exec(response.error ?? '')
      ?.slice(1)
      .join('')
  );
}

/** promptfoo's HTTP provider hands on a failed response as if it were a reply. Only its metadata has the status. */
export function failedStatus({ metadata }: Response): number | undefined {
  const status = count(valueAt(metadata, 'http.status'));
  return status >= 400 ? status : undefined;
}

export function isCutOff(reason: string | undefined): boolean {
  return /^(?:(?:model_)?length|max_?(?:output_?|new_?)?tokens|model_context_window_exceeded)$/i.test(reason ?? '');
}

export const isFiltered = (reason: string | undefined): boolean => FILTERED.test(reason ?? '');

export function usageOf({ tokenUsage, metadata, error }: Response): Usage {
  const [read, written] = ['read', 'write'].map((part) => count(valueAt(metadata?.cacheTokens, part)));
  const prompt = count(tokenUsage?.prompt) + (read ?? 0) + (written ?? 0);
  const completion = count(tokenUsage?.completion);
  const quoted = Number(/"totalTokenCount": ?(\d+)/.exec(error ?? '')?.[1] ?? 0);
  return {
    prompt,
    completion,
    reasoning: count(tokenUsage?.completionDetails?.reasoning),
    total: Math.max(count(tokenUsage?.total), prompt + completion, quoted),
  };
}

/** Structured output as `"name": value` lines. A list of content blocks gives its text. */
export function outputText(output: unknown, depth = 0): string {
  if (output === null || output === undefined || depth > DEEPEST) return '';
  if (typeof output !== 'object') return String(output);
  if (Array.isArray(output)) {
    const items = output.map((item) => outputText(item, depth + 1));
    const isNumber = (item: unknown): boolean => typeof item !== 'object' && !Number.isNaN(Number(item));
    return output.length > 0 && output.every(isNumber) ? `[${items.join(', ')}]` : items.join('\n');
  }
  const { type, text } = output as Record<string, unknown>;
  if (typeof type === 'string' && /thinking|reasoning/.test(type)) return '';
  if (typeof type === 'string' && typeof text === 'string') return text;
  const fields = Object.entries(output).map(([name, value]) => `"${name}": ${outputText(value, depth + 1)}`);
  return `{${fields.join('\n')}}`;
}

export const hasText = ({ output }: Response): boolean => /\S/.test(outputText(output));
