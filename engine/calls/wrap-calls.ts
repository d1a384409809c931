// The engine acts on a call by wrapping its provider's `callApi`. Each concern is one wrapper, in a file of its own.
import { factsIn } from '../../analysis/read/row-facts.js';
import type { CallApi, HostProvider, HostTest } from '../../promptfoo/host-suite.js';
import { entryOf, type ProviderEntry } from '../../promptfoo/provider-setup.js';
import { safeMessage } from '../../promptfoo/secrets.js';

export type CallWrapper = (call: CallApi, entry: ProviderEntry, provider: HostProvider) => CallApi;

/** Gives every call a response, with its own time in it. So no wrapper has to catch, and no wait counts as latency. */
const settled: CallWrapper = (call, entry) => async (prompt, context, options) => {
  const start = Date.now();
  try {
    const response = await call(prompt, context, options);
    return { ...response, latencyMs: response.latencyMs ?? Date.now() - start };
  } catch (error) {
    if (options?.abortSignal?.aborted) throw error;
    return { error: safeMessage(String((error as Error)?.message ?? error), entry.id, entry.config) };
  }
};

type RowTest = HostTest & { attentionSpare?: HostTest['metadata'] };

/** A user's beforeEach hook may replace a test's metadata. So a row also carries it in a field of its own, until its call. */
export const withSpareFacts = (test: HostTest): RowTest => ({ ...test, attentionSpare: test.metadata });

function restoreFacts(test: RowTest): void {
  const facts = factsIn(test.attentionSpare);
  if (facts && factsIn(test.metadata)?.id !== facts.id)
    test.metadata = { ...test.attentionSpare, ...test.metadata, attentionFacts: facts };
  delete test.attentionSpare;
}

/**
 * Puts wrappers around the calls for a run's rows, the first one outermost. Other calls pass by them: a test that is no
 * part of the run, or a grader's call to a provider that is also under test. `isOfRun` is given a row's id.
 */
export function wrapCalls(
  providers: readonly HostProvider[],
  wrappers: readonly CallWrapper[],
  isOfRun: (id: string) => boolean = () => true,
): void {
  for (const provider of new Set(providers)) {
    const entry = entryOf(provider) as ProviderEntry;
    const bare = provider.callApi.bind(provider);
    const wrapped = [...wrappers, settled].reduceRight((call, wrap) => wrap(call, entry, provider), bare);
    provider.callApi = (prompt, context, options) => {
      if (context?.test) restoreFacts(context.test);
      const row = factsIn(context?.test?.metadata);
      return (row && isOfRun(String(row.id)) ? wrapped : bare)(prompt, context, options);
    };
  }
}
