// Adds a row's items on their way to the model, and takes them out of the vars again before the assertions run.
//
// There are two places to act. A prompt's function is called once promptfoo has loaded the vars' files, and before it
// renders the template, so an axis that changes vars acts there. The provider then gets that same object of vars with the
// rendered prompt, so an axis that changes the prompt acts there.
import { factsIn } from '../analysis/read/row-facts.js';
import { digest } from '../core/identity.js';
import type { CallWrapper } from '../engine/calls/wrap-calls.js';
import { BROKEN_CHAT, looksLikeChat } from '../promptfoo/chats.js';
import type { CallContext, HostPrompt, HostProvider, Vars } from '../promptfoo/host-suite.js';
import { buildsChatAsText, masked, maskedForChat, promptAsSent, unmasked } from '../promptfoo/masking.js';
import { writtenChat } from '../promptfoo/messages/read-chat.js';
import { entryOf, nameOf, type ProviderEntry, providerName } from '../promptfoo/provider-setup.js';
import { jsonIn, pickFields } from '../promptfoo/records.js';
import { tagsNaming } from '../promptfoo/templates.js';
import type { Case, Request, StressAxis, StressRun } from './axes/axis.js';
import { itemsFor, type StressTrial } from './plan.js';
import { excerptOf, replyNoter } from './reply-notes.js';
import { ROW_VAR } from './rows.js';
import { columnOf } from './sources/own-exchanges.js';
import { storeCase } from './stored-case.js';

const NOT_ROUTED =
  "This provider was left out of this row, but promptfoo takes another provider's label for the start of its id. Change that label.";

/** What is being added to one call. */
interface Addition {
  testCase: Case;
  /** The vars that the axis changed, before and after. What it added is masked. */
  before: Vars;
  after: Vars;
  /** Those vars once promptfoo has rendered any templates in them, with the items and without. */
  rendered?: { loaded: Vars; plain: Vars };
}

export interface Attachment {
  prompt(prompt: HostPrompt): HostPrompt;
  wrapper: CallWrapper;
}

/** A var as the assertions of a plain eval would see it: without the items, but with its own templates rendered. */
function withoutItems(before: unknown, after: unknown, rendered: unknown): unknown {
  if (typeof before !== 'string' || typeof after !== 'string' || typeof rendered !== 'string') return before;
  const text = before.replace(/\n$/, '');
  const start = after.indexOf(text);
  if (start < 0 || rendered === after) return text;
  const charactersBehind = after.length - start - text.length;
  return rendered.slice(start, rendered.length - charactersBehind);
}

/** They are kept from the first call, because promptfoo calls again after a throttle, when the items have been taken out. */
function renderedVars(addition: Addition, vars: Vars): { loaded: Vars; plain: Vars } {
  const { before, after } = addition;
  addition.rendered ??= {
    // Another var may have had one of them filled into it.
    loaded: unmasked(pickFields(vars, (name) => name in after || typeof vars[name] === 'string')),
    plain: Object.fromEntries(
      Object.keys(after).map((name) => [name, withoutItems(before[name], after[name], vars[name])]),
    ),
  };
  return addition.rendered;
}

/** The vars with a case's items in them, masked for this prompt and provider. */
function maskedVars(axis: StressAxis, testCase: Case, vars: Vars, prompt: HostPrompt, providerId: string): Vars {
  const name = testCase.var;
  const own = vars[name];
  const isEscaped = tagsNaming(prompt.raw, name).some((tag) => /\bdump\b/.test(tag));
  const isInChatText = buildsChatAsText(prompt) && !isEscaped;
  const mask = (value: unknown): unknown => (isInChatText ? maskedForChat(value) : masked(value, providerId));
  const items = testCase.items.map((item) => ({ ...item, value: mask(item.value) }));
  const loaded = axis.apply({ vars }, { ...testCase, items }).vars;
  if (!isInChatText || typeof own !== 'string' || !String(loaded[name]).includes(own.trim())) return loaded;
  // The line breaks between the documents would break the chat too.
  const text = own.replace(/\n$/, '');
  return { ...loaded, [name]: String(loaded[name]).split(text).map(maskedForChat).join(text) };
}

/** What a probe sends in place of a prompt. A chat keeps its shape. */
function garbled(prompt: string): string {
  const chat = writtenChat(prompt);
  return chat?.withTurns([chat.turnOf({ role: 'user', content: 'Hello.' })]) ?? 'Hello.';
}

function requestToSend(
  { test: { axis }, probe }: StressTrial,
  testCase: Case,
  given: Required<Omit<Request, 'earlier'>>,
): Request | Error {
  const { prompt, providerId } = given;
  try {
    if (axis.changes === 'prompt')
      return probe?.kind === 'withheld' ? { ...given, prompt: garbled(prompt) } : axis.apply(given, testCase);
    if (testCase.items.length === 0) return given;
    // Added text with a quote in it breaks a JSON chat that the user's code builds without escaping its vars.
    if (looksLikeChat(prompt) && prompt.trimStart().startsWith('[') && !jsonIn(prompt)) throw new Error(BROKEN_CHAT);
    return { ...given, prompt: promptAsSent(prompt, providerId) };
  } catch (error) {
    return error as Error;
  }
}

const trialIn = (trials: ReadonlyMap<string, StressTrial>, context: CallContext | undefined): StressTrial | undefined =>
  trials.get(String(factsIn(context?.test?.metadata)?.id));

/** Sends the calls of an axis that sets a provider's config to the copy for their load. Call it before any wrapping. */
export function routeToCopies(providers: readonly HostProvider[], trials: ReadonlyMap<string, StressTrial>): void {
  for (const provider of providers) {
    const own = provider.callApi.bind(provider);
    provider.callApi = (prompt, context, options) => {
      const trial = trialIn(trials, context);
      return (trial?.test.levels?.callAt(provider, trial.load) ?? own)(prompt, context, options);
    };
  }
}

/** `trials` are by row id. `keepsTexts` is false if the user has told promptfoo to store no prompts or vars. */
export function attachment(
  trials: ReadonlyMap<string, StressTrial>,
  { options: { var: stressedVar }, firstReplies }: StressRun,
  keepsTexts: boolean,
): Attachment {
  const additions = new WeakMap<Vars, Addition>();
  const caseOf = ({ test, position, load }: StressTrial, items: Case['items']): Case => ({
    test: test.source.label,
    axis: test.axis.name,
    var: stressedVar,
    items,
    position,
    setting: test.levels && `${test.unit}=${load}`,
  });

  function itemsOf({ test, draw, load, addedItems }: StressTrial, vars: Vars, column: string): Case['items'] {
    const items = addedItems > 0 ? itemsFor(test, test.candidates(draw, vars, column), load) : [];
    if (!items) throw new Error('Too little is left to add to this test. Add documents, or lower the loads.');
    return items;
  }

  function addTo(vars: Vars, trial: StressTrial, prompt: HostPrompt, provider: Partial<ProviderEntry>): void {
    const { axis } = trial.test;
    const testCase = caseOf(trial, itemsOf(trial, vars, columnOf(nameOf(provider), prompt.label)));
    let loaded = vars;
    if (trial.probe?.kind === 'withheld') loaded = axis.withholding?.withhold(vars, stressedVar) ?? vars;
    else if (axis.changes === 'vars' && testCase.items.length > 0)
      loaded = maskedVars(axis, testCase, vars, prompt, provider.id ?? '');
    const after = pickFields(loaded, (name) => loaded[name] !== vars[name]);
    additions.set(vars, { testCase, before: pickFields(vars, (name) => name in after), after });
    Object.assign(vars, after);
  }

  const prompt: Attachment['prompt'] = (original) => ({
    ...original,
    // promptfoo calls this on a copy of the prompt that has the test's prefix and suffix.
    function(this: HostPrompt | undefined, context) {
      const [id = ''] = String(context.vars[ROW_VAR]).split(' ');
      delete context.vars[ROW_VAR];
      const trial = trials.get(id);
      if (trial) addTo(context.vars, trial, original, entryOf(context.provider) ?? {});
      return original.function ? original.function.call(this, context) : (this ?? original).raw;
    },
  });

  const wrapper: CallWrapper = (call, entry) => {
    const withNotes = replyNoter(entry);
    return async (rendered, context = {}, options) => {
      const { vars = {}, test = {} } = context;
      const trial = trialIn(trials, context);
      if (!trial) return call(rendered, context, options);
      if (!trial.test.providers.some((each) => providerName(each) === nameOf(entry))) return { error: NOT_ROUTED };
      // Each draw asks the same request again where nothing is added. From the cache, that would be the same evidence twice.
      // A probe stays out of the cache too, or a row of the run would be answered by it.
      const isAgain = trial.addedItems === 0 && trial.draw > 0;
      const fresh = isAgain || trial.probe ? { ...context, bustCache: true } : context;
      const addition = additions.get(vars);
      if (!addition) {
        const response = await call(rendered, fresh, options);
        if (trial.probe?.kind === 'first reply') {
          const column = columnOf(nameOf(entry), context.prompt?.label);
          const { output, sessionId } = response;
          const reply = { providerId: entry.id, prompt: rendered, output, sessionId, passed: false };
          firstReplies.set(column, (firstReplies.get(column) ?? new Map()).set(trial.test.source, reply));
        }
        if (keepsTexts) storeCase(test, caseOf(trial, []), {}, rendered, rendered);
        return withNotes(response, { prompt: rendered, vars });
      }

      const { axis } = trial.test;
      const { testCase } = addition;
      const { loaded, plain } = renderedVars(addition, vars);
      Object.assign(vars, loaded);
      try {
        const request = requestToSend(trial, testCase, { vars, prompt: rendered, providerId: entry.id });
        if (request instanceof Error) return { error: request.message };
        const { prompt: sent = rendered, earlier: attentionEarlier } = request;
        const response = await call(
          sent,
          { ...fresh, attentionInput: digest(testCase.items), attentionEarlier },
          options,
        );
        if (keepsTexts) storeCase(test, testCase, plain, rendered, sent);
        const noted = withNotes(
          response,
          { prompt: sent, vars },
          { excerpt: keepsTexts ? excerptOf(axis, testCase) : '', items: testCase.items },
        );
        return sent === rendered || !keepsTexts ? noted : { prompt: sent, ...noted };
      } finally {
        Object.assign(vars, plain);
      }
    };
  };
  return { prompt, wrapper };
}
