// The one implementation behind the `stress` command and the `beforeAll` hook.
import { InputError } from '../core/input-error.js';
import { stressedPrompt, stressProvider } from './attach.js';
import type { HostSuite } from './host-suite.js';
import { aboutTokens, type Cost, costOf, planNotes } from './notes.js';
import type { Settings } from './options.js';
import { planStress } from './plan.js';
import { idOf, rowVarOf, stressRows } from './rows.js';

export interface Expansion {
  notes: string[];
  cost: Cost;
  /** The suite with its rows. Under the hook, the tests that were left out still run as they are. */
  apply(caller: 'command' | 'hook'): HostSuite;
}

/** Checks and counts everything, and calls no model. */
export async function expand(suite: HostSuite, settings: Settings, folder: string, repeat = 1): Promise<Expansion> {
  const plan = await planStress(suite, settings, folder);
  const cost = costOf(plan, repeat);
  const [notes, total] = [planNotes(plan, cost), cost.tokens + cost.graderTokens];
  if (total > (settings.budget ?? Number.POSITIVE_INFINITY)) {
    const refusal = `That is ${aboutTokens(total)} in all, and the budget is ${settings.budget?.toLocaleString('en')}. Raise it, or use fewer loads or positions.`;
    throw new InputError([...notes, refusal].join('\n'));
  }

  const apply = (caller: 'command' | 'hook'): HostSuite => {
    const ids = new Map(plan.slots.map((slot) => [slot, idOf(slot, settings)]));
    const slots = new Map([...ids].map(([slot, id]) => [rowVarOf(id), slot]));
    for (const provider of new Set(suite.providers)) stressProvider(provider, settings.var);
    return {
      ...suite,
      prompts: suite.prompts.map((prompt) => stressedPrompt(prompt, slots, settings.var)),
      tests: [
        ...(caller === 'hook' ? plan.untouched.map(({ test }) => test) : []),
        ...stressRows(ids, settings, suite),
      ],
      scenarios: undefined,
    };
  };
  return { notes, cost, apply };
}
