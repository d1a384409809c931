// Adds a row's items on their way to the model, and takes them out of the vars again before the assertions run.
//
// There are two places to act. A prompt's function is called once promptfoo has loaded the vars' files, and before it
// renders the template, so an axis that changes vars acts there. The provider then gets that same object of vars with the
// rendered prompt, so an axis that changes the prompt acts there.
import type { RequestSize } from '../analysis/read/result.js';
import { factsIn } from '../analysis/read/row-facts.js';
import { digest } from '../core/identity.js';
import { chatIn } from '../core/input-text.js';
import { shortened } from '../core/text.js';
import { estimateTokens } from '../core/tokens.js';
import type { CallWrapper } from '../engine/calls/wrap-calls.js';
import { mayBeCached } from '../promptfoo/cache.js';
import { BROKEN_CHAT, looksLikeChat } from '../promptfoo/chats.js';
import type { HostPrompt, Vars } from '../promptfoo/host-suite.js';
import { endingOf, isFailure } from '../promptfoo/outcome.js';
import { type ProviderEntry, type Setup, setupOf } from '../promptfoo/provider-setup.js';
import { pickFields } from '../promptfoo/records.js';
import type { Response } from '../promptfoo/response.js';
import { safeMessage } from '../promptfoo/secrets.js';
import { requestTemplate, usesVar } from '../promptfoo/templates.js';
import type { Case, StressAxis } from './axes/axis.js';
import { itemsFor, type StressTrial } from './plan.js';
import { ROW_VAR } from './rows.js';
import { storeCase } from './stored-case.js';

/** What is being added to one call. */
interface Addition {
  testCase: Case;
  /** The vars that the axis changed, before and after. */
  ownVars: Vars;
  loadedVars: Vars;
  /** Those vars as promptfoo then handed them to the provider, with any templates in them rendered. */
  renderedVars?: Vars;
}

export interface Attachment {
  prompt(prompt: HostPrompt): HostPrompt;
  wrapper: CallWrapper;
}

const LONGEST_RECORD = 20_000;

/** For a report: the start and end of what was added, in about `LONGEST_RECORD` bytes whatever its script. */
function recordOf(axis: StressAxis, testCase: Case): string {
  const asText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
  const text = axis.describe?.(testCase) ?? testCase.items.map(({ value }) => asText(value)).join('\n');
  return shortened(text, 2 * Math.floor((LONGEST_RECORD / 2) * (text.length / Buffer.byteLength(text))));
}

/** A var as the assertions of a plain eval would see it: without the items, but with its own templates rendered. */
function withoutItems(own: unknown, loaded: unknown, rendered: unknown): unknown {
  if (typeof own !== 'string' || typeof loaded !== 'string' || typeof rendered !== 'string') return own;
  const text = own.replace(/\n$/, '');
  const start = loaded.indexOf(text);
  if (start < 0 || rendered === loaded) return text;
  const charactersAfter = loaded.length - start - text.length;
  return rendered.slice(start, rendered.length - charactersAfter);
}

/** Added text with a quote in it breaks a JSON chat whose template does not escape its vars. */
const isBrokenChat = (prompt: string): boolean =>
  looksLikeChat(prompt) && prompt.trimStart().startsWith('[') && !chatIn(prompt);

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

/** `request` is an HTTP provider's template, which may carry vars beside the prompt or in its place. */
function requestSize(request: string, prompt: string, vars: Vars): RequestSize {
  const carried = Object.values(pickFields(vars, (name) => name !== 'prompt' && usesVar(request, name)));
  const text = [...(carried.length === 0 || usesVar(request, 'prompt') ? [prompt] : []), ...carried.flat()].join('\n');
  return { bytes: Buffer.byteLength(text), tokens: estimateTokens(text) };
}

/** `keepsTexts` is false if the user has told promptfoo to store no prompts or vars. */
export function attachment(
  trials: ReadonlyMap<string, StressTrial>,
  stressedVar: string,
  keepsTexts: boolean,
): Attachment {
  const additions = new WeakMap<Vars, Addition>();
  const caseOf = ({ test, position }: StressTrial, items: Case['items']): Case => ({
    test: test.source.label,
    axis: test.axis.name,
    var: stressedVar,
    items,
    position,
  });

  function addTo(vars: Vars, trial: StressTrial): void {
    const { axis, candidates } = trial.test;
    const items = itemsFor(axis, candidates(trial.draw, vars), trial.load);
    if (!items) throw new Error('Too little is left to add to this test. Add documents, or lower the loads.');
    const testCase = caseOf(trial, items);
    const after = axis.changes === 'vars' ? axis.apply({ vars }, testCase).vars : vars;
    const loadedVars = pickFields(after, (name) => after[name] !== vars[name]);
    additions.set(vars, { testCase, ownVars: pickFields(vars, (name) => name in loadedVars), loadedVars });
    Object.assign(vars, loadedVars);
  }

  const prompt: Attachment['prompt'] = (original) => ({
    ...original,
    // promptfoo calls this on a copy of the prompt that has the test's prefix and suffix.
    function(this: HostPrompt | undefined, context) {
      const trial = trials.get(String(context.vars[ROW_VAR]).split(' ')[0] as string);
      delete context.vars[ROW_VAR];
      if (trial) addTo(context.vars, trial);
      return original.function ? original.function.call(this, context) : (this ?? original).raw;
    },
  });

  const wrapper: CallWrapper = (call, entry) => {
    const { cap, window } = setupOf(entry);
    // A JSONL file holds no config, so each reply records these.
    const attentionSetup = { cap, window, mayBeCached: mayBeCached(entry.id) };
    const request = requestTemplate(entry);

    return async (rendered, context = {}, options) => {
      const { vars = {}, test = {} } = context;
      const trial = trials.get(String(factsIn(test.metadata)?.id));
      if (!trial) return call(rendered, context, options);
      const { axis } = trial.test;
      const addition = additions.get(vars);
      const { testCase = caseOf(trial, []), ownVars = {}, loadedVars = {} } = addition ?? {};
      // promptfoo asks again after a throttle, by when the items have been taken out.
      if (addition) addition.renderedVars ??= pickFields(vars, (name) => name in loadedVars);
      const renderedVars = addition?.renderedVars ?? {};
      Object.assign(vars, renderedVars);
      try {
        let sent = rendered;
        try {
          if (addition && axis.changes === 'prompt')
            sent = axis.apply({ vars, prompt: rendered }, testCase).prompt as string;
        } catch (error) {
          return { error: (error as Error).message };
        }
        if (addition && axis.changes === 'vars' && isBrokenChat(sent)) return { error: BROKEN_CHAT };
        const plainVars = Object.fromEntries(
          Object.entries(ownVars).map(([name, own]) => [name, withoutItems(own, loadedVars[name], renderedVars[name])]),
        );
        Object.assign(ownVars, plainVars);

        // Each draw asks load 0 again. From the cache, that would be the same evidence twice.
        const bustCache = context.bustCache || (trial.load === 0 && trial.draw > 0);
        const attentionInput = addition && digest(loadedVars);
        const response = await call(sent, { ...context, ...(bustCache && { bustCache }), attentionInput }, options);
        if (keepsTexts) storeCase(test, testCase, plainVars, rendered, sent);
        const metadata = {
          ...response.metadata,
          attentionSetup,
          attentionRequest: requestSize(request, sent, vars),
          // A report takes a loaded row without this for an error, since its items cannot have been added.
          attentionAdded: addition && (keepsTexts ? recordOf(axis, testCase) : ''),
        };
        return {
          ...(sent !== rendered && { prompt: sent }),
          ...withPlainError(response, entry, { cap, window }, sent),
          metadata,
        };
      } finally {
        for (const name of Object.keys(renderedVars)) vars[name] = ownVars[name];
      }
    };
  };
  return { prompt, wrapper };
}
