// Rehearses one row: promptfoo renders it as in a run, for a provider that makes no call.
import type { PromptfooResult } from '../analysis/read/promptfoo-result.js';
import { type CallWrapper, wrapCalls } from '../engine/calls/wrap-calls.js';
import { askRound } from '../engine/rounds.js';
import type { EvalSettings } from '../promptfoo/eval-settings.js';
import type { HostProvider, HostSuite, HostTest } from '../promptfoo/host-suite.js';
import { runsPrompt } from '../promptfoo/lists.js';
import { entryOf, type ProviderEntry } from '../promptfoo/provider-setup.js';
import { toolSlot } from '../promptfoo/tools/own-tools.js';
import type { Request } from './axes/axis.js';
import type { StressTrial } from './plan.js';

/** promptfoo runs no transform and no grader on an error. */
const NOT_SENT = 'This request is a preview, and was not sent.';

export interface Stage {
  /** With the prompts that add each row's items. */
  suite: HostSuite;
  wrapper: CallWrapper;
  testOf(trial: StressTrial): HostTest;
}

/** `sent` is what the provider was given. It is undefined if the row could not be rendered. */
export async function rehearsal(
  trial: StressTrial,
  { suite, wrapper, testOf }: Stage,
  settings: EvalSettings,
): Promise<{ result: PromptfooResult | undefined; sent: Request | undefined }> {
  const real = trial.test.providers[0] as HostProvider;
  let sent: Request | undefined;
  const provider: HostProvider = {
    id: () => real.id(),
    label: real.label,
    config: real.config,
    async callApi(prompt, { vars, prompt: own, attentionEarlier = [] } = {}) {
      const tools = toolSlot(entryOf(provider) as ProviderEntry, own?.config)?.written;
      sent = {
        prompt,
        vars: { ...vars },
        tools: Array.isArray(tools) ? tools : undefined,
        earlier: [...attentionEarlier],
      };
      return { error: NOT_SENT };
    },
  };
  wrapCalls([provider], [wrapper]);
  const prompt = trial.test.prompts.find((each) => runsPrompt(real, each, suite));
  const prompts = suite.prompts.filter(({ label }) => label === prompt?.label).slice(0, 1);
  const test = { ...testOf(trial), prompts: undefined, providers: undefined };
  const defaultTest = { ...suite.defaultTest, prompts: undefined, providers: undefined };
  const alone = { ...suite, providers: [provider], prompts, defaultTest, tests: [test], scenarios: [] };
  const [result] = await askRound(alone, [], { ...settings, delay: 0 });
  return { result: result as PromptfooResult | undefined, sent };
}
