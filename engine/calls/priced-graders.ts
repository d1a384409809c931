// Finds what graders cost, for a budget in dollars.
//
// promptfoo keeps a grader's tokens and drops its cost. But it takes a loaded provider wherever a config may name a
// grader. So each named grader is loaded here, and handed to promptfoo with a meter on its calls.
import { InputError } from '../../core/input-error.js';
import { flatAssertions, isModelGraded } from '../../promptfoo/graders.js';
import type { HostAssertion, HostProvider, HostSuite, HostTest } from '../../promptfoo/host-suite.js';
import { importPromptfoo } from '../../promptfoo/install.js';
import { entryOf, shownNameOf } from '../../promptfoo/provider-setup.js';
import { isRecord, valueAt } from '../../promptfoo/records.js';
import type { Response } from '../../promptfoo/response.js';

const CALLS = ['callApi', 'callEmbeddingApi', 'callSimilarityApi', 'callClassificationApi', 'callModerationApi'];

/** A grader that is not named is promptfoo's own choice, which it makes where we cannot see. */
export function requireNamedGraders(tests: readonly HostTest[], defaultTest: HostTest = {}): void {
  const [unnamed] = tests.flatMap((test) =>
    test.options?.provider || defaultTest.options?.provider
      ? []
      : flatAssertions([...(defaultTest.assert ?? []), ...(test.assert ?? [])]).filter(
          ({ type, provider }) => isModelGraded(type) && !provider,
        ),
  );
  if (unnamed)
    throw new InputError(
      `A budget in dollars counts graders, and no grader is named for ${unnamed.type}. Name one under defaultTest.options.provider, or give the budget in tokens.`,
    );
}

/** The suite with its graders loaded. `onCall` gets each of their responses. */
export async function withPricedGraders(
  suite: HostSuite,
  folder: string,
  onCall: (grader: string, response: Response) => void,
): Promise<HostSuite> {
  const { loadApiProvider } = await importPromptfoo();
  const load = async (written: unknown): Promise<HostProvider> => {
    if (typeof valueAt(written, 'id') === 'function') return written as HostProvider;
    const options = isRecord(written) ? written : undefined;
    const context = { options, basePath: folder, env: valueAt(suite, 'env') };
    const underTest = suite.providers.find((each) => written === each.label || written === each.id());
    return underTest ?? ((await loadApiProvider(String(options?.id ?? written), context as object)) as HostProvider);
  };
  const metered = async (written: unknown): Promise<object> => {
    const grader = await load(written);
    const name = `the grader ${shownNameOf(entryOf(grader) ?? {})}`;
    const calls = CALLS.flatMap((method) => {
      const call = valueAt(grader, method);
      if (typeof call !== 'function') return [];
      const priced = async (...args: unknown[]): Promise<Response> => {
        const response = await call.apply(grader, args);
        onCall(name, response);
        return response;
      };
      return [[method, priced]];
    });
    const { label, config } = grader;
    return { id: () => grader.id(), label, config, toJSON: () => written, ...Object.fromEntries(calls) };
  };

  const loaded = new Map<unknown, Promise<object>>();
  /** A grader may also be a map from a kind of call, such as `text` or `embedding`, to its provider. */
  const graderFor = async (written: unknown): Promise<unknown> => {
    if (isRecord(written) && !written.id) {
      const kinds = Object.entries(written).map(async ([kind, each]) => [kind, await graderFor(each)]);
      return Object.fromEntries(await Promise.all(kinds));
    }
    const key = typeof valueAt(written, 'id') === 'string' ? JSON.stringify(written) : written;
    return (loaded.has(key) ? loaded : loaded.set(key, metered(written))).get(key);
  };
  const inAssertion = async (assertion: HostAssertion): Promise<HostAssertion> => ({
    ...assertion,
    ...(assertion.assert && { assert: await Promise.all(assertion.assert.map(inAssertion)) }),
    ...(Boolean(assertion.provider) && { provider: await graderFor(assertion.provider) }),
  });
  const inTest = async (test: HostTest): Promise<HostTest> => ({
    ...(await inAssertion({ assert: test.assert }).then(({ assert }) => ({ ...test, ...(assert && { assert }) }))),
    ...(Boolean(test.options?.provider) && {
      options: { ...test.options, provider: await graderFor(test.options?.provider) },
    }),
  });

  requireNamedGraders(suite.tests ?? [], suite.defaultTest);
  const tests = await Promise.all((suite.tests ?? []).map(inTest));
  return { ...suite, tests, defaultTest: suite.defaultTest && (await inTest(suite.defaultTest)) };
}
