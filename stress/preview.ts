// `--preview`: one loaded request for each axis. promptfoo renders it as in a run, for providers that make no call.
import type { PromptfooResult } from '../analysis/read/promptfoo-result.js';
import { groupBy } from '../core/groups.js';
import { printable } from '../core/text.js';
import { wrapCalls } from '../engine/calls/wrap-calls.js';
import { askDiagnosticRound } from '../engine/rounds.js';
import type { EvalSettings } from '../promptfoo/eval-settings.js';
import type { HostProvider } from '../promptfoo/host-suite.js';
import { runsPrompt } from '../promptfoo/lists.js';
import type { Expansion } from './expand.js';
import { controlOf, type StressTrial } from './plan.js';
import { requestOf } from './show-request.js';

/** promptfoo runs no transform and no grader on an error. */
const NOT_SENT = 'This request is a preview, and was not sent.';

/** The first test at its lightest load, and at the middle one of its positions. */
function sampleOf(trials: readonly StressTrial[]): StressTrial {
  const first = trials.find((trial) => trial.load !== controlOf(trial.test)) as StressTrial;
  const alike = trials.filter(({ test, load, draw }) => test === first.test && load === first.load && draw === 0);
  return alike[Math.floor(alike.length / 2)] as StressTrial;
}

export async function previewOf(
  { trials, testOf, suite, wrapper }: Expansion,
  settings: EvalSettings,
): Promise<string> {
  const parts: string[] = [];
  for (const trial of [...groupBy(trials, ({ test }) => test.axis).values()].map(sampleOf)) {
    const real = trial.test.providers[0] as HostProvider;
    const provider: HostProvider = {
      id: () => real.id(),
      label: real.label,
      config: real.config,
      callApi: async () => ({ error: NOT_SENT }),
    };
    wrapCalls([provider], [wrapper]);
    const prompt = trial.test.prompts.find((each) => runsPrompt(real, each, suite));
    const prompts = suite.prompts.filter(({ label }) => label === prompt?.label).slice(0, 1);
    const test = { ...testOf(trial), prompts: undefined, providers: undefined };
    const defaultTest = { ...suite.defaultTest, prompts: undefined, providers: undefined };
    const [result] = await askDiagnosticRound(
      { ...suite, providers: [provider], prompts, defaultTest, tests: [test], scenarios: [] },
      [],
      { ...settings, delay: 0 },
    );
    const isRendered = result?.response?.error === NOT_SENT;
    parts.push(
      `PREVIEW of ${test.description}`,
      isRendered ? requestOf(result as PromptfooResult) : `It cannot be made: ${result?.error?.split('\n')[0]}`,
    );
  }
  return printable(`${parts.join('\n\n')}\n`, true);
}
