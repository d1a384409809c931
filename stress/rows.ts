// A plan's rows as promptfoo tests. Each keeps its vars as the user wrote them, which is what assertions read.
import { groupBy } from '../core/groups.js';
import { digest, rowId } from '../core/identity.js';
import { formatPlanMark } from '../core/plan-mark.js';
import { STANDARD_VARIANT } from '../core/run.js';
import type { HostSuite, HostTest } from './host-suite.js';
import type { Settings } from './options.js';
import type { StressSlot } from './plan.js';

export const STRESS = 'stress';
const PROTOCOL = '1';

/** The var that tells a prompt which row it is for. It is taken out again before the prompt is filled in. */
export const ROW_VAR = 'attentionRow';

export const NO_RERUN =
  'This row has lost its added text, as a stored row does, or one whose prompt a hook has replaced. Run promptfoo-attention stress again';

/**
 * `promptfoo eval --filter-failing` runs a stored row as it stands, with no hook to add its text, and it would then
 * pass. So the var is a template that cannot be filled in, and whose error says why.
 */
export const rowVarOf = (id: string): string => `${id} {{ "${NO_RERUN}"() }}`;

/** The documents are no part of an id, so that a row still pairs with its old self when the pool has changed. */
export function idOf({ stressedTest: { source, axis }, load, draw, position }: StressSlot, settings: Settings): string {
  const { seed } = settings;
  const contents = [source.identity, position, draw, seed, variantOf(settings)];
  return rowId({ task: `${axis}_${STRESS}`, load, sample: source.sample, seed }, '', contents);
}

const variantOf = (settings: Settings): string =>
  settings.with === undefined ? STANDARD_VARIANT : `with=${settings.with === 'filler' ? 'filler' : 'files'}`;

const namesOf = ({ stressedTest }: StressSlot): { prompts: string[]; providers: string[] } => ({
  prompts: stressedTest.prompts.map(({ label }) => label),
  providers: stressedTest.providers.map((provider) => provider.label || provider.id()),
});

/** Rows for the same prompts and providers are one run, so that no provider is said to lack another's rows. */
function planMarks(slots: readonly StressSlot[], ids: ReadonlyMap<StressSlot, string>): Map<StressSlot, string> {
  const marks = new Map<StressSlot, string>();
  for (const own of groupBy(slots, (slot) => JSON.stringify(namesOf(slot))).values()) {
    const sizes = [...groupBy(own, ({ stressedTest }) => stressedTest.axis)].map(
      ([axis, { length }]) => `${axis}=${length}`,
    );
    const run = `${sizes.join()} ${digest(own.map((slot) => ids.get(slot))).slice(0, 6)}`;
    for (const [place, slot] of own.entries()) marks.set(slot, formatPlanMark({ place, run, parts: 1 }));
  }
  return marks;
}

export function stressRows(ids: ReadonlyMap<StressSlot, string>, settings: Settings, suite: HostSuite): HostTest[] {
  const marks = planMarks([...ids.keys()], ids);
  return [...ids].map(([slot, id]) => {
    const { stressedTest, load, draw, position } = slot;
    const {
      axis,
      source: { test, label, sample },
    } = stressedTest;
    const facts = Object.entries({
      suite: STRESS,
      task: `${axis}_${STRESS}`,
      axis,
      load: String(load),
      sample: String(sample),
      id,
      protocol: PROTOCOL,
      seed: settings.seed,
      variant: variantOf(settings),
      stratum: axis,
      unit: 'added tokens',
      scoring: 'promptfoo',
      sourceTest: label,
      draw: String(draw),
      position: position ?? 'none',
      plan: marks.get(slot),
      ...(settings.hold !== undefined && { attentionHold: String(settings.hold) }),
    });
    // An assertion may read the test's own metadata, so ours gives way to it.
    const isTaken = (name: string): boolean => name in { ...suite.defaultTest?.metadata, ...test.metadata };
    const moved = facts.filter(([name]) => isTaken(name));
    const { prompts, providers } = namesOf(slot);
    return {
      ...test,
      description: [label, `${axis} ${load}`, position].filter(Boolean).join(' · '),
      vars: load === 0 ? { ...test.vars } : { ...test.vars, [ROW_VAR]: rowVarOf(id) },
      metadata: {
        ...test.metadata,
        ...Object.fromEntries(facts.filter(([name]) => !isTaken(name))),
        ...(moved.length > 0 && { attentionFacts: Object.fromEntries(moved) }),
      },
      ...(prompts.length < suite.prompts.length && { prompts }),
      ...(providers.length < suite.providers.length && { providers }),
    };
  });
}
