import type { ApiProvider, EvaluateTestSuite } from 'promptfoo';
import { InputError } from '../generators/input-error.js';
import type { Row } from '../generators/row.js';
import type { PromptfooResult } from '../report/input/promptfoo-result.js';
import { type HostConfig, isRecord } from '../setup/host-config.js';

/** A user's promptfoo, with the providers, prompt, concurrency and cache of their config. */
export interface Host {
  providers: ApiProvider[];
  evaluate(
    providers: readonly ApiProvider[],
    rows: readonly Row[],
    stored?: { outputPath: string },
  ): Promise<PromptfooResult[]>;
}

const PLAIN_PROMPT = { label: 'attention', raw: '{{prompt}}' };

/** A prompt that leaves out the row would be paid for and score 0, so a config's own are used only when they fit. */
function promptOf({ prompts }: HostConfig, label: string | undefined): unknown {
  const labelled = (wanted: string): unknown => prompts.find((prompt) => isRecord(prompt) && prompt.label === wanted);
  if (label !== undefined) {
    const labels = prompts.flatMap((prompt) => (isRecord(prompt) && prompt.label) || []);
    if (!labelled(label))
      throw new InputError(
        `The config has no prompt labelled "${label}". Its labels are: ${labels.join(', ') || 'none'}.`,
      );
    return labelled(label);
  }
  const fitting = prompts.filter((prompt) => /\{\{-?\s*prompt\b/.test(JSON.stringify(prompt) ?? ''));
  if (!labelled('attention') && fitting.length > 1)
    throw new InputError('The config has several prompts. Choose one with --prompt LABEL.');
  return labelled('attention') ?? fitting[0] ?? PLAIN_PROMPT;
}

/** Tests select providers by label, so each needs its own. */
function labelApart(providers: readonly ApiProvider[]): void {
  const names = providers.map((provider) => provider.label || provider.id());
  for (const [at, provider] of providers.entries()) {
    const namesakes = [...names.keys()].filter((other) => names[other] === names[at]);
    provider.label = namesakes.length > 1 ? `${names[at]} #${namesakes.indexOf(at) + 1}` : names[at];
  }
}

export async function openHost(
  config: HostConfig,
  options: { prompt?: string | undefined; cache: boolean },
): Promise<Host> {
  if (config.providers.length === 0) throw new InputError('The config has no providers. Add the models to search.');
  const prompt = promptOf(config, options.prompt);
  // promptfoo's library resolves a config's paths, its .env and our assertions from the working folder.
  process.chdir(config.folder);
  process.env.LOG_LEVEL ??= 'error';
  const promptfoo = await import('promptfoo').catch((error: Error) => {
    throw new InputError(`Cannot load promptfoo: ${error.message.split('\n')[0]}. Run "npm install promptfoo".`);
  });
  const { env, folder: basePath } = config;
  const providers = await promptfoo
    .loadApiProviders(config.providers as never, { basePath, env })
    .catch((error: Error) => {
      throw new InputError(`promptfoo could not load the config's providers: ${error.message.trim()}`);
    });
  labelApart(providers);
  // A provider's filter on the config's own prompts would shut ours out.
  for (const provider of providers) Object.assign(provider, { prompts: undefined });
  const { maxConcurrency, delay, timeoutMs } = config.evaluateOptions;
  const cache = options.cache && config.evaluateOptions.cache !== false;

  const evaluate: Host['evaluate'] = async (chosen, rows, stored) => {
    const suite = {
      description: 'Attention span search',
      prompts: [prompt],
      providers: chosen,
      tests: structuredClone(rows),
      env,
      sharing: false,
      writeLatestResults: stored !== undefined,
      ...stored,
    };
    const record = await promptfoo.evaluate(suite as unknown as EvaluateTestSuite, {
      maxConcurrency,
      delay,
      timeoutMs,
      cache,
      showProgressBar: false,
    });
    return (await record.toEvaluateSummary()).results as PromptfooResult[];
  };
  return { providers, evaluate };
}
