// A plan's trials as promptfoo tests. Each keeps its vars as the user wrote them, which is what assertions read.
import { groupBy } from '../core/groups.js';
import { digest, rowId } from '../core/identity.js';
import { formatPlanMark } from '../core/plan-mark.js';
import { STANDARD_VARIANT } from '../core/run.js';
import type { HostSuite, HostTest } from '../promptfoo/host-suite.js';
import type { Settings } from './options.js';
import type { StressTrial } from './plan.js';

export const STRESS = 'stress';
const PROTOCOL = '2';

export const taskOf = (axis: string): string => `${axis}_${STRESS}`;

/** The var that tells a prompt which row it is for. It is taken out again before the prompt is rendered. */
export const ROW_VAR = 'attentionRow';

export const NO_RERUN =
  'This row has lost its added text, as a stored row does, or one whose prompt a hook has replaced. Run promptfoo-attention stress again';

/**
 * `promptfoo eval --filter-failing` runs a stored row as it stands, with no hook to add its text, and it would then
 * pass. So the var is a template that cannot be rendered, and whose error says why.
 */
export const rowVarOf = (id: string): string => `${id} {{ "${NO_RERUN}"() }}`;

const variantOf = (settings: Settings): string =>
  settings.with === undefined ? STANDARD_VARIANT : `with=${settings.with === 'filler' ? 'filler' : 'files'}`;

/** A row's items are no part of its id, so that it still pairs with its old self when the pool has changed. */
function idOf({ test: { source, axis }, load, draw, position }: StressTrial, settings: Settings): string {
  const { seed } = settings;
  const contents = [source.identity, position, draw, seed, variantOf(settings)];
  return rowId({ task: taskOf(axis.name), load, sample: source.sample, seed }, '', contents);
}

const namesOf = ({ test }: StressTrial): { prompts: string[]; providers: string[] } => ({
  prompts: test.prompts.map(({ label }) => label),
  providers: test.providers.map((provider) => provider.label || provider.id()),
});

/** Rows for the same prompts and providers are marked as one run, so that no provider is said to lack another's rows. */
function planMarks(ids: ReadonlyMap<StressTrial, string>): Map<StressTrial, string> {
  const marks = new Map<StressTrial, string>();
  for (const trials of groupBy(ids.keys(), (trial) => JSON.stringify(namesOf(trial))).values()) {
    const sizes = [...groupBy(trials, ({ test }) => test.axis.name)].map(([axis, { length }]) => `${axis}=${length}`);
    const run = `${sizes.join()} ${digest(trials.map((trial) => ids.get(trial))).slice(0, 6)}`;
    for (const [place, trial] of trials.entries()) marks.set(trial, formatPlanMark({ place, run, parts: 1 }));
  }
  return marks;
}

export interface StressRows {
  byId: ReadonlyMap<string, StressTrial>;
  testOf(trial: StressTrial): HostTest;
}

export function stressRows(trials: readonly StressTrial[], settings: Settings, suite: HostSuite): StressRows {
  const ids = new Map(trials.map((trial) => [trial, idOf(trial, settings)]));
  const marks = planMarks(ids);

  const testOf = (trial: StressTrial): HostTest => {
    const { load, draw, position } = trial;
    const { axis, source } = trial.test;
    const { test, label, sample } = source;
    const id = ids.get(trial) as string;
    const facts = Object.entries({
      suite: STRESS,
      task: taskOf(axis.name),
      axis: axis.name,
      load: String(load),
      sample: String(sample),
      id,
      protocol: PROTOCOL,
      seed: settings.seed,
      variant: variantOf(settings),
      stratum: axis.name,
      unit: axis.unit,
      scoring: 'promptfoo',
      sourceTest: label,
      draw: String(draw),
      position: position ?? 'none',
      plan: marks.get(trial),
      ...(settings.hold !== undefined && { attentionHold: String(settings.hold) }),
    });
    // An assertion may read the test's own metadata, so a name that the test has taken keeps its value.
    const isTaken = (name: string): boolean => name in { ...suite.defaultTest?.metadata, ...test.metadata };
    const moved = facts.filter(([name]) => isTaken(name));
    const { prompts, providers } = namesOf(trial);
    return {
      ...test,
      description: [label, `${axis.name} ${load}`, position].filter(Boolean).join(' · '),
      vars: load === 0 ? { ...test.vars } : { ...test.vars, [ROW_VAR]: rowVarOf(id) },
      metadata: {
        ...test.metadata,
        ...Object.fromEntries(facts.filter(([name]) => !isTaken(name))),
        ...(moved.length > 0 && { attentionFacts: Object.fromEntries(moved) }),
      },
      ...(prompts.length < suite.prompts.length && { prompts }),
      ...(providers.length < suite.providers.length && { providers }),
    };
  };
  return { byId: new Map([...ids].map(([trial, id]) => [id, trial])), testOf };
}
