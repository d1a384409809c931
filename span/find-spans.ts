import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import type { ApiProvider } from 'promptfoo';
import { outputText } from '../assertions/reading/reply.js';
import { LADDER_BLOCKS } from '../generators/distraction/tasks.js';
import { InputError } from '../generators/input-error.js';
import type { AttentionOptions } from '../generators/options.js';
import type { Row } from '../generators/row.js';
import { buildRows } from '../generators/rows.js';
import { type Settings, settingsOf } from '../generators/settings.js';
import type { Axis } from '../generators/task.js';
import { roughTokens } from '../generators/tokens.js';
import { plural, saySearch, shownLabel } from '../report/formats/figures.js';
import { fromPromptfoo, type PromptfooResult } from '../report/input/promptfoo-result.js';
import { overflowed } from '../report/search-outcome.js';
import { sum } from '../report/stats/groups.js';
import { readHostConfig } from '../setup/host-config.js';
import { type Host, openHost } from './host.js';
import { keepJournal } from './journal.js';
import { DEFAULT_BUDGET, type Ending, type Runner, search, type Trial } from './search.js';

export interface SpanRequest {
  config: string;
  axes: readonly Axis[];
  /** For the whole command. */
  budget?: number | undefined;
  precision: number;
  prompt?: string | undefined;
  cache: boolean;
  out: string;
  rows: AttentionOptions;
}

export interface SpanOutput {
  progress(line: string): void;
  result(line: string): void;
}

const ENDINGS: Record<Ending, string> = {
  precision: 'reached the precision',
  range: 'reached the end of the range',
  budget: 'stopped at the budget: raise --budget to go on',
  errors: 'stopped on errors',
};

export function searchRow(axis: Axis, { load, sample }: Trial, settings: Settings): Row {
  const task = { name: `${axis}_span`, axis, standard: false };
  return buildRows(
    [{ task, load, sample, ...(axis === 'distraction' ? { blocks: LADDER_BLOCKS } : {}) }],
    settings,
  )[0] as Row;
}

/** As the provider counted them, or roughly if it did not. A cached reply counts too, so a search resumes on the same path. */
function tokensOf({ response, testCase }: PromptfooResult): number {
  if (!response || response.error) return 0;
  const { prompt = 0, completion = 0, total = 0 } = response.tokenUsage ?? {};
  return Math.max(total, prompt + completion) || roughTokens(`${testCase?.vars?.prompt}${outputText(response.output)}`);
}

function runnerFor(host: Host, provider: ApiProvider, rowOf: (trial: Trial) => Row): Runner {
  return {
    size: (trial) => roughTokens(rowOf(trial).vars.prompt),
    run: async (trials) => {
      const raw = await host.evaluate([provider], trials.map(rowOf));
      return {
        results: raw.flatMap((result) => fromPromptfoo(result, 'The search') ?? []),
        tokens: sum(raw, tokensOf),
      };
    },
  };
}

/** Tests select providers by label, so each needs its own. */
function labelApart(providers: readonly ApiProvider[]): void {
  const names = providers.map((provider) => provider.label || provider.id());
  for (const [at, provider] of providers.entries()) {
    const namesakes = [...names.keys()].filter((other) => names[other] === names[at]);
    provider.label = namesakes.length > 1 ? `${names[at]} #${namesakes.indexOf(at) + 1}` : names[at];
  }
}

/** Searches every provider on every axis, and stores all the rows as one eval. False if a search met only errors. */
export async function findSpans(wanted: SpanRequest, output: SpanOutput): Promise<boolean> {
  if (!/\.jsonl?$/i.test(wanted.out)) throw new InputError(`--out must end in .json or .jsonl, not "${wanted.out}".`);
  const outputPath = resolve(wanted.out);
  const journal = outputPath.replace(/\.jsonl?$/i, '.journal');
  const settings = settingsOf(wanted.rows);
  const host = await openHost(await readHostConfig(wanted.config), wanted);
  labelApart(host.providers);
  if (!wanted.cache) rmSync(journal, { force: true });
  keepJournal(journal, host.providers);

  let searchesLeft = host.providers.length * wanted.axes.length;
  const budget = wanted.budget ?? DEFAULT_BUDGET * searchesLeft;
  output.progress(`Budget: ${plural(budget, 'token')}. If interrupted, the same command goes on from ${journal}.`);
  const asked: (Row & { providers: string[] })[] = [];
  const lines: string[] = [];
  let [spent, sound] = [0, true];

  for (const provider of host.providers) {
    const label = provider.label as string;
    const name = shownLabel({ label, simulated: provider.id().startsWith('baseline:') });
    lines.push(name);
    for (const axis of wanted.axes) {
      const rows = new Map<string, Row>();
      const rowOf = (trial: Trial): Row => {
        const key = `${trial.load} ${trial.sample}`;
        if (!rows.has(key)) rows.set(key, searchRow(axis, trial, settings));
        return rows.get(key) as Row;
      };
      const share = wanted.budget === undefined ? DEFAULT_BUDGET : (budget - spent) / searchesLeft--;
      const { trials, results, tokens, outcome, ending } = await search(
        { axis, precision: wanted.precision, budget: share },
        {
          ...runnerFor(host, provider, rowOf),
          progress: (state) =>
            output.progress(
              `${name}, ${saySearch(axis, state.outcome)} [${plural(state.trials.length, 'row')}, ${plural(spent + state.tokens, 'token')} spent]`,
            ),
        },
      );
      spent += tokens;
      sound &&= ending !== 'errors' && trials.length > 0;
      const replayable = new Set(
        results.filter((result) => result.grade || result.cutOff || overflowed(result)).map(({ row }) => row.id),
      );
      asked.push(
        ...trials.map(rowOf).flatMap((row) => (replayable.has(row.metadata.id) ? { ...row, providers: [label] } : [])),
      );
      const failed = trials.length - replayable.size;
      const errors =
        failed > 0
          ? `; ${plural(failed, 'error')}, the last: ${results.findLast(({ row }) => !replayable.has(row.id))?.error}`
          : '';
      lines.push(
        `  ${saySearch(axis, outcome)}`,
        `    ${plural(trials.length, 'row')}, ${plural(tokens, 'token')}; ${ENDINGS[ending]}${errors}`,
      );
    }
  }

  // Every reply is in the journal by now, so this makes no calls.
  if (asked.length > 0) await host.evaluate(host.providers, asked, { outputPath });
  const saved =
    asked.length > 0
      ? ` The rows are in ${wanted.out}, for "promptfoo-attention report", and in "promptfoo view".`
      : '';
  output.progress(`${plural(spent, 'token')} in all.${saved}`);
  for (const line of lines) output.result(line);
  return sound;
}
