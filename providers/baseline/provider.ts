import { closest } from 'fastest-levenshtein';
import * as z from 'zod';
import { BASELINE_KINDS, type Player, play } from './play.js';

const configSchema = z.strictObject({
  kind: z.enum(BASELINE_KINDS).default('solver'),
  rate: z
    .union([z.number(), z.string().trim().min(1).transform(Number)])
    .pipe(z.number().min(0).max(1))
    .optional(),
  seed: z.union([z.number(), z.string()]).optional(),
});

export type BaselineConfig = z.input<typeof configSchema>;

export interface BaselineResponse {
  output?: string;
  error?: string;
  /** Reports read this, and label the score as a simulation's. */
  metadata: { simulated: true };
}

function advice(issue: z.core.$ZodIssue, config: Record<string, unknown>): string {
  if (issue.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    return `unknown option "${key}". Did you mean "${closest(key, Object.keys(configSchema.shape))}"?`;
  }
  if (issue.path[0] === 'kind') {
    const kind = String(config.kind);
    return `kind cannot be "${kind}". Did you mean "${closest(kind, BASELINE_KINDS)}"? The kinds are ${BASELINE_KINDS.join(', ')}.`;
  }
  return issue.path[0] === 'rate'
    ? `rate must be from 0 to 1, not ${JSON.stringify(config.rate)}.`
    : 'seed must be a number or text.';
}

function playerOf(given: object = {}): Player {
  // promptfoo adds these to a provider's config.
  const { basePath: _basePath, env: _env, ...config } = given as Record<string, unknown>;
  const result = configSchema.safeParse(config);
  if (result.success) return result.data;
  const message = `Baseline: ${advice(result.error.issues[0] as z.core.$ZodIssue, config)}`;
  throw Object.assign(new Error(message), { stack: message });
}

/** An offline promptfoo provider that simulates a flawless or a flawed player. It is not a model. */
export class Baseline {
  readonly config: Player;

  constructor(options: { config?: BaselineConfig } = {}) {
    this.config = playerOf(options.config);
  }

  id(): string {
    const { kind, rate, seed } = this.config;
    return ['baseline', kind, rate, seed === undefined ? seed : `seed-${seed}`]
      .filter((part) => part !== undefined)
      .join(':');
  }

  async callApi(prompt: string): Promise<BaselineResponse> {
    const output = play(prompt, this.config);
    const metadata = { simulated: true } as const;
    return output === undefined
      ? { error: 'A baseline can only answer attention rows, and this prompt is not one.', metadata }
      : { output, metadata };
  }
}
