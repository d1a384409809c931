// A plan's trials as promptfoo tests. Each keeps its vars as the user wrote them, which is what assertions read.
import { groupBy } from '../core/groups.js';
import { digest, rowId } from '../core/identity.js';
import { formatPlanMark } from '../core/plan-mark.js';
import { STANDARD_VARIANT } from '../core/run.js';
import type { HostProvider, HostSuite, HostTest } from '../promptfoo/host-suite.js';
import { isListed } from '../promptfoo/lists.js';
import { unusualUnit } from './loads.js';
import type { Settings } from './options.js';
import type { StressedTest, StressTrial } from './plan.js';
import { rowMark } from './row-mark.js';

export const STRESS = 'stress';
const PROTOCOL = '2';

/** A task's name starts each row's id, and has no hyphen. */
export const taskOf = (axis: string): string => `${axis.replaceAll('-', '_')}_${STRESS}`;

/** The options that change what a row measures. */
function optionsOf({ with: pool, axes = [], loads, sweep }: Settings, test?: StressedTest): string {
  const unit = unusualUnit(axes, loads);
  const ofAdded = test?.levels
    ? []
    : [pool && `with=${pool === 'filler' ? 'filler' : 'files'}`, unit && `loads=${unit}`];
  const ofLevels = test && !test.levels ? [] : [sweep && `sweep=${sweep.name}`];
  return [...ofAdded, ...ofLevels].filter(Boolean).join(' ') || STANDARD_VARIANT;
}

/** A row's items are no part of its id, so that it still pairs with its old self when the pool has changed. */
function idOf({ test, load, draw, position, probe }: StressTrial, settings: Settings): string {
  const { source, axis } = test;
  const { seed } = settings;
  const contents = [source.identity, position, draw, seed, optionsOf(settings, test), ...(probe ? [probe] : [])];
  return rowId({ task: taskOf(axis.name), load, sample: source.sample, seed }, '', contents);
}

/** promptfoo also matches a name against the start of ids, so the label "openai" could bring in a provider that was left out. */
function routeName(provider: HostProvider, others: readonly HostProvider[]): string {
  const names = [provider.label, provider.id()].filter(Boolean) as string[];
  return (
    names.find((name) => !others.some((other) => isListed([name], other.label, other.id()))) ?? (names[0] as string)
  );
}

function namesOf(trial: StressTrial, suite: HostSuite): { prompts: string[]; providers: string[] } {
  const { column } = trial;
  const test = column ? { providers: [column.provider], prompts: [column.prompt] } : trial.test;
  const others = suite.providers.filter((provider) => !test.providers.includes(provider));
  return {
    prompts: test.prompts.map(({ label }) => label),
    providers: test.providers.map((provider) => routeName(provider, others)),
  };
}

/** Rows for the same prompts and providers are marked as one run, so that no provider is said to lack another's rows. */
function planMarks(ids: ReadonlyMap<StressTrial, string>, suite: HostSuite): Map<StressTrial, string> {
  const marks = new Map<StressTrial, string>();
  for (const trials of groupBy(ids.keys(), (trial) => JSON.stringify(namesOf(trial, suite))).values()) {
    const sizes = [...groupBy(trials, ({ test }) => test.axis.name)].map(([axis, { length }]) => `${axis}=${length}`);
    const run = `${sizes.join()} ${digest(trials.map((trial) => ids.get(trial))).slice(0, 6)}`;
    for (const [place, trial] of trials.entries()) marks.set(trial, formatPlanMark({ place, run, parts: 1 }));
  }
  return marks;
}

export interface StressRows {
  /** Every trial that has been made into a test. */
  byId: ReadonlyMap<string, StressTrial>;
  idOf(trial: StressTrial): string;
  /** Call it with the rows that will be stored, before they are made into tests. */
  markAsWholeRun(trials: readonly StressTrial[]): void;
  testOf(trial: StressTrial): HostTest;
}

export function stressRows(settings: Settings, suite: HostSuite): StressRows {
  const byId = new Map<string, StressTrial>();
  let marks = new Map<StressTrial, string>();

  const testOf = (trial: StressTrial): HostTest => {
    const { load, draw, position, probe } = trial;
    const { axis, source, levels, unit } = trial.test;
    const { test, label, sample } = source;
    const id = idOf(trial, settings);
    byId.set(id, trial);
    const facts = Object.entries({
      suite: STRESS,
      task: taskOf(axis.name),
      axis: axis.name,
      load: String(load),
      sample: String(sample),
      id,
      protocol: PROTOCOL,
      seed: settings.seed,
      variant: optionsOf(settings),
      stratum: axis.name,
      unit,
      scoring: 'promptfoo',
      sourceTest: label,
      draw: String(draw),
      position: position ?? 'none',
      ...(marks.has(trial) && { plan: marks.get(trial) }),
      ...(levels && { attentionControl: String(levels.loads[0]) }),
      ...(settings.hold !== undefined && { attentionHold: String(settings.hold) }),
    });
    // An assertion may read the test's own metadata, so a name that the test has taken keeps its value.
    const isTaken = (name: string): boolean => name in { ...suite.defaultTest?.metadata, ...test.metadata };
    const moved = facts.filter(([name]) => isTaken(name));
    const { prompts, providers } = namesOf(trial, suite);
    const isChanged = load > 0 || levels !== undefined || probe?.kind === 'withheld' || trial.change !== undefined;
    return {
      ...test,
      description: [label, levels ? `${unit}=${load}` : `${axis.name} ${load}`, position].filter(Boolean).join(' · '),
      vars: { ...test.vars, ...levels?.varsAt(load) },
      metadata: {
        ...test.metadata,
        ...Object.fromEntries(facts.filter(([name]) => !isTaken(name))),
        ...(moved.length > 0 && { attentionFacts: Object.fromEntries(moved) }),
      },
      options: {
        ...test.options,
        ...(isChanged && { prefix: rowMark(id) + (test.options?.prefix || suite.defaultTest?.options?.prefix || '') }),
        ...((probe || trial.column) && { repeat: 1 }),
      },
      ...(prompts.length < suite.prompts.length && { prompts }),
      ...(providers.length < suite.providers.length && { providers }),
    };
  };
  return {
    byId,
    idOf: (trial) => idOf(trial, settings),
    markAsWholeRun(trials) {
      marks = planMarks(new Map(trials.map((trial) => [trial, idOf(trial, settings)])), suite);
    },
    testOf,
  };
}
