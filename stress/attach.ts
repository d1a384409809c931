// Adds a row's items on their way to the model.
//
// There are two places to act. A prompt's function is called once promptfoo has loaded the vars' files, and before it
// renders the template, so an axis that changes vars acts there. The provider then gets that same object of vars with the
// rendered prompt, so an axis that changes the prompt or the tools acts there.
import { factsIn } from '../analysis/read/row-facts.js';
import { digest } from '../core/identity.js';
import type { CallWrapper } from '../engine/calls/wrap-calls.js';
import { BROKEN_CHAT, looksLikeChat } from '../promptfoo/chats.js';
import { isSwitchedOn } from '../promptfoo/eval-settings.js';
import type { CallContext, HostPrompt, HostProvider, Vars } from '../promptfoo/host-suite.js';
import { promptAsSent } from '../promptfoo/masking.js';
import { writtenChat } from '../promptfoo/messages/read-chat.js';
import { entryOf, nameOf, type ProviderEntry, providerName } from '../promptfoo/provider-setup.js';
import { jsonIn, pickFields } from '../promptfoo/records.js';
import type { Response } from '../promptfoo/response.js';
import { withToolsSent } from '../promptfoo/tools/deliver.js';
import { toolSlot } from '../promptfoo/tools/own-tools.js';
import type { CallFacts, Case, Request, StressRun } from './axes/axis.js';
import { noteCalls } from './call-notes.js';
import { type Addition, maskedVars, renderedVars } from './loaded-vars.js';
import { itemsFor, type StressTrial } from './plan.js';
import { excerptOf, replyNoter } from './reply-notes.js';
import { markAsStored, takeRowMark } from './row-mark.js';
import { columnOf } from './sources/own-exchanges.js';
import { filesDigest } from './sources/source-tests.js';
import { storeCase } from './stored-case.js';

const NOT_ROUTED =
  "This provider was left out of this row, but promptfoo takes another provider's label for the start of its id. Change that label.";

const LOST_TOOLS = 'This call has no tools to add to, though its test had some when the run was planned.';

type GivenRequest = Request & { prompt: string; providerId: string };

export interface Attachment {
  prompt(prompt: HostPrompt): HostPrompt;
  wrapper: CallWrapper;
}

/** What a probe sends in place of a prompt. A chat keeps its shape. */
function garbled(prompt: string): string {
  const chat = writtenChat(prompt);
  return chat?.withTurns([chat.turnOf({ role: 'user', content: 'Hello.' })]) ?? 'Hello.';
}

function requestToSend({ test: { axis }, probe }: StressTrial, testCase: Case, given: GivenRequest): Request | Error {
  const { prompt, providerId } = given;
  try {
    if (axis.changes !== 'vars' && probe?.kind === 'withheld')
      return axis.withholding?.withhold(given, testCase.var) ?? { ...given, prompt: garbled(prompt) };
    if (testCase.items.length === 0) return given;
    if (axis.changes !== 'vars') return { ...given, ...axis.apply(given, testCase) };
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

function itemsOf(trial: StressTrial, vars: Vars, call: CallFacts): Case['items'] {
  const { test, draw, load, addedItems } = trial;
  const items = trial.items ?? (addedItems > 0 ? itemsFor(test, test.candidates(draw, vars, call), load) : []);
  if (!items) throw new Error('Too little is left to add to this test. Use a larger pool, or lower the loads.');
  return items;
}

/** promptfoo's viewer shows a response's `prompt` as the request that was sent, and also in the column of a var of that name. */
const withPromptSent = (response: Response, prompt: string, hasPromptColumn: boolean): Response =>
  hasPromptColumn
    ? { ...response, metadata: { ...response.metadata, attentionSent: prompt } }
    : { prompt, ...response };

/** `trials` are by row id. */
export function attachment(trials: ReadonlyMap<string, StressTrial>, run: StressRun): Attachment {
  const {
    options: { var: stressedVar },
    firstReplies,
    evalSettings,
    loadTools,
  } = run;
  const strips = (part: string): boolean => isSwitchedOn(`PROMPTFOO_STRIP_${part}`, evalSettings);
  const keepsTexts = !strips('PROMPT_TEXT') && !strips('TEST_VARS');
  const hasPromptColumn = run.sources.some(({ vars }) => 'prompt' in vars);
  const origin = {
    config: evalSettings.configPath,
    from: process.cwd(),
    with: run.options.with,
    field: run.options.field,
  };
  const additions = new WeakMap<Vars, Addition>();
  const caseOf = ({ test, position, load }: StressTrial, items: Case['items']): Case => ({
    test: test.source.label,
    axis: test.axis.name,
    var: stressedVar,
    items,
    position,
    setting: test.levels && `${test.unit}=${load}`,
  });

  function addTo(vars: Vars, trial: StressTrial, prompt: HostPrompt, provider: Partial<ProviderEntry>): void {
    const { axis } = trial.test;
    const call = { column: columnOf(nameOf(provider), prompt.label) };
    const testCase = caseOf(trial, axis.changes === 'vars' ? itemsOf(trial, vars, call) : []);
    let loaded = vars;
    if (axis.changes === 'vars' && trial.probe?.kind === 'withheld')
      loaded = axis.withholding?.withhold({ vars }, stressedVar).vars ?? vars;
    else if (testCase.items.length > 0) loaded = maskedVars(axis, testCase, vars, prompt, provider.id ?? '');
    const after = pickFields(loaded, (name) => loaded[name] !== vars[name]);
    additions.set(vars, { testCase, before: pickFields(vars, (name) => name in after), after });
    Object.assign(vars, after);
  }

  const prompt: Attachment['prompt'] = (original) => ({
    ...original,
    // promptfoo calls this on the call's own copy of the prompt, which has the test's prefix and suffix.
    function(this: HostPrompt | undefined, context) {
      const trial = this && trials.get(takeRowMark(this) ?? '');
      const used = trial?.change?.prompt ?? original;
      if (this && used !== original) this.raw = this.raw.replace(original.raw, () => used.raw);
      if (trial) addTo(context.vars, trial, { ...used, label: original.label }, entryOf(context.provider) ?? {});
      return used.function ? used.function.call(this, context) : (this ?? used).raw;
    },
  });

  const wrapper: CallWrapper = (call, entry, provider) => {
    const withNotes = replyNoter(entry);
    return async (rendered, context = {}, options) => {
      const { vars = {}, test = {} } = context;
      const trial = trialIn(trials, context);
      if (!trial) return call(rendered, context, options);
      if (!trial.test.providers.some((each) => providerName(each) === nameOf(entry))) return { error: NOT_ROUTED };
      markAsStored(context);
      const { axis, source } = trial.test;
      const column = columnOf(nameOf(entry), context.prompt?.label);
      const slot = toolSlot(entryOf(provider) as ProviderEntry, context.prompt?.config);
      const tools = await loadTools(slot, vars);
      const addition = additions.get(vars);
      const { loaded = {}, plain = {} } = addition ? renderedVars(addition, vars) : {};
      Object.assign(vars, loaded);
      try {
        if (addition && axis.changes === 'tools' && !tools) return { error: LOST_TOOLS };
        const given = { vars, prompt: rendered, providerId: entry.id, tools };
        const isAppliedNow = addition && axis.changes !== 'vars';
        const items = isAppliedNow
          ? itemsOf(trial, vars, { column, prompt: rendered, tools })
          : addition?.testCase.items;
        const testCase = caseOf(trial, items ?? []);
        const request = addition ? requestToSend(trial, testCase, given) : given;
        if (request instanceof Error) return { error: request.message };

        const { prompt: applied = rendered, earlier: attentionEarlier }: Request = request;
        const sent = trial.change?.rewrite?.(applied, vars) ?? applied;
        // Each draw asks the same request again where nothing is added. From the cache, that would be the same evidence twice.
        // A probe stays out of the cache too, or a row of the run would be answered by it.
        const bustCache = context.bustCache || (trial.addedItems === 0 && trial.draw > 0) || trial.probe !== undefined;
        const sending = {
          ...context,
          ...(bustCache && { bustCache }),
          ...(addition && { attentionInput: digest(items), attentionEarlier }),
        };
        const send = (final: CallContext): Promise<Response> => call(sent, final, options);
        const response = await (slot && request.tools && request.tools !== tools
          ? withToolsSent(provider, slot, request.tools, sending, send)
          : send(sending));

        if (trial.probe?.kind === 'first reply') {
          const { output, sessionId } = response;
          const reply = { providerId: entry.id, prompt: rendered, output, sessionId, passed: false };
          firstReplies.set(column, (firstReplies.get(column) ?? new Map()).set(source, reply));
        }
        const own = { vars: plain, prompt: rendered, tools: axis.changes === 'tools' ? tools : undefined };
        if (keepsTexts) storeCase(test, testCase, own, sent, { ...origin, files: filesDigest(source, run.folder) });
        if (keepsTexts && tools && !strips('RESPONSE_OUTPUT'))
          noteCalls(test, response, { axis, testCase, given, request });
        const added = addition && { excerpt: keepsTexts ? excerptOf(axis, testCase) : '', items: testCase.items };
        const noted = withNotes(response, request, added);
        return sent === rendered || !keepsTexts ? noted : withPromptSent(noted, sent, hasPromptColumn);
      } finally {
        Object.assign(vars, plain);
      }
    };
  };
  return { prompt, wrapper };
}
