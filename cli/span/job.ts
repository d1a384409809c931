// The span command's work inside its worker: one search for each provider and axis.

import { settleOutcomes } from '../../analysis/run-outcomes.js';
import { searchOutcome } from '../../analysis/search-outcome.js';
import { type Budget, formatBudget, isInDollars, leftOf, type Spent } from '../../core/budget.js';
import type { CommonOptions } from '../../core/options.js';
import { type Row, textOfRow } from '../../core/row.js';
import { runOf } from '../../core/run.js';
import type { LoadedSuite } from '../../core/suite.js';
import { plural } from '../../core/text.js';
import { countTokens } from '../../core/tokens.js';
import { type Driven, drive, type Runner } from '../../engine/drive.js';
import { DEFAULT_BUDGET, type Ending, type Search, spanSearch, type Trial } from '../../engine/policies/span-search.js';
import type { Job, Session } from '../../engine/session.js';
import { type Target, targetOf } from '../../engine/span-target.js';
import { requireWholeChats } from '../../promptfoo/chats.js';
import type { HostProvider, HostSuite } from '../../promptfoo/host-suite.js';
import { entryOf, type ProviderEntry } from '../../promptfoo/provider-setup.js';
import { shownLabel } from '../../report/wording/labels.js';
import { formatSearch, searchMeaning } from '../../report/wording/spans.js';
import { chosenSuites } from '../../suites/load.js';
import { searchSuite } from './search-suite.js';
import { providerWarnings } from './warnings.js';

export interface SpanOptions {
  /** The values of --suite. */
  suites: string[];
  axes: string[];
  /** For the whole command. */
  budget: Budget | undefined;
  precision: number;
  prompt: string | undefined;
  rows: CommonOptions;
}

export interface SpanAnswer extends Spent {
  lines: string[];
  /** Every search asked some rows, and none stopped on errors. */
  isSound: boolean;
}

const ENDINGS: Record<Ending, string> = {
  precision: 'reached the precision',
  range: 'reached the end of the range',
  budget: 'stopped at the budget: raise --budget and add --resume to go on',
  errors: 'stopped on errors',
};

const isSimulated = (provider: HostProvider): boolean => provider.id().startsWith('baseline:');

/** One provider's searches are judged together, as a report on their file will judge them. */
function resultLines(searches: ReadonlyMap<Target, Driven<Search>>): string[] {
  const settled = settleOutcomes([...searches.values()].flatMap(({ answer }) => answer.asked));
  return [...searches].flatMap(([{ axis }, { answer, tokens }]) => {
    const results = settled.filter(({ row }) => row.axis === axis.name);
    const failed = results.filter(({ outcome }) => outcome === 'error');
    const errors = failed.length > 0 ? `; ${plural(failed.length, 'error')}, the last: ${failed.at(-1)?.error}` : '';
    const outcome = searchOutcome(results, axis.least);
    return [
      `  ${formatSearch(axis, outcome)}`,
      `    ${plural(results.length, 'row')}, ${plural(tokens, 'token')}; ${ENDINGS[answer.ending]}${errors}`,
      ...searchMeaning(outcome).map((line) => `    ${line}`),
    ];
  });
}

function runnerFor(
  session: Session,
  suite: HostSuite,
  provider: HostProvider,
  target: Target,
  suites: readonly LoadedSuite[],
): Runner<Trial> {
  const rows = new WeakMap<Trial, Row>();
  const rowOf = (trial: Trial): Row => rows.get(trial) ?? (rows.set(trial, target.rowAt(trial)).get(trial) as Row);
  // The other providers run no prompt. They stay in the suite, since a grader may name one of them.
  const others = suite.providers.filter((other) => other !== provider);
  return session.runner({
    suite: { ...suite, providerPromptMap: Object.fromEntries(others.map(({ label }) => [label, []])) },
    suites,
    testOf: rowOf,
    size: (trial) => countTokens(textOfRow(rowOf(trial))),
  });
}

export const spanJob: Job<SpanOptions, SpanAnswer> = async (session, options) => {
  const suites = await chosenSuites(options.suites);
  const run = runOf(suites, options.rows);
  const targets = options.axes.map((axis) => targetOf(axis, run));
  const suite = await searchSuite(session, options.prompt);
  const { providers } = suite;
  requireWholeChats(
    targets.map(({ range, rowAt }) => rowAt({ load: range.least, sample: 0 })),
    suite,
  );

  let searchesLeft = providers.length * targets.length;
  const budget = options.budget ?? DEFAULT_BUDGET * searchesLeft;
  const paidSearches = providers.filter((provider) => !isSimulated(provider)).length * targets.length;
  await session.start({
    notes: [
      `Searching ${plural(providers.length, 'provider')} on ${options.axes.join(', ')}. Budget: ${formatBudget(budget)}.`,
      ...targets.flatMap(({ warning }) => warning ?? []),
      ...providers.flatMap((provider) => providerWarnings(entryOf(provider) as ProviderEntry, targets)),
    ],
    tokens:
      options.budget === undefined || isInDollars(options.budget) ? DEFAULT_BUDGET * paidSearches : options.budget,
    budget: options.budget ?? (paidSearches === 0 ? budget : undefined),
    advice: 'search fewer axes with --axis',
  });

  const answer: SpanAnswer = { lines: [], tokens: 0, dollars: 0, isSound: true };
  const endings = new Map<string, Ending>();
  for (const provider of providers) {
    const name = shownLabel({ label: provider.label as string, simulated: isSimulated(provider) });
    const searches = new Map<Target, Driven<Search>>();
    for (const target of targets) {
      const progressLine = ({ outcome, asked }: Search, tokens: number): string =>
        `${name}, ${formatSearch(target.axis, outcome)} [${plural(asked.length, 'row')}, ${plural(answer.tokens + tokens, 'token')} spent]`;
      const found = await drive(
        spanSearch({ range: target.range, precision: options.precision }),
        runnerFor(session, suite, provider, target, suites),
        // What one search leaves of a --budget is shared among the rest.
        options.budget === undefined ? DEFAULT_BUDGET : leftOf(budget, answer, searchesLeft--),
        (soFar, tokens) => session.status(progressLine(soFar, tokens)),
      );
      session.tell(progressLine(found.answer, found.tokens));
      answer.tokens += found.tokens;
      answer.dollars += found.dollars;
      endings.set(`${provider.label} ${target.axis.name}`, found.answer.ending);
      answer.isSound &&= found.answer.ending !== 'errors' && found.answer.asked.length > 0;
      searches.set(target, found);
    }
    answer.lines.push(name, ...resultLines(searches));
  }
  session.conclude({
    stopOf: ({ provider, row }) => ({ goal: 'span', why: endings.get(`${provider} ${row.axis}`) as Ending }),
  });
  return answer;
};
