/**
 * A family is a group of promptfoo providers that name their settings alike, such as all OpenAI chat models. Settings
 * are given as dotted paths in a provider's `config`.
 */
export interface Family {
  /** Matches a provider's id. The first family that matches counts. */
  ids: RegExp;
  /** The setting for the output cap. Absent where promptfoo has none to pass on. */
  cap?: string;
  /** Settings that win over `cap`. */
  overrides?: readonly string[];
  /** Other names for the cap. promptfoo picks one by the model's name, and its choice varies between versions. */
  aliases?: readonly string[];
  /** What promptfoo sends when no cap is set. */
  defaultCap?: number;
  /** The setting for the context window, where the client chooses it. */
  window?: string;
  /** Further settings that a fair run needs. */
  needs?: Readonly<Record<string, unknown>>;
  /** The largest cap that its SDK takes without `stream: true`. */
  streamsAbove?: number;
  /** We have not seen this family's requests, so `cap` is a guess. */
  unknown?: true;
}

const OPENAI_CAPS = ['max_tokens', 'max_completion_tokens', 'max_output_tokens'];
const PASSED_THROUGH = OPENAI_CAPS.map((name) => `passthrough.${name}`);
/** promptfoo otherwise joins the thinking to the reply, in a way that cannot be undone. */
const HIDE_THINKING = { showThinking: false };
const OPENAI_STYLE = { overrides: PASSED_THROUGH, needs: HIDE_THINKING };

const FAMILIES: readonly Family[] = [
  { ids: /^kaggle:|:KaggleProvider$/, cap: 'max_tokens', defaultCap: 16_000 },
  // A run of an exported task, whose cap is a flag of `kaggle export`.
  { ids: /^kaggle-task:/, cap: '--max-tokens' },
  // The user's own code or service, whose config means nothing to us.
  {
    ids: /^(echo$|baseline:|(https?|wss?)(:|$)|websocket|(file|package|exec|python|golang|ruby|webhook):)|\.[cm]?[jt]s$/,
  },

  { ids: /^(openai|azure|azureopenai|xai|groq):responses:/, cap: 'max_output_tokens', ...OPENAI_STYLE },
  { ids: /^openai:(chat:)?gpt-[34]/, cap: 'max_tokens', defaultCap: 1024, ...OPENAI_STYLE },
  { ids: /^openai:(gpt-5|o\d)[\w.-]*-(pro|codex)/, cap: 'max_output_tokens', aliases: OPENAI_CAPS, ...OPENAI_STYLE },
  {
    ids: /^(openai|openrouter|groq|xai):(.*[:/])?(o\d|gpt-5|gpt-oss|qwen3|grok-4|grok-3-mini)/,
    cap: 'max_completion_tokens',
    aliases: OPENAI_CAPS,
    ...OPENAI_STYLE,
  },
  {
    ids: /^(openai|openrouter|groq|xai|deepseek):/,
    cap: 'max_tokens',
    aliases: OPENAI_CAPS,
    defaultCap: 1024,
    ...OPENAI_STYLE,
  },
  {
    ids: /^azure(openai)?:/,
    cap: 'max_tokens',
    overrides: [...PASSED_THROUGH, 'max_completion_tokens'],
    defaultCap: 1024,
  },
  // These send their whole config as the request, and Cerebras rejects a field that it does not know.
  {
    ids: /^(cerebras|togetherai|nscale|cloudflare-ai):/,
    cap: 'max_tokens',
    overrides: [...PASSED_THROUGH, 'max_completion_tokens'],
    defaultCap: 1024,
  },
  // Anthropic's SDK refuses a large cap unless the reply is streamed, and for Opus 4 and 4.1 it does so sooner.
  {
    ids: /^anthropic:.*claude-(opus-4(-[01])?|4-opus)(-\d{8})?$/,
    cap: 'max_tokens',
    overrides: ['extra_body.max_tokens'],
    needs: HIDE_THINKING,
    streamsAbove: 8192,
  },
  {
    ids: /^anthropic:/,
    streamsAbove: 21_333,
    cap: 'max_tokens',
    overrides: ['extra_body.max_tokens'],
    needs: HIDE_THINKING,
  },
  { ids: /^vertex:(chat:)?claude/, cap: 'max_tokens', defaultCap: 512, needs: HIDE_THINKING },
  { ids: /^(google|vertex|palm):/, cap: 'maxOutputTokens', overrides: ['generationConfig.maxOutputTokens'] },
  { ids: /^bedrock:converse:/, cap: 'max_tokens', overrides: ['maxTokens'], needs: HIDE_THINKING },
  { ids: /^bedrock:.*meta\.llama/, cap: 'max_gen_len', defaultCap: 1024 },
  {
    ids: /^bedrock:.*amazon\.nova/,
    cap: 'interfaceConfig.max_new_tokens',
    overrides: ['interfaceConfig.maxTokens'],
    needs: HIDE_THINKING,
  },
  { ids: /^bedrock:.*amazon\.titan/, cap: 'textGenerationConfig.maxTokenCount', defaultCap: 1024 },
  { ids: /^bedrock:.*anthropic\.claude/, cap: 'max_tokens', defaultCap: 1024, needs: HIDE_THINKING },
  {
    ids: /^ollama:/,
    cap: 'num_predict',
    overrides: ['passthrough.options.num_predict'],
    window: 'num_ctx',
    // Ollama otherwise shortens a prompt that does not fit, and answers as if it had read it all.
    needs: { ...HIDE_THINKING, 'passthrough.truncate': false },
  },
  { ids: /^llama(:|$)/, cap: 'n_predict', defaultCap: 512 },
  { ids: /^mistral:/, cap: 'max_tokens', defaultCap: 1024 },
];

const UNKNOWN: Family = { ids: /^/, cap: 'max_tokens', needs: HIDE_THINKING, unknown: true };

export function familyOf(id: string): Family {
  return FAMILIES.find(({ ids }) => ids.test(id)) ?? UNKNOWN;
}

/** What to tell a user whose replies were cut off. */
export function capAdvice(id: string): string {
  const { cap, window, unknown } = familyOf(id);
  return `Raise ${unknown || !cap ? 'the output cap' : cap}${window ? ` or ${window}` : ''}`;
}

/** What to tell a user whose prompts were too long. */
export function windowAdvice(id: string): string {
  const { window } = familyOf(id);
  return window ? `Raise ${window}, or use lighter loads` : 'Use lighter loads, or a model with a larger window';
}

/** Completion endpoints, which would get a chat's JSON as their text. */
export const takesOnlyText = (id: string): boolean =>
  /^(ollama:(?!chat:)|llama(:|$)|[\w-]+:(completion|text-generation):|openai:(gpt-3\.5-turbo-instruct|davinci|babbage))/.test(
    id,
  );

/** A provider that is known to hand its prompt to a model. Any other may be the user's own code, and do anything with it. */
export function isModelApi(id: string): boolean {
  const { cap, unknown } = familyOf(id);
  return cap !== undefined && !unknown;
}

export const isHttp = (id: string): boolean => /^https?(:|$)/.test(id);

/** Whether a provider takes plain text for a chat of one turn, as promptfoo's own do. Their ids have a colon in them. */
export function makesChatOfText(id: string): boolean {
  const { cap, unknown } = familyOf(id);
  return id === 'echo' || (unknown ? id.includes(':') : cap !== undefined);
}
