// A regression test whose case cannot be written into its vars holds the case in its metadata. The beforeAll hook applies it.
import { InputError } from '../core/input-error.js';
import { inSession } from '../engine/calls/sessions.js';
import type { CallWrapper } from '../engine/calls/wrap-calls.js';
import type { HostSuite, HostTest } from '../promptfoo/host-suite.js';
import { entryOf, type ProviderEntry } from '../promptfoo/provider-setup.js';
import { valueAt } from '../promptfoo/records.js';
import { withToolsSent } from '../promptfoo/tools/deliver.js';
import { toolLoader, toolSlot } from '../promptfoo/tools/own-tools.js';
import type { Case } from './axes/axis.js';
import { STRESS_AXES } from './axes/list.js';
import { formatCase, readKeptCase } from './stored-case.js';

export const KEPT_VERSION = 1;

export const HOOK_ADVICE =
  "This test needs a hook. Put export * from 'promptfoo-attention' in attention.mjs, and list file://attention.mjs:beforeAll under the config's extensions.";

/** A template that cannot be rendered, so that no call is paid for. */
const REFUSAL = `{{ "${HOOK_ADVICE}"() }}`;
/** A prompt that is code ignores a prefix, so an assertion stands guard too. */
const GUARD = { type: 'javascript', value: `({ pass: false, score: 0, reason: "${HOOK_ADVICE}" })` };

/** A test that fails, and says why, until the hook has taken its guards off. */
export function needingHook(test: HostTest, testCase: Case, defaultTest: HostTest | undefined): HostTest {
  const attentionKept = { ...(test.metadata?.attentionKept as object), case: formatCase(testCase) };
  const prefix = REFUSAL + (test.options?.prefix || defaultTest?.options?.prefix || '');
  return {
    ...test,
    options: { ...test.options, prefix },
    assert: [...(test.assert ?? []), GUARD],
    metadata: { ...test.metadata, attentionKept },
  };
}

function caseOf(test: HostTest | undefined): Case | undefined {
  const text = valueAt(test, 'metadata.attentionKept.case');
  const found = readKeptCase(text);
  if (text === undefined || (found && STRESS_AXES.some(({ name }) => name === found.axis))) return found;
  throw new InputError(
    `The case in the test "${test?.description}" is damaged, or from a newer promptfoo-attention. Write it again with explain --keep.`,
  );
}

function unguarded(test: HostTest): HostTest {
  const prefix = String(test.options?.prefix ?? '').replace(REFUSAL, '');
  return {
    ...test,
    options: { ...test.options, prefix },
    assert: test.assert?.filter(({ value }) => value !== GUARD.value),
  };
}

const wrapped = new WeakSet<object>();

export function withKeptCases(suite: HostSuite, folder: string): HostSuite {
  const loadTools = toolLoader(folder);
  const applying: CallWrapper =
    (call, entry, provider) =>
    async (prompt, context = {}, options) => {
      const testCase = caseOf(context.test);
      const axis = STRESS_AXES.find(({ name }) => name === testCase?.axis);
      // A grader's call has the test too, and no prompt of the config's.
      if (!testCase || !axis || !suite.prompts.some(({ label }) => label === context.prompt?.label))
        return call(prompt, context, options);
      const { vars = {} } = context;
      const slot = toolSlot(entryOf(provider) as ProviderEntry, context.prompt?.config);
      const given = { vars, prompt, providerId: entry.id, tools: await loadTools(slot, vars) };
      if (axis.changes === 'tools' && !given.tools)
        return { error: 'This test adds to the tools of a provider that has none.' };
      const { prompt: sent = prompt, tools, earlier: attentionEarlier } = axis.apply(given, testCase);
      const sending = { ...context, attentionEarlier };
      return slot && tools
        ? withToolsSent(provider, slot, tools, sending, (final) => call(sent, final, options))
        : call(sent, sending, options);
    };
  for (const provider of suite.providers.filter((each) => !wrapped.has(each) && wrapped.add(each))) {
    const entry = entryOf(provider) as ProviderEntry;
    const bare = provider.callApi.bind(provider);
    const withCase = applying(inSession(bare, entry, provider), entry, provider);
    provider.callApi = (prompt, context, options) =>
      (caseOf(context?.test) ? withCase : bare)(prompt, context, options);
  }
  return { ...suite, tests: suite.tests?.map((test) => (caseOf(test) ? unguarded(test) : test)) };
}
