import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../generators/input-error.js';
import type { AttentionOptions } from '../generators/options.js';
import type { Row } from '../generators/row.js';
import { settingsOf } from '../generators/settings.js';
import type { Axis } from '../generators/task.js';
import { plural, saySearch, shownLabel } from '../report/formats/figures.js';
import { isInformative } from '../report/search-outcome.js';
import { readHostConfig } from '../setup/host-config.js';
import { openHost } from './host.js';
import { keepJournal } from './journal.js';
import { providerRunner } from './provider-runner.js';
import { DEFAULT_BUDGET, type Ending, type SearchState, search } from './search.js';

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

function sayEnding({ trials, results, tokens }: SearchState, ending: Ending): string {
  const failed = results.filter((result) => !isInformative(result));
  const errors = failed.length > 0 ? `; ${plural(failed.length, 'error')}, the last: ${failed.at(-1)?.error}` : '';
  return `${plural(trials.length, 'row')}, ${plural(tokens, 'token')}; ${ENDINGS[ending]}${errors}`;
}

/** Searches every provider on every axis, and stores all the rows as one eval. False if a search met only errors. */
export async function findSpans(wanted: SpanRequest, output: SpanOutput): Promise<boolean> {
  if (!/\.jsonl?$/i.test(wanted.out)) throw new InputError(`--out must end in .json or .jsonl, not "${wanted.out}".`);
  const outputPath = resolve(wanted.out);
  const journal = outputPath.replace(/\.jsonl?$/i, '.journal');
  const settings = settingsOf(wanted.rows);
  const host = await openHost(await readHostConfig(wanted.config), wanted);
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
      const runner = providerRunner(host, provider, axis, settings);
      const share = wanted.budget === undefined ? DEFAULT_BUDGET : (budget - spent) / searchesLeft--;
      const progress = ({ outcome, trials, tokens }: SearchState): void => {
        const cost = `${plural(trials.length, 'row')}, ${plural(spent + tokens, 'token')} spent`;
        output.progress(`${name}, ${saySearch(axis, outcome)} [${cost}]`);
      };
      const found = await search({ axis, precision: wanted.precision, budget: share }, { ...runner, progress });
      spent += found.tokens;
      sound &&= found.ending !== 'errors' && found.trials.length > 0;
      asked.push(
        ...found.results.filter(isInformative).map(({ row }) => ({ ...runner.rowOf(row), providers: [label] })),
      );
      lines.push(`  ${saySearch(axis, found.outcome)}`, `    ${sayEnding(found, found.ending)}`);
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
