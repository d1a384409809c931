// Turns a loaded suite into a stress run. The `stress` command and the beforeAll hook both start here.
import { InputError } from '../core/input-error.js';
import type { CallWrapper } from '../engine/calls/wrap-calls.js';
import type { Plan } from '../engine/messages.js';
import { type EvalSettings, isSwitchedOn } from '../promptfoo/eval-settings.js';
import type { HostSuite, HostTest } from '../promptfoo/host-suite.js';
import { attachment } from './attach.js';
import { costOf, formatCost, resultBytes } from './cost.js';
import type { Settings } from './options.js';
import { planStress, type StressTrial } from './plan.js';
import { NO_RERUN, ROW_VAR, stressRows } from './rows.js';

export interface Expansion {
  /** What to announce, and to have approved. */
  plan: Plan;
  trials: StressTrial[];
  testOf(trial: StressTrial): HostTest;
  hasRow(id: string): boolean;
  /** The tests that are on no axis. */
  untouched: HostTest[];
  /** The suite with prompts that add each row's items. Its providers must be given `wrapper`. */
  suite: HostSuite;
  wrapper: CallWrapper;
}

/** Checks and counts everything, and calls no model. */
export async function expand(suite: HostSuite, settings: Settings, evalSettings: EvalSettings): Promise<Expansion> {
  if (suite.tests?.some(({ vars }) => vars?.[ROW_VAR]))
    throw new InputError(`${NO_RERUN}, or the eval with no filter.`);
  const { trials, untouched, notes } = await planStress(suite, settings, evalSettings);
  const cost = await costOf(trials, suite, settings.var, evalSettings.repeat);
  const { byId, testOf } = stressRows(trials, settings, suite);
  const stripsTexts = ['PROMPT_TEXT', 'TEST_VARS'].some((part) =>
    isSwitchedOn(`PROMPTFOO_STRIP_${part}`, evalSettings),
  );
  const { prompt, wrapper } = attachment(byId, settings.var, !stripsTexts);
  return {
    plan: {
      notes: [...notes, formatCost(trials, cost)],
      tokens: cost.tokens + cost.graderTokens,
      budget: settings.budget,
      advice: 'use fewer loads or positions',
      calls: cost.calls,
      resultBytes: resultBytes(cost),
    },
    trials,
    testOf,
    hasRow: (id) => byId.has(id),
    untouched: untouched.map(({ test }) => test),
    suite: { ...suite, prompts: suite.prompts.map(prompt), scenarios: undefined },
    wrapper,
  };
}
