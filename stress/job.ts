// The stress command's work inside its worker.
import type { Result } from '../analysis/read/result.js';
import { factsIn, rowFacts } from '../analysis/read/row-facts.js';
import { formatSum, isInDollars } from '../core/budget.js';
import { groupBy, sum } from '../core/groups.js';
import { InputError } from '../core/input-error.js';
import { requireNamedGraders } from '../engine/calls/priced-graders.js';
import type { Call } from '../engine/conclusion.js';
import { drive } from '../engine/drive.js';
import { ladder, pricedLadder } from '../engine/policies/ladder.js';
import { askTogether, type Progress } from '../engine/policies/questions.js';
import type { TrialRows } from '../engine/runner.js';
import type { Job, Session } from '../engine/session.js';
import { stressOptionsIn } from '../promptfoo/hook-options.js';
import { labelNamesakes } from '../promptfoo/namesakes.js';
import { providerName } from '../promptfoo/provider-setup.js';
import { isRecord } from '../promptfoo/records.js';
import { type Expansion, expand } from './expand.js';
import { stressSettings } from './options.js';
import { inOrderOfAsking } from './order.js';
import { columnsOf, type StressTrial } from './plan.js';
import { previewOf } from './preview.js';
import type { SearchGoal } from './search-goal.js';
import { requireLimitsFit, searchesOf } from './searches.js';

export interface StressOrder {
  /** The options that were typed, which win over the config's own. */
  flags: object;
  search: SearchGoal | undefined;
  preview: boolean;
  isFiltered: boolean;
}

/** The run's meter holds these policies to its budget, call by call. */
const NO_BUDGET = Number.POSITIVE_INFINITY;
/** For a first guess at a run's price: the tokens of a test with no load. */
const USUAL_TEST = 300;

function callsOf(trial: StressTrial, { testOf, suite }: Expansion): Call[] {
  const row = rowFacts(factsIn(testOf(trial).metadata) as Record<string, unknown>);
  const columns = trial.column ? [trial.column] : columnsOf(trial.test, suite);
  return columns.map(({ provider, prompt }) => ({ provider: providerName(provider), prompt: prompt.label, row }));
}

async function runSearches(
  session: Session,
  expansion: Expansion,
  rows: TrialRows<StressTrial>,
  trials: StressTrial[],
  goal: SearchGoal,
): Promise<void> {
  const searches = searchesOf(trials, goal, expansion.settings, expansion.run);
  const policy = askTogether(searches, (round) => inOrderOfAsking(round, expansion.run));
  const { answer } = await drive(policy, session.runner(rows), NO_BUDGET);
  session.conclude({
    stopOf(call) {
      const at = Math.max(
        0,
        searches.findIndex((search) => search.owns(call)),
      );
      const { next } = answer[at] as Progress<StressTrial>;
      return { goal: goal.goal, ...searches[at]?.stop, why: typeof next === 'string' ? next : 'budget' };
    },
    unasked: answer.flatMap(({ next }) =>
      typeof next === 'string' ? [] : next.flatMap((trial) => callsOf(trial, expansion)),
    ),
  });
}

/** The first test is asked by itself, to price the run. */
async function runPricedLadder(
  session: Session,
  expansion: Expansion,
  rows: TrialRows<StressTrial>,
  trials: StressTrial[],
): Promise<void> {
  const [first = [], ...others] = groupBy(trials, ({ test }) => test.source).values();
  const weightOf = (some: readonly StressTrial[]): number => sum(some, ({ addedTokens }) => USUAL_TEST + addedTokens);
  const probes = session.dollars();
  const tellPrice = (soFar: readonly Result[]): void => {
    const price = probes + ((session.dollars() - probes) * weightOf(trials)) / weightOf(first);
    if (soFar.length > 0) session.tell(`Going by its first test, the whole run costs about ${formatSum(price)}.`);
  };
  const rest = inOrderOfAsking(others.flat(), expansion.run);
  const runner = session.runner({ ...rows, repeat: session.settings.repeat });
  const { answer } = await drive(pricedLadder(first, rest), runner, NO_BUDGET, tellPrice);

  const nameOf = ({ provider, prompt, row }: Call): string => JSON.stringify([provider, prompt, row.id]);
  const asked = new Set(answer.map(nameOf));
  const unasked = trials.flatMap((trial) => callsOf(trial, expansion)).filter((call) => !asked.has(nameOf(call)));
  const unfinished = new Set(unasked.map(({ row }) => row.axis));
  session.conclude({
    stopOf: ({ row }) => ({ goal: 'ladder', why: unfinished.has(row.axis) ? 'budget' : 'rows' }),
    unasked,
  });
}

export const stressJob: Job<StressOrder, null> = async (session, { flags, search, preview, isFiltered }) => {
  const { tests = [], scenarios = [], defaultTest } = session.suite;
  if (isFiltered && tests.length + scenarios.length === 0)
    throw new InputError("No test is left by the filters. --filter-pattern matches a test's description.");
  const written = stressOptionsIn(defaultTest?.metadata?.attention);
  const asked = stressSettings('stress', isRecord(written) ? written : {}, flags);
  const isPriced = isInDollars(asked.budget);
  if (search || isPriced) labelNamesakes(session.suite);
  // A search plans one draw, and makes the others as it needs them.
  const settings = search ? { ...asked, search, samples: 1 } : asked;
  const expansion = await expand(session.suite, settings, Object.keys(flags), session.settings);
  const { plan, testOf, suite, wrapper } = expansion;
  if (search?.goal === 'drop') requireLimitsFit(expansion.trials, search.gate);
  if (isPriced) requireNamedGraders([...new Set(expansion.trials.map(({ test }) => test.source.test))], defaultTest);
  await session.start(preview ? { ...plan, preview: await previewOf(expansion, session.settings) } : plan, [wrapper]);

  const rows = { suite, testOf, size: ({ addedTokens }: StressTrial) => addedTokens };
  const { trials, notes } = await expansion.probe(session.runner({ ...rows, isDiagnostic: true }));
  for (const note of notes) session.tell(note);
  if (search) await runSearches(session, expansion, rows, trials, search);
  else if (isPriced) await runPricedLadder(session, expansion, rows, trials);
  else await drive(ladder(trials), session.runner(rows), NO_BUDGET);
  if (isPriced) session.tell(`It cost ${formatSum(session.dollars())}, with probes and graders.`);
  return null;
};
