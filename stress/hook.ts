// Stress inside the user's own `promptfoo eval`. It has a budget, but no journal or retry: that eval is theirs to rerun.
//
// promptfoo 0.126 refuses its own --resume once a hook has wrapped the prompts. After an interruption, the user runs
// the eval again, and promptfoo's cache answers. This hook must come after the user's own: it would miss the tests that
// they add, and one that replaces the prompts would turn the loaded rows into errors.
import { isInDollars } from '../core/budget.js';
import { InputError } from '../core/input-error.js';
import { printable } from '../core/text.js';
import { approveSpending } from '../engine/approval.js';
import { openMeter } from '../engine/calls/budget.js';
import { inSession } from '../engine/calls/sessions.js';
import { withSpareFacts, wrapCalls } from '../engine/calls/wrap-calls.js';
import { roundRunner } from '../engine/runner.js';
import { settingsOfThisEval } from '../promptfoo/eval-settings.js';
import type { HostSuite } from '../promptfoo/host-suite.js';
import { expand } from './expand.js';
import { withKeptCases } from './kept-cases.js';
import { stressSettings } from './options.js';

/** A config may list the hook twice, as when two config files are merged. */
const stressedPrompts = new WeakSet<object>();

function tell(notes: readonly string[]): void {
  for (const note of notes) console.error(printable(note, true));
}

/** `options` are those under the config's `defaultTest.metadata.attention`. Tests that are left out still run as they are. */
export async function stressSuite(given: HostSuite, options: object): Promise<HostSuite> {
  if (given.prompts.some((prompt) => prompt.function && stressedPrompts.has(prompt.function))) return given;
  const settings = stressSettings('defaultTest.metadata.attention', options);
  if (isInDollars(settings.budget))
    throw new InputError(
      'The hook cannot see what graders cost, so its budget is in tokens. For dollars, run "promptfoo-attention stress".',
    );
  const evalSettings = await settingsOfThisEval(given);
  const { plan, testOf, hasRow, suite, wrapper, probe } = await expand(
    given,
    settings,
    Object.entries(options).flatMap(([name, value]) => (value === undefined ? [] : name)),
    evalSettings,
  );
  tell(plan.notes);
  const budget = await approveSpending(plan, 'budget:');
  wrapCalls(suite.providers, [wrapper, inSession, openMeter(budget).wrapper], hasRow);
  for (const prompt of suite.prompts) stressedPrompts.add(prompt.function as object);
  const { trials, untouched, notes } = await probe(
    roundRunner({ suite, testOf, size: () => 0 }, given.extensions ?? [], evalSettings),
  );
  tell(notes);
  return { ...suite, tests: [...untouched, ...trials.map(testOf).map(withSpareFacts)] };
}

export const keptSuite = async (given: HostSuite): Promise<HostSuite> =>
  withKeptCases(given, (await settingsOfThisEval(given)).folder);
