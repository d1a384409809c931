// Adds a row's text on its way to the model, and takes it away again before the assertions run.
// A prompt's function gets the vars once promptfoo has loaded their files, and the provider gets that same object.

import { factsIn } from '../analysis/read/row-facts.js';
import { chatIn, shownText } from '../core/input-text.js';
import { shortened } from '../core/text.js';
import { mayBeCached } from '../promptfoo/cache.js';
import { endingOf, isFailure } from '../promptfoo/outcome.js';
import { entryOf, type ProviderEntry, type Setup, setupOf } from '../promptfoo/provider-setup.js';
import type { Response } from '../promptfoo/response.js';
import { safeMessage } from '../promptfoo/secrets.js';
import { around, exchanges, looksLikeChat, type Sides, withExchanges } from './arrange.js';
import type { CallContext, HostPrompt, HostProvider, Vars } from './host-suite.js';
import type { StressSlot } from './plan.js';
import { ROW_VAR, STRESS } from './rows.js';

/** What one call has had added. */
interface Addition {
  /** For the report. */
  text: string;
  /** The prompt to send, or nothing if the text cannot stand in it. */
  prompt(rendered: string): string | undefined;
  /** The var without the added documents. */
  original(value: unknown): unknown;
  /** The var with them, kept for when promptfoo asks again after a throttle. */
  loaded?: unknown;
}

const GAP = '\n\n';
const LONGEST_RECORD = 20_000;
const BROKEN_CHAT =
  'The added text cannot stand in this chat prompt. Write the prompt as a list of role and content, and pass vars through "| dump" if it is not plain JSON.';

const additions = new WeakMap<Vars, Addition>();

/** The start and end of the added text, in about `LONGEST_RECORD` bytes whatever its script. */
const recordOf = (text: string): string =>
  shortened(text, 2 * Math.floor((LONGEST_RECORD / 2) * (text.length / Buffer.byteLength(text))));

function addDocuments(vars: Vars, name: string, { before, after }: Sides): Addition {
  const own = vars[name];
  const [head, tail] = [before.map((text) => text + GAP).join(''), after.map((text) => GAP + text).join('')];
  vars[name] = Array.isArray(own) ? [...before, ...own, ...after] : head + String(own).replace(/\n$/, '') + tail;
  return {
    text: `${head}[The test's own ${name}]${tail}`,
    prompt: (rendered) =>
      looksLikeChat(rendered) && rendered.trimStart().startsWith('[') && !chatIn(rendered) ? undefined : rendered,
    // promptfoo has by now filled in any templates in the test's own text.
    original: (value) => (typeof value === 'string' ? value.slice(head.length, value.length - tail.length) : own),
  };
}

function additionFor({ stressedTest, load, draw, position }: StressSlot, vars: Vars, name: string): Addition {
  const own = position ? [vars[name]].flat() : stressedTest.own;
  if (!own.every((text) => typeof text === 'string'))
    throw new Error(`This test's ${name} is not text, so it cannot be stressed.`);
  const { distractors } = stressedTest.choose(load, draw, own) ?? {};
  if (!distractors) throw new Error('Too little is left to add to this test. Add documents, or lower the loads.');
  if (position) return addDocuments(vars, name, around(distractors, position));
  const turns = exchanges(distractors);
  return {
    text: shownText(JSON.stringify(turns)),
    prompt: (rendered) => withExchanges(rendered, turns),
    original: (value) => value,
  };
}

export function stressedPrompt(prompt: HostPrompt, slots: ReadonlyMap<string, StressSlot>, name: string): HostPrompt {
  return {
    ...prompt,
    // promptfoo calls this on a copy of the prompt that has the test's prefix and suffix.
    function(this: HostPrompt | undefined, context) {
      const slot = slots.get(String(context.vars[ROW_VAR]));
      delete context.vars[ROW_VAR];
      if (slot) additions.set(context.vars, additionFor(slot, context.vars, name));
      return prompt.function ? prompt.function.call(this, context) : (this ?? prompt).raw;
    },
  };
}

/**
 * A failed call must reach promptfoo as an error. Otherwise the user's transform and graders would get the server's
 * error page, and a transform that threw on it would look like a test that broke.
 */
function withPlainError(response: Response, { id, config }: ProviderEntry, setup: Setup, prompt: string): Response {
  const { outcome, problem = '' } = response.error
    ? { outcome: 'error' as const, problem: String(response.error) }
    : endingOf({ providerId: id, setup, row: prompt, response });
  return isFailure(outcome) ? { ...response, error: safeMessage(problem, id, config) } : response;
}

/** A reply says that its row's text was added. Without that, a report takes the call for an error. */
export function stressProvider(provider: HostProvider, name: string): void {
  const entry = entryOf(provider) as ProviderEntry;
  const { cap, window } = setupOf(entry);
  const attentionSetup = { cap, window, mayBeCached: mayBeCached(entry.id) };
  const call = provider.callApi.bind(provider);
  const ask = async (prompt: string, context: CallContext, options: unknown, notes: object): Promise<Response> => {
    const response = await call(prompt, context, options).catch((error) => {
      if (error instanceof Error) error.message = safeMessage(error.message, entry.id, entry.config);
      throw error;
    });
    const metadata = { ...response.metadata, attentionSetup, ...notes };
    return { ...withPlainError(response, entry, { cap, window }, prompt), metadata };
  };

  provider.callApi = async (rendered: string, context?: CallContext, options?: unknown): Promise<Response> => {
    const vars = context?.vars;
    const addition = vars && additions.get(vars);
    const facts = factsIn(context?.test?.metadata);
    if (!context || (!addition && facts?.suite !== STRESS)) return call(rendered, context, options);
    // Each sample asks load 0 again. From the cache, that would be the same evidence twice.
    if (!addition) return ask(rendered, facts?.draw === '0' ? context : { ...context, bustCache: true }, options, {});
    const prompt = addition.prompt(rendered);
    if (prompt === undefined) return { error: BROKEN_CHAT };
    addition.loaded ??= vars[name];
    if (name in vars) vars[name] = addition.loaded;
    try {
      const response = await ask(prompt, context, options, { attentionAdded: recordOf(addition.text) });
      return { ...(prompt !== rendered && { prompt }), ...response };
    } finally {
      if (name in vars) vars[name] = addition.original(addition.loaded);
    }
  };
}
