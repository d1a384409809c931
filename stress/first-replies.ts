// Asks tests as they are written, before the run, for an axis that builds on the application's own replies.
import { passed } from '../analysis/own-tests.js';
import { groupBy } from '../core/groups.js';
import type { Runner } from '../engine/drive.js';
import { entryOf, nameOf, type ProviderEntry, shownNameOf } from '../promptfoo/provider-setup.js';
import { formatLeftOut, type LeftOut } from './applicability.js';
import type { StressRun } from './axes/axis.js';
import { type StressedTest, type StressTrial, withoutProviders } from './plan.js';
import { columnOf } from './sources/own-exchanges.js';

export function firstReplyTrials(trials: readonly StressTrial[], run: StressRun): StressTrial[] {
  return [...groupBy(trials, ({ test }) => test)].flatMap(([test, [unloaded]]) =>
    test.axis.firstReplies?.areNeeded(test, run) && unloaded
      ? { ...unloaded, probe: { kind: 'first reply' as const, attempt: 0, provider: '' } }
      : [],
  );
}

/** stress/attach.ts has put each reply into `run.firstReplies` by the time that the round ends. */
export async function askFirstReplies(
  trials: readonly StressTrial[],
  run: StressRun,
  runner: Runner<StressTrial>,
  idOf: (trial: StressTrial) => string,
): Promise<{ trials: StressTrial[]; notes: string[]; tokens: number }> {
  const asked = firstReplyTrials(trials, run);
  const { results, tokens } = asked.length > 0 ? await runner.run(asked) : { results: [], tokens: 0 };
  const byId = groupBy(results, ({ row }) => row.id);
  const dropped = new Map<StressedTest, string[]>();
  const leftOut = new Map<string, LeftOut>();
  for (const trial of asked) {
    const { test } = trial;
    for (const result of byId.get(idOf(trial)) ?? []) {
      const reply = run.firstReplies.get(columnOf(result.provider, result.prompt))?.get(test.source);
      const provider = test.providers
        .map((each) => entryOf(each) as ProviderEntry)
        .find((each) => nameOf(each) === result.provider);
      if (!reply || !provider || !result.grade) continue;
      reply.passed = passed(result);
      const why = test.axis.firstReplies?.whyNot(reply, provider, test);
      if (!why) continue;
      dropped.set(test, [...(dropped.get(test) ?? []), result.provider]);
      leftOut.set(`${result.provider} ${why}`, {
        kind: 'provider',
        name: shownNameOf(provider),
        axis: test.axis.name,
        why,
      });
    }
  }
  return { trials: withoutProviders(trials, dropped), notes: formatLeftOut([...leftOut.values()]), tokens };
}
