// The work of `check --run` inside its worker: the config's benchmark rows, for as long as the gate needs them.
import { entriesOf, suiteRows } from '../../analysis/entries.js';
import type { GateOptions } from '../../analysis/gate/gate-options.js';
import { missingFrom } from '../../analysis/missing-rows.js';
import { readResults } from '../../analysis/read/read-results.js';
import type { Result } from '../../analysis/read/result.js';
import { type RowFacts, rowFacts } from '../../analysis/read/row-facts.js';
import { type Budget, formatBudget, type Spent } from '../../core/budget.js';
import { groupBy, sum } from '../../core/groups.js';
import { InputError } from '../../core/input-error.js';
import { type Row, textOfRow } from '../../core/row.js';
import type { Suite } from '../../core/suite.js';
import { plural } from '../../core/text.js';
import { countTokens } from '../../core/tokens.js';
import { aboutTokens } from '../../engine/approval.js';
import { drive } from '../../engine/drive.js';
import { askTogether, type Progress } from '../../engine/policies/questions.js';
import { COMPARISON_LOOKS, inSeededOrder, reasonsByRow, runningGate } from '../../engine/policies/running-gate.js';
import type { Job } from '../../engine/session.js';
import { readersFor } from '../../kaggle/run-file.js';
import { requireWholeChats } from '../../promptfoo/chats.js';
import { isRow } from '../../promptfoo/config-rows.js';
import type { HostSuite, HostTest } from '../../promptfoo/host-suite.js';
import { isListed, runsPrompt } from '../../promptfoo/lists.js';
import { labelNamesakes } from '../../promptfoo/namesakes.js';
import { SUITES } from '../../suites/list.js';
import { chosenSuites } from '../../suites/load.js';

export interface GateOrder {
  /** With absolute paths. */
  gate: GateOptions & { against: string[] };
  detect: number;
  budget: Budget | undefined;
  /** The values of --suite. */
  suites: string[];
}

export interface GateAnswer extends Spent {
  /** The distinct rows that were asked, and that could have been. */
  asked: number;
  rows: number;
}

/** The config's rows that the baseline has a score for, and that count toward a suite's. */
function sharedRows(rows: readonly RowFacts[], baseline: readonly Result[], { gate }: GateOrder): RowFacts[] {
  const known = new Set(baseline.filter(({ grade }) => grade).map(({ row }) => row.key));
  const shared = rows.filter(({ key }) => known.has(key)).map((row) => ({ row }));
  if (shared.length > 0)
    return [...groupBy(shared, ({ row }) => row.suite).keys()]
      .flatMap((suite) => suiteRows(shared, suite))
      .map(({ row }) => row);
  if (baseline.every(({ row }) => row.sourceTest !== undefined || row.chosen === 'adaptive'))
    throw new InputError(
      `--run is for a benchmark's rows, and ${gate.against[0]} is from stress or span. Run that command again, and give its file to "check --against".`,
    );
  if (rows.length === 0)
    throw new InputError('The config has no attention rows in its tests. "promptfoo-attention init" writes a config.');
  throw new InputError(
    `The config and ${gate.against[0]} share no rows. Use the seed and options that the baseline was made with.`,
  );
}

/** How many calls a row is: one for each provider and prompt that it runs on. */
function callsOf({ prompts, providers }: HostTest, suite: HostSuite): number {
  const ownPrompts = suite.prompts.filter(({ label, id }) =>
    isListed(prompts ?? suite.defaultTest?.prompts, label, id),
  );
  const ownProviders = suite.providers.filter((each) =>
    isListed(providers ?? suite.defaultTest?.providers, each.label, each.id()),
  );
  return sum(ownProviders, (provider) => ownPrompts.filter((prompt) => runsPrompt(provider, prompt, suite)).length);
}

function requireWhole(baseline: readonly Result[], suites: readonly Suite[], { gate }: GateOrder): void {
  const [gap] = gate.allowPartial ? [] : entriesOf(baseline).flatMap(({ run }) => missingFrom(run.results, suites));
  if (gap)
    throw new InputError(
      `The earlier run lacks ${gap}. Name all its files, or judge what is there with --allow-partial.`,
    );
}

export const gateJob: Job<GateOrder, GateAnswer> = async (session, order) => {
  const { gate: options, detect, budget } = order;
  const { suite } = session;
  const suites = [...new Set([...SUITES, ...(await chosenSuites(order.suites))])];
  const earlier = await readResults(options.against, readersFor(suites));
  requireWhole(earlier, suites, order);
  const tests = new Map((suite.tests ?? []).filter(isRow).map((test) => [rowFacts(test.metadata).key, test]));
  requireWholeChats([...tests.values()], suite);
  const rows = inSeededOrder(
    sharedRows(
      [...tests.values()].map(({ metadata }) => rowFacts(metadata)),
      earlier,
      order,
    ),
  );
  const testOf = ({ key }: RowFacts): Row => tests.get(key) as Row;
  const sizes = new Map(rows.map((row) => [row, callsOf(testOf(row), suite) * countTokens(textOfRow(testOf(row)))]));
  const tokens = sum([...sizes.values()], Number);
  labelNamesakes(suite);
  await session.start({
    notes: [
      `The config and the baseline share ${plural(rows.length, 'row')}, of ${aboutTokens(tokens)}. The run stops as soon as it can judge${budget ? `, or at ${formatBudget(budget)}` : ''}.`,
    ],
    tokens: typeof budget === 'number' ? Math.min(tokens, budget) : tokens,
    budget,
    advice: 'give the config fewer tasks or providers',
    calls: 'unknown',
  });

  const comparison = { rows, baseline: entriesOf(earlier), options, detect, suites };
  const policy = askTogether([{ owns: () => true, next: (results) => runningGate(comparison, results) }]);
  const runner = session.runner({ suite, suites, testOf, size: (row: RowFacts) => sizes.get(row) ?? 0 });
  // The run's meter holds it to its budget, call by call.
  const { answer, ...spent } = await drive(policy, runner, Number.POSITIVE_INFINITY);
  const { results, next } = answer[0] as Progress<RowFacts>;
  const reasonOf = reasonsByRow(comparison, results, typeof next === 'string' ? next : 'budget');
  const columns = [...groupBy(results, ({ provider, prompt }) => `${provider}\n${prompt}`).values()].flatMap((calls) =>
    calls.slice(0, 1),
  );
  session.conclude({
    stopOf: ({ row }) => ({ goal: 'comparison', why: reasonOf(row), looks: COMPARISON_LOOKS, detect }),
    unasked:
      typeof next === 'string'
        ? []
        : columns.flatMap(({ provider, prompt }) => next.map((row) => ({ provider, prompt, row }))),
  });
  return { ...spent, asked: new Set(results.map(({ row }) => row.key)).size, rows: rows.length };
};
