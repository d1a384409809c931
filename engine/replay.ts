// Turns the results of a search's rounds into the rows of the worker's own eval, which stores them as one run.
// That eval calls no model and no grader. Each row is given the response and the grade that it already has.
import { digest } from '../core/identity.js';
import { type HostResult, type HostSuite, type HostTest, PROVIDER_ERROR } from '../promptfoo/host-suite.js';
import { errorIn } from '../promptfoo/outcome.js';
import { providerName } from '../promptfoo/provider-setup.js';
import { pickFields } from '../promptfoo/records.js';
import { failedStatus, type Response } from '../promptfoo/response.js';
import { presetGrade } from './calls/preset-grade.js';

/** A symbol survives promptfoo's copying of a test, and is left out when the test is stored. */
const RESULT = Symbol('result');

type ReplayedTest = HostTest & { [RESULT]?: HostResult };

/** These options have been applied to the result already. */
const APPLIED = /^(transform|postprocess|transformVars|repeat)$/;

export const replayedResult = (test: HostTest | undefined): HostResult | undefined => (test as ReplayedTest)?.[RESULT];

function responseOf({ response = {}, error, failureReason }: HostResult): Response {
  if (!failedStatus(response))
    return failureReason === PROVIDER_ERROR ? { ...response, error: response.error || error } : response;
  // promptfoo would end the eval at a status such as 401, and the rows after it would be lost.
  return { ...response, error: errorIn(response), metadata: { ...response.metadata, http: undefined } };
}

/** Call it with the result that promptfoo is about to store. */
export function restorePrompt(stored: HostResult, asked: HostResult): void {
  stored.prompt.raw = asked.prompt.raw;
}

/**
 * Each provider must have a name of its own, from `labelNamesakes`. Even so, a row cannot select its provider by that name, which promptfoo
 * also matches against ids and the start of other labels. So each provider gets its own copy of each prompt, and a row
 * selects that copy by its id.
 *
 * Nothing is rendered again, since a prompt or a var may be code that would now give other text. A row starts with blank
 * vars, and gets its own back at its call. It gets its prompt back from `restorePrompt`.
 */
export function replaySuite(suite: HostSuite, results: readonly HostResult[]): HostSuite {
  const columnOf = (provider: unknown, prompt: string): string => digest([provider, prompt]);
  const columns = new Map(
    suite.providers
      .map(providerName)
      .map((name) => [
        name,
        suite.prompts.map((prompt) => ({ ...prompt, id: columnOf(name, prompt.label), function: () => '-' })),
      ]),
  );
  for (const provider of suite.providers) {
    provider.delay = 0;
    provider.prompts = undefined;
    provider.transform = undefined;
    provider.callApi = async (_prompt, { test = {}, vars = {} } = {}) => {
      const result = replayedResult(test) as HostResult;
      const { prompts, providers } = result.testCase;
      Object.assign(test, { prompts, providers, vars: result.testCase.vars });
      Object.assign(vars, result.vars ?? test.vars);
      if (result.gradingResult) presetGrade(test, result.gradingResult);
      return responseOf(result);
    };
  }
  const tests = results.map(
    (result): ReplayedTest => ({
      ...result.testCase,
      options: {
        ...pickFields(result.testCase.options ?? {}, (name) => !APPLIED.test(name)),
        disableVarExpansion: true,
      },
      vars: Object.fromEntries(
        Object.keys(result.testCase.vars ?? {}).flatMap((name) =>
          !result.vars || name in result.vars ? [[name, '']] : [],
        ),
      ),
      providers: undefined,
      prompts: [columnOf(providerName(result.provider), result.prompt.label)],
      [RESULT]: result,
    }),
  );
  return {
    ...suite,
    prompts: [...columns.values()].flat(),
    providerPromptMap: Object.fromEntries([...columns].map(([label, prompts]) => [label, prompts.map(({ id }) => id)])),
    tests,
    scenarios: [],
    // Each test has had the defaults merged into it.
    defaultTest: {},
  };
}
