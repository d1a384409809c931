import { settleOutcomes } from '../../analysis/run-outcomes.js';
import { searchOutcome } from '../../analysis/search-outcome.js';
import { openOutput } from '../../core/io/output.js';
import type { CommonOptions } from '../../core/options.js';
import type { Row } from '../../core/row.js';
import { runOf } from '../../core/run.js';
import type { LoadedSuite } from '../../core/suite.js';
import { plural } from '../../core/text.js';
import { openJournal } from '../../engine/journal.js';
import { useJournal } from '../../engine/journaled-provider.js';
import {
  DEFAULT_BUDGET,
  type Ending,
  type Search,
  type SearchState,
  search,
} from '../../engine/policies/span-search.js';
import { providerRunner } from '../../engine/provider-runner.js';
import { openHost } from '../../engine/run-rows.js';
import { openResultsFile } from '../../engine/span-results.js';
import { type Target, targetOf } from '../../engine/span-target.js';
import { requireWholeChats } from '../../promptfoo/chats.js';
import { benchmarkConfig } from '../../promptfoo/config.js';
import { enterConfig } from '../../promptfoo/environment.js';
import { entryOf, type ProviderEntry } from '../../promptfoo/provider-setup.js';
import { shownLabel } from '../../report/wording/labels.js';
import { formatSearch, searchMeaning } from '../../report/wording/spans.js';
import { providerWarnings } from './warnings.js';

export interface SpanRequest {
  config?: string | undefined;
  suites: readonly LoadedSuite[];
  axes: readonly string[];
  /** For the whole command. */
  budget?: number | undefined;
  precision: number;
  prompt?: string | undefined;
  cache: boolean;
  out: string;
  force?: boolean | undefined;
  rows: CommonOptions;
}

export interface SpanOutput {
  /** A line that the next one replaces. */
  status(line: string): void;
  note(line: string): void;
  result(line: string): void;
}

const ENDINGS: Record<Ending, string> = {
  precision: 'reached the precision',
  range: 'reached the end of the range',
  budget: 'stopped at the budget: raise --budget to go on',
  errors: 'stopped on errors',
};

/** One provider's searches are judged together, as a report on their file will judge them. */
function resultLines(searches: ReadonlyMap<Target, Search>): string[] {
  const settled = settleOutcomes([...searches.values()].flatMap(({ asked }) => asked));
  return [...searches].flatMap(([{ axis }, { trials, tokens, ending }]) => {
    const results = settled.filter(({ row }) => row.axis === axis.name);
    const failed = results.filter(({ outcome }) => outcome === 'error');
    const errors = failed.length > 0 ? `; ${plural(failed.length, 'error')}, the last: ${failed.at(-1)?.error}` : '';
    const outcome = searchOutcome(results, axis.least);
    return [
      `  ${formatSearch(axis, outcome)}`,
      `    ${plural(trials.length, 'row')}, ${plural(tokens, 'token')}; ${ENDINGS[ending]}${errors}`,
      ...searchMeaning(outcome).map((line) => `    ${line}`),
    ];
  });
}

/** Searches every provider on every axis, and stores all the rows as one eval. False if a search stopped on errors. */
export async function findSpans(wanted: SpanRequest, output: SpanOutput): Promise<boolean> {
  const configPath = wanted.config ?? benchmarkConfig() ?? 'promptfooconfig.yaml';
  const inputs = [configPath, ...Object.values(wanted.rows)];
  const file = await openResultsFile(wanted.out, inputs, wanted.force);
  const journalFile = await openOutput({
    path: wanted.out.replace(/\.jsonl?$/i, '.journal'),
    kind: 'journal',
    inputs,
    force: wanted.force,
  });
  const run = runOf(wanted.suites, wanted.rows);
  const targets = wanted.axes.map((axis) => targetOf(axis, run));
  const config = await enterConfig(configPath);
  const host = await openHost(config, wanted, output.note);
  const samples = targets.map(({ range, rowAt }) => rowAt({ load: range.least, sample: 0 }));
  requireWholeChats(samples, { ...host.wrapper, providers: host.providers });
  if (!wanted.cache || !journalFile.holdsOwn) await journalFile.write('');
  const journal = openJournal(journalFile.path);
  for (const provider of host.providers) useJournal(provider, journal, config.env);

  let searchesLeft = host.providers.length * wanted.axes.length;
  const budget = wanted.budget ?? DEFAULT_BUDGET * searchesLeft;
  output.note(
    `Searching the providers of ${config.path}. Budget: ${plural(budget, 'token')}. If interrupted, the same command goes on from ${journalFile.path}.`,
  );
  const warnings = host.providers.flatMap((provider) => providerWarnings(entryOf(provider) as ProviderEntry, targets));
  for (const warning of [...targets.flatMap(({ warning }) => warning ?? []), ...warnings]) output.note(warning);
  const asked: (Row & { providers: string[] })[] = [];
  const lines: string[] = [];
  let [spent, sound] = [0, true];

  for (const provider of host.providers) {
    const label = provider.label as string;
    const name = shownLabel({ label, simulated: provider.id().startsWith('baseline:') });
    const searches = new Map<Target, Search>();
    for (const target of targets) {
      const { axis, range } = target;
      const runner = providerRunner(host, provider, target, wanted.suites);
      const share = wanted.budget === undefined ? DEFAULT_BUDGET : (budget - spent) / searchesLeft--;
      const formatState = ({ outcome, trials, tokens }: SearchState): string =>
        `${name}, ${formatSearch(axis, outcome)} [${plural(trials.length, 'row')}, ${plural(spent + tokens, 'token')} spent]`;
      const goal = { range, precision: wanted.precision, budget: share };
      output.status(`${name}, ${axis.name}: asking the first rows`);
      const found = await search(goal, { ...runner, progress: (state) => output.status(formatState(state)) });
      output.note(formatState(found));
      spent += found.tokens;
      sound &&= found.ending !== 'errors' && found.trials.length > 0;
      asked.push(...found.trials.map((trial) => ({ ...runner.rowOf(trial), providers: [label] })));
      searches.set(target, found);
    }
    lines.push(name, ...resultLines(searches));
  }

  // Every response is known by now, so this makes no calls, and a throttle among them is not worth waiting out.
  process.env.PROMPTFOO_DISABLE_ADAPTIVE_SCHEDULER = 'true';
  if (asked.length > 0) await file.save((outputPath) => host.evaluate(host.providers, asked, { outputPath }));
  const saved =
    asked.length > 0
      ? ` The rows are in ${wanted.out}, for "promptfoo-attention report", and in "promptfoo view".`
      : '';
  output.note(`${plural(spent, 'token')} in all.${saved}`);
  for (const line of lines) output.result(line);
  return sound;
}
