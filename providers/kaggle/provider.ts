import { createHash } from 'node:crypto';
import * as z from 'zod';
import { checkOptions } from '../../core/check-options.js';
import { InputError } from '../../core/input-error.js';
import type { Environment } from '../../core/io/proxy.js';
import { request } from '../../core/io/request.js';
import { completionOf, failureOf, type KaggleResponse } from './completion.js';
import { credentials, MODEL_NAMES } from './credentials.js';

const configSchema = z
  .strictObject({
    model: z.string().min(1).describe('a model, as vendor/model[@version]'),
    max_tokens: z.int().min(1).describe('the output cap, a whole number from 1'),
    reasoning_effort: z.string().min(1).describe('a level such as low, medium or high'),
    showThinking: z.literal(false).describe("false: thinking is always kept apart, in the response's metadata"),
    maxRetries: z.int().min(0).max(10).describe('a whole number from 0 to 10'),
    timeoutSeconds: z.number().positive().describe('the seconds for one try'),
  })
  .partial();

export type KaggleConfig = z.input<typeof configSchema>;

interface Cache {
  get(key: string): Promise<unknown>;
  set(key: string, value: string): Promise<unknown>;
}

/** The parts of promptfoo's call context that the provider reads. */
interface CallContext {
  getCache?(): Cache;
  bustCache?: boolean;
  repeatIndex?: number;
}

const DEFAULT_MAX_TOKENS = 16_000;

/** promptfoo passes a chat prompt as JSON. */
function messagesOf(prompt: string): unknown[] {
  try {
    return z
      .array(z.looseObject({ role: z.string() }))
      .min(1)
      .parse(JSON.parse(prompt));
  } catch {
    return [{ role: 'user', content: prompt }];
  }
}

/**
 * A promptfoo provider for Kaggle's model proxy. It does not wrap promptfoo's OpenAI provider:
 * importing that loads a second copy of promptfoo, whose cache ignores --no-cache and --repeat.
 */
export class KaggleProvider {
  readonly config: KaggleConfig & { model: string };
  readonly #environment: Environment;

  constructor(options: { config?: KaggleConfig; env?: Environment } = {}) {
    const { basePath: _basePath, env: _env, ...given } = (options.config ?? {}) as Record<string, unknown>;
    this.#environment = { ...process.env, ...options.env };
    const { model = this.#environment.LLM_DEFAULT, ...config } = checkOptions('KaggleProvider', configSchema, given);
    if (!model)
      throw new InputError(
        `KaggleProvider needs a model in its config, or the LLM_DEFAULT that "kaggle b init" writes. ${MODEL_NAMES}`,
      );
    this.config = { ...config, model };
  }

  id(): string {
    return `kaggle:${this.config.model}`;
  }

  async callApi(
    prompt: string,
    context: CallContext = {},
    options: { abortSignal?: AbortSignal } = {},
  ): Promise<KaggleResponse> {
    const { model, max_tokens = DEFAULT_MAX_TOKENS, reasoning_effort } = this.config;
    const body = JSON.stringify({
      model,
      messages: messagesOf(prompt),
      max_completion_tokens: max_tokens,
      reasoning_effort,
    });
    // The token is not part of the cache key, so cached replies stay valid when the token is renewed.
    const key = `kaggle:${context.repeatIndex ?? 0}:${createHash('sha256').update(body).digest('hex')}`;
    const cache = context.bustCache ? undefined : context.getCache?.();
    const stored = await cache?.get(key);
    if (typeof stored === 'string') {
      const response = JSON.parse(stored) as KaggleResponse;
      const total = response.tokenUsage?.total ?? 0;
      return { ...response, cached: true, tokenUsage: { total, cached: total } };
    }
    const response = await this.#send(body, options.abortSignal);
    if (!response.error) await cache?.set(key, JSON.stringify(response));
    return response;
  }

  async #send(body: string, signal: AbortSignal | undefined): Promise<KaggleResponse> {
    const { maxRetries = 4, timeoutSeconds = 300 } = this.config;
    try {
      const { endpoint, token } = credentials(this.#environment);
      const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
      const limits = { seconds: timeoutSeconds, megabytes: 50, retries: maxRetries, environment: this.#environment };
      const init = { method: 'POST', headers, body, signal };
      const received = await request(endpoint, init, limits, (each) => each.status === 200 && !completionOf(each));
      const completion = received.status === 200 ? completionOf(received) : undefined;
      return completion ?? { error: failureOf(received).replaceAll(token, '[token]') };
    } catch (error) {
      if (error instanceof InputError) return { error: error.message };
      throw error;
    }
  }
}
