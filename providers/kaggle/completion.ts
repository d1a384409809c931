import * as z from 'zod';
import { splitThinking } from '../../assertions/reading/thinking.js';
import { jsonOf, type Received } from '../../core/io/request.js';
import { MODEL_NAMES, RENEW } from './credentials.js';

/** A promptfoo provider's response. */
export interface KaggleResponse {
  output?: string;
  error?: string;
  finishReason?: string;
  isRefusal?: boolean;
  cached?: boolean;
  /** In US dollars. */
  cost?: number;
  tokenUsage?: { prompt?: number; completion?: number; total: number; cached?: number };
  metadata?: { reasoning: string };
}

const text = z.string().nullish();
const amount = z.coerce.number().nullish();

const completionSchema = z.object({
  choices: z
    .array(
      z.object({
        finish_reason: text,
        message: z.object({ content: text, reasoning_content: text, refusal: text }).nullish(),
      }),
    )
    .nullish(),
  usage: z
    .object({
      prompt_tokens: amount,
      completion_tokens: amount,
      cost: z
        .object({ input_tokens_cost_nanodollars: amount, output_tokens_cost_nanodollars: amount })
        .nullish()
        .catch(undefined),
    })
    .nullish(),
});

/** The completion in an HTTP 200 response. Undefined if it is empty, unless it was truncated or filtered. */
export function completionOf(received: Received): KaggleResponse | undefined {
  const { choices, usage } = completionSchema.safeParse(jsonOf(received)).data ?? {};
  const { message, finish_reason: reason } = choices?.[0] ?? {};
  const { visible, thinking, unclosed } = splitThinking(message?.content || message?.refusal || '');
  const finishReason = unclosed ? 'length' : (reason ?? undefined);
  const output = visible.trim();
  if (output === '' && finishReason !== 'length' && finishReason !== 'content_filter') return undefined;

  const prompt = usage?.prompt_tokens ?? 0;
  const completion = usage?.completion_tokens ?? 0;
  const costs = Object.values(usage?.cost ?? {}).filter((cost) => typeof cost === 'number');
  const reasoning = [message?.reasoning_content, thinking].filter(Boolean).join('\n');
  return {
    output,
    finishReason,
    isRefusal: Boolean(message?.refusal) || finishReason === 'content_filter',
    tokenUsage: { prompt, completion, total: prompt + completion },
    cost: costs.length > 0 ? costs.reduce((a, b) => a + b) / 1e9 : undefined,
    metadata: reasoning ? { reasoning } : undefined,
  };
}

const ADVICE: Record<number, string> = {
  200: 'The reply was empty each time. Run the eval again later.',
  400: "Check the provider's model and options.",
  401: `The token has expired or is wrong. ${RENEW}`,
  403: 'Too little quota is left, or the model is not open to you. The proxy reserves quota for the whole output cap: lower max_tokens, or wait for the quota to refill ("kaggle b quota").',
  404: `Check the model. ${MODEL_NAMES}`,
};

/** What went wrong, in the proxy's words, and what to do about it. */
export function failureOf(received: Received): string {
  const body = jsonOf(received) as { message?: unknown; error?: { message?: unknown } } | null | undefined;
  const said = body?.error?.message ?? body?.message ?? (received.status === 200 ? '' : received.body.toString());
  const advice = ADVICE[received.status] ?? 'Run the eval again later.';
  return `Kaggle's model proxy answered ${received.status}${said ? ` (${String(said).slice(0, 200)})` : ''}. ${advice}`;
}
