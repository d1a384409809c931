// Runs the probes of a stress plan, and takes out the rows that would prove nothing. probe-policy.ts says why.
import { groupBy } from '../core/groups.js';
import { InputError } from '../core/input-error.js';
import { drive, type Runner } from '../engine/drive.js';
import { isModelApi } from '../promptfoo/families.js';
import type { HostProvider } from '../promptfoo/host-suite.js';
import { runsPrompt } from '../promptfoo/lists.js';
import { entryOf, providerName, shownNameOf } from '../promptfoo/provider-setup.js';
import { formatLeftOut, type LeftOut } from './applicability.js';
import type { StressRun } from './axes/axis.js';
import { type StressedTest, type StressPlan, type StressTrial, withoutProviders } from './plan.js';
import { type Probe, type ProbeTarget, probePolicy } from './probe-policy.js';
import { expectationsOf } from './sources/expectations.js';

export interface Target extends ProbeTarget<StressedTest> {
  provider: HostProvider;
  trialOf(probe: Probe<StressedTest>): StressTrial;
}

function targetOf(
  provider: HostProvider,
  tests: StressedTest[],
  trials: ReadonlyMap<StressedTest, StressTrial[]>,
  run: StressRun,
): Target {
  const { axis, levels } = tests[0] as StressedTest;
  const isSeen =
    (levels ?? axis.withholding)?.isSeenBy?.(provider) ?? (isModelApi(provider.id()) || provider.id() === 'echo');
  const canWithhold = levels
    ? levels.withheld !== undefined
    : axis.changes !== 'vars' || axis.withholding !== undefined;
  const isDependent = (test: StressedTest): boolean => {
    const { isAboutForm, isRefusal } = expectationsOf(test.source, test.prompts, run.folder);
    return !isAboutForm && !isRefusal && (!isSeen || axis.withholding?.wantsOwnFact(test, run) === true);
  };
  const name = providerName(provider);
  return {
    provider,
    tests,
    dependent: canWithhold ? tests.filter(isDependent) : [],
    isSeen,
    isWithholdingSure: !levels,
    isOwnAgent: axis.changes === 'tools' && !isSeen,
    trialOf({ test, kind, attempt }) {
      const own = trials.get(test) as StressTrial[];
      const model = (kind === 'loaded' ? own.at(-1) : own[0]) as StressTrial;
      const providers = test.providers.filter((each) => providerName(each) === name);
      const prompts = test.prompts.filter((prompt) => runsPrompt(provider, prompt, run.suite)).slice(0, 1);
      const load = kind === 'withheld' ? (levels?.withheld ?? 0) : model.load;
      return { ...model, test: { ...test, providers, prompts }, load, probe: { kind, attempt, provider: name } };
    },
  };
}

/** One for each provider on each axis. Rows choose their providers by name, so two of one name are probed as one. */
export function probeTargets({ trials, run }: StressPlan): Target[] {
  const byTest = groupBy(trials, ({ test }) => test);
  const pairs = [...byTest.keys()].flatMap((test) => test.providers.map((provider) => ({ test, provider })));
  return [...groupBy(pairs, ({ test, provider }) => `${test.axis.name} ${providerName(provider)}`).values()].map(
    (group) => targetOf(group[0]?.provider as HostProvider, [...new Set(group.map(({ test }) => test))], byTest, run),
  );
}

/** The probes that are known beforehand. A few more may follow. */
export const firstProbes = (targets: readonly Target[]): StressTrial[] =>
  targets.flatMap(({ dependent, isSeen, tests, trialOf }) => [
    ...dependent.map((test) => trialOf({ test, kind: 'withheld', attempt: 0 })),
    ...(isSeen || dependent.length > 0
      ? []
      : tests.slice(0, 1).map((test) => trialOf({ test, kind: 'control', attempt: 0 }))),
  ]);

/** Words for a test that passes without its material, and for a provider that gives no sign of reading it. */
function reasonsFor(
  { tests, dependent }: Target,
  run: StressRun,
): Record<'independent' | 'unproven' | 'advice', string> {
  const { axis, levels } = tests[0] as StressedTest;
  const what = levels ? levels.unit : (axis.withholding?.what(run) ?? 'its prompt');
  const without = levels ? `with ${what}=${levels.withheld}` : `without ${what}`;
  const seen =
    dependent.length > 0
      ? `no test that passes as written gets a wrong reply ${without}`
      : 'it reports no more prompt tokens under load';
  const proof = `If it does read ${what}, have it report tokenUsage.prompt, or add a test that fails ${without}. If you are sure, add --no-probe.`;
  return {
    independent: `it passes ${without}, so a load would prove nothing`,
    unproven: `nothing shows that it reads ${what}: ${seen}`,
    advice: [axis.withholding?.advice(run), proof].filter(Boolean).join('\n'),
  };
}

const DROPS_ITEMS = {
  unproven: 'it reports no more prompt tokens under the heaviest load, so what is added does not reach its model',
  advice: 'If dropping that is how your application works, or its count of tokens is not real, add --no-probe.',
};

/** The trials that are left, and what to tell the user. */
export async function runProbes(
  { trials, run }: StressPlan,
  targets: readonly Target[],
  runner: Runner<StressTrial>,
  idOf: (trial: StressTrial) => string,
): Promise<{ trials: StressTrial[]; notes: string[] }> {
  const leftOut: LeftOut[] = [];
  const advice = new Set<string>();
  const dropped = new Map<StressedTest, string[]>();
  for (const target of targets) {
    const { provider, tests, trialOf } = target;
    const policy = probePolicy(target, (probe) => idOf(trialOf(probe)));
    const ask: Runner<Probe<StressedTest>>['run'] = async (probes) => {
      const { results, tokens } = await runner.run(probes.map(trialOf));
      return { results: results.filter((result) => result.provider === providerName(provider)), tokens };
    };
    // The run's own meter holds it to its budget.
    const { answer } = await drive(policy, { size: () => 1, run: ask }, Number.POSITIVE_INFINITY);
    const name = shownNameOf(entryOf(provider) ?? {});
    if (answer.failure)
      throw new InputError(
        `The first calls to ${name} all failed, so no loaded call was made. It said: ${answer.failure}`,
      );

    const reasons = { ...reasonsFor(target, run), ...(answer.dropsItems && DROPS_ITEMS) };
    const axis = tests[0]?.axis.name as string;
    const where = run.suite.providers.length > 1 ? `${axis} for ${name}` : axis;
    const named = (some: readonly StressedTest[], why: string): LeftOut[] =>
      some.map(({ source }) => ({ kind: 'test', name: source.label, axis: where, why }));
    leftOut.push(...named(answer.independent, reasons.independent));
    if (answer.unproven.length === tests.length) leftOut.push({ kind: 'provider', name, axis, why: reasons.unproven });
    else leftOut.push(...named(answer.unproven, 'no other test shows that added text would arrive'));
    if (answer.unproven.length > 0) advice.add(reasons.advice);
    if (answer.independent.length === tests.length && tests[0]?.axis.changes === 'vars')
      advice.add('The model knows these answers already. Ask about facts that only the documents hold.');
    for (const test of [...answer.independent, ...answer.unproven])
      dropped.set(test, [...(dropped.get(test) ?? []), providerName(provider)]);
  }

  return { trials: withoutProviders(trials, dropped), notes: [...formatLeftOut(leftOut), ...advice] };
}
