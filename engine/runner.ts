// The one runner. It makes a policy's trials into promptfoo tests, asks them as a round, and reads the results.
import { setupsOf } from '../analysis/read/columns.js';
import { fromPromptfoo } from '../analysis/read/promptfoo-result.js';
import type { RequestSize } from '../analysis/read/result.js';
import { sum } from '../core/groups.js';
import type { Suite } from '../core/suite.js';
import { countTokens } from '../core/tokens.js';
import type { EvalSettings } from '../promptfoo/eval-settings.js';
import type { HostResult, HostSuite, HostTest } from '../promptfoo/host-suite.js';
import { outputText, type Response, usageOf } from '../promptfoo/response.js';
import { withSpareFacts } from './calls/wrap-calls.js';
import type { Runner } from './drive.js';
import { askRound } from './rounds.js';

/** How a job's trials become promptfoo tests. */
export interface TrialRows<Trial> {
  /** The prompts, providers and defaults that the tests run with. */
  suite: HostSuite;
  testOf(trial: Trial): HostTest;
  size(trial: Trial): number;
  /** The benchmark suites whose rows these are, if any. */
  suites?: readonly Suite[];
  /** The rows only help to plan the run. They are paid for and journaled like any others, and are not stored with it. */
  isDiagnostic?: boolean;
  /** How many times each row is asked, if not once. */
  repeat?: number;
}

/** What a stress run sent that is not in the rendered prompt: added turns, tools, or vars in a request's body. */
function besidePrompt({ metadata }: Response, prompt: string): number {
  const request = metadata?.attentionRequest as RequestSize | undefined;
  return request ? Math.max(0, request.tokens - countTokens(prompt)) : 0;
}

/**
 * A result's tokens with its graders', as they were reported, or else as we count them. A reply from the journal counts
 * too, so that a resumed search meets its budget at the same point.
 */
function tokensOf({ response = {}, prompt, gradingResult }: HostResult): number {
  const reply = outputText(response.output);
  const call =
    usageOf(response).total ||
    (reply === '' ? 0 : countTokens(prompt.raw + reply) + besidePrompt(response, prompt.raw));
  return call + usageOf({ tokenUsage: gradingResult?.tokensUsed }).total;
}

export const roundSuite = <Trial>({ suite, testOf }: TrialRows<Trial>, trials: readonly Trial[]): HostSuite => ({
  ...suite,
  tests: trials.map(testOf).map(withSpareFacts),
  scenarios: [],
});

export interface RoundWatcher {
  /** Gives the suite to ask. */
  before(suite: HostSuite): Promise<HostSuite>;
  /** Gives the results that count. */
  after(results: readonly HostResult[]): readonly HostResult[];
}

export function roundRunner<Trial>(
  rows: TrialRows<Trial>,
  userHooks: readonly string[],
  settings: EvalSettings,
  watcher?: RoundWatcher,
): Runner<Trial> {
  const reading = { suites: rows.suites ?? [], setups: setupsOf(rows.suite.providers) };
  return {
    size: rows.size,
    async run(trials) {
      const planned = roundSuite(rows, trials);
      const suite = (await watcher?.before(planned)) ?? planned;
      const all = await askRound(suite, userHooks, { ...settings, repeat: rows.repeat ?? 1 });
      const round = watcher?.after(all) ?? all;
      const results = round.flatMap((result) => fromPromptfoo(result, 'This run', reading) ?? []);
      return { results, tokens: sum(round, tokensOf), isCut: round.length < all.length };
    },
  };
}
