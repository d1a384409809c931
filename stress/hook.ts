// Stress inside the user's own `promptfoo eval`. It has a budget, but no journal or retry: that eval is theirs to rerun.
import { printable } from '../core/text.js';
import { approveSpending } from '../engine/approval.js';
import { openMeter } from '../engine/calls/budget.js';
import { withSpareFacts, wrapCalls } from '../engine/calls/wrap-calls.js';
import { settingsOfThisEval } from '../promptfoo/eval-settings.js';
import type { HostSuite } from '../promptfoo/host-suite.js';
import { expand } from './expand.js';
import { stressSettings } from './options.js';

/** A config may list the hook twice, as when two config files are merged. */
const stressedPrompts = new WeakSet<object>();

/** `options` are those under the config's `defaultTest.metadata.attention`. Tests that are left out still run as they are. */
export async function stressSuite(given: HostSuite, options: unknown): Promise<HostSuite> {
  if (given.prompts.some((prompt) => prompt.function && stressedPrompts.has(prompt.function))) return given;
  const settings = stressSettings('defaultTest.metadata.attention', options);
  const { plan, trials, testOf, hasRow, untouched, suite, wrapper } = await expand(
    given,
    settings,
    await settingsOfThisEval(given),
  );
  for (const note of plan.notes) console.error(printable(note));
  const budget = await approveSpending(plan, 'budget:');
  wrapCalls(suite.providers, [wrapper, openMeter(budget).wrapper], hasRow);
  for (const prompt of suite.prompts) stressedPrompts.add(prompt.function as object);
  return { ...suite, tests: [...untouched, ...trials.map(testOf).map(withSpareFacts)] };
}
