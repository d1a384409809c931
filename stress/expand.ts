// Turns a loaded suite into a stress run. The `stress` command and the beforeAll hook both start here.
import { isInDollars } from '../core/budget.js';
import { InputError } from '../core/input-error.js';
import type { CallWrapper } from '../engine/calls/wrap-calls.js';
import type { Runner } from '../engine/drive.js';
import type { Plan } from '../engine/messages.js';
import type { EvalSettings } from '../promptfoo/eval-settings.js';
import type { HostSuite, HostTest } from '../promptfoo/host-suite.js';
import { attachment, routeToCopies } from './attach.js';
import type { StressRun } from './axes/axis.js';
import { nothingToStress } from './choose-axes.js';
import { costOf, formatCost, formatSearchCost, heaviestDraw, resultBytes, totalCost } from './cost.js';
import { askFirstReplies, firstReplyTrials } from './first-replies.js';
import type { Settings } from './options.js';
import { planStress, type StressTrial } from './plan.js';
import { firstProbes, probeTargets, runProbes } from './probes.js';
import { NO_RERUN, ROW_VAR } from './row-mark.js';
import { stressRows } from './rows.js';

export interface Probed {
  /** The rows to run. */
  trials: StressTrial[];
  /** The tests that are on no axis. */
  untouched: HostTest[];
  /** What the probes left out. */
  notes: string[];
}

export interface Expansion {
  /** What to announce, and to have approved. */
  plan: Plan;
  /** With the axes and the var that were found. */
  settings: Settings;
  run: StressRun;
  /** Before any probe. */
  trials: StressTrial[];
  testOf(trial: StressTrial): HostTest;
  hasRow(id: string): boolean;
  /** The suite with prompts that add each row's items. Its providers must be given `wrapper`. */
  suite: HostSuite;
  wrapper: CallWrapper;
  /** Makes the run's first calls, once it has been approved. */
  probe(runner: Runner<StressTrial>): Promise<Probed>;
}

/** Checks and counts everything, and calls no model. `given` are the names of the options that must have an effect. */
export async function expand(
  suite: HostSuite,
  asked: Settings,
  given: readonly string[],
  evalSettings: EvalSettings,
): Promise<Expansion> {
  if (suite.tests?.some(({ vars }) => vars?.[ROW_VAR]))
    throw new InputError(`${NO_RERUN}, or the eval with no filter.`);
  const plan = await planStress(suite, asked, given, evalSettings);
  const { trials, settings, notes, run } = plan;
  const targets = settings.probe ? probeTargets(plan) : [];
  const rowCost = await costOf(settings.search ? heaviestDraw(trials) : trials, run);
  const probeCost = await costOf(
    [...firstProbes(targets), ...(settings.probe ? firstReplyTrials(trials, run) : [])],
    run,
  );
  const cost = totalCost(rowCost, probeCost);

  const { search, budget } = settings;
  const tokens = cost.tokens + cost.graderTokens;

  const rows = stressRows(settings, suite);
  const { prompt, wrapper } = attachment(rows.byId, run);
  if (trials.some(({ test }) => test.levels)) routeToCopies(suite.providers, rows.byId);
  return {
    plan: {
      notes: [
        ...notes,
        search ? formatSearchCost(trials, cost, search, budget) : formatCost(trials, cost, probeCost.calls),
      ],
      // A search may well end on less than it announces, so a smaller budget is no reason to refuse it.
      tokens: search && typeof budget === 'number' ? Math.max(probeCost.tokens, Math.min(tokens, budget)) : tokens,
      budget,
      advice: 'use fewer loads or positions',
      calls: search ? 'unknown' : cost.calls,
      resultBytes: resultBytes(rowCost),
    },
    settings,
    run,
    trials,
    testOf: rows.testOf,
    hasRow: (id) => rows.byId.has(id),
    suite: { ...suite, prompts: suite.prompts.map(prompt), scenarios: undefined },
    wrapper,
    async probe(runner) {
      const probed = await runProbes(plan, targets, runner, rows.idOf);
      const replied = settings.probe
        ? await askFirstReplies(probed.trials, run, runner, rows.idOf)
        : { ...probed, notes: [] };
      const said = [...probed.notes, ...replied.notes];
      if (replied.trials.length === 0) throw nothingToStress(said);
      // A run that asks in rounds is marked at its end.
      if (!search && !isInDollars(budget)) rows.markAsWholeRun(replied.trials);
      const stressed = new Set(replied.trials.map(({ test }) => test.source));
      const untouched = run.sources.filter((source) => !stressed.has(source)).map(({ test }) => test);
      return { trials: replied.trials, notes: said, untouched };
    },
  };
}
