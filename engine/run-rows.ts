import type { ApiProvider, EvaluateTestSuite } from 'promptfoo';
import { InputError } from '../core/input-error.js';
import type { Row } from '../core/row.js';
import type { HostConfig } from '../promptfoo/config.js';
import { importPromptfoo } from '../promptfoo/install.js';
import { ROW_NOT_IN_REQUEST } from '../promptfoo/outcome.js';
import { chooseWrapper, type Render, type Wrapper } from '../promptfoo/prompts.js';
import { entryOf, type ProviderEntry, setupOf, shownNameOf } from '../promptfoo/provider-setup.js';

/** A user's promptfoo, with the providers, prompt, concurrency and cache of their config. */
export interface Host {
  providers: ApiProvider[];
  wrapper: Wrapper;
  /** Gives promptfoo's results. With `stored`, the run is also kept as an eval and written to a file. */
  evaluate(
    providers: readonly ApiProvider[],
    rows: readonly Row[],
    stored?: { outputPath: string },
  ): Promise<unknown[]>;
}

type Promptfoo = typeof import('promptfoo');

const firstLine = (error: Error): string => error.message.trim().split('\n')[0] ?? '';

/** Tests select providers by label, so each needs its own. */
function labelApart(providers: readonly ApiProvider[]): void {
  const names = providers.map((provider) => shownNameOf({ label: provider.label, id: provider.id() }));
  for (const [at, provider] of providers.entries()) {
    const namesakes = [...names.keys()].filter((other) => names[other] === names[at]);
    provider.label = namesakes.length > 1 ? `${names[at]} #${namesakes.indexOf(at) + 1}` : names[at];
  }
}

async function loadProviders(promptfoo: Promptfoo, config: HostConfig): Promise<ApiProvider[]> {
  const providers = await promptfoo
    .loadApiProviders(config.providers as never, { basePath: config.folder, env: config.env })
    .catch((error: Error) => {
      throw new InputError(`promptfoo could not load the config's providers: ${error.message.trim()}`);
    });
  labelApart(providers);
  for (const provider of providers) {
    if (setupOf(entryOf(provider) as ProviderEntry).dropsPrompt)
      throw new InputError(`${provider.label}: ${ROW_NOT_IN_REQUEST}`);
    // A provider's filter on the config's own prompts would shut ours out.
    Object.assign(provider, { prompts: undefined });
  }
  return providers;
}

function renderer(promptfoo: Promptfoo): Render {
  return async (wrapper, row) => {
    const texts: string[] = [];
    const callApi = async (text: string): Promise<{ output: string }> => ({ output: String(texts.push(text)) });
    const defaultTest = { ...wrapper.defaultTest, options: undefined };
    const suite = {
      ...wrapper,
      defaultTest,
      providers: [{ id: () => 'probe', callApi }],
      tests: [{ vars: { prompt: row } }],
    };
    await promptfoo
      .evaluate(suite as unknown as EvaluateTestSuite, { showProgressBar: false })
      .catch((error: Error) => {
        throw new InputError(`promptfoo could not load the config's prompts: ${firstLine(error)}`);
      });
    return texts;
  };
}

/** Takes a config that this process has entered. */
export async function openHost(
  config: HostConfig,
  options: { prompt?: string | undefined; cache: boolean },
  tell: (note: string) => void,
): Promise<Host> {
  if (config.providers.length === 0) throw new InputError('The config has no providers. Add the models to search.');
  process.env.LOG_LEVEL ??= 'error';
  process.env.PROMPTFOO_LOG_TO_STDERR ??= 'true';
  const promptfoo = await importPromptfoo();
  const wrapper = await chooseWrapper(config, options.prompt, renderer(promptfoo), tell);
  const providers = await loadProviders(promptfoo, config);
  const { maxConcurrency, delay, timeoutMs, cache } = { ...config.evaluateOptions, ...config.commandLineOptions };

  const evaluate: Host['evaluate'] = async (chosen, rows, stored) => {
    const suite = {
      description: 'Attention span search',
      ...wrapper,
      providers: chosen,
      tests: structuredClone(rows),
      env: config.env,
      sharing: false,
      writeLatestResults: stored !== undefined,
      ...stored,
    };
    const record = await promptfoo.evaluate(suite as unknown as EvaluateTestSuite, {
      maxConcurrency,
      delay,
      timeoutMs,
      cache: options.cache && cache !== false,
      showProgressBar: false,
    });
    return (await record.toEvaluateSummary()).results;
  };
  return { providers, wrapper, evaluate };
}
