// Adds a row's items on their way to the model, and takes them out of the vars again before the assertions run.
//
// There are two places to act. A prompt's function is called once promptfoo has loaded the vars' files, and before it
// renders the template, so an axis that changes vars acts there. The provider then gets that same object of vars with the
// rendered prompt, so an axis that changes the prompt acts there.
import { factsIn } from '../analysis/read/row-facts.js';
import { digest } from '../core/identity.js';
import { chatIn } from '../core/input-text.js';
import type { CallWrapper } from '../engine/calls/wrap-calls.js';
import { BROKEN_CHAT, looksLikeChat } from '../promptfoo/chats.js';
import type { HostPrompt, Vars } from '../promptfoo/host-suite.js';
import { pickFields } from '../promptfoo/records.js';
import type { Case, StressAxis } from './axes/axis.js';
import { itemsFor, type StressTrial } from './plan.js';
import { excerptOf, replyNoter } from './reply-notes.js';
import { ROW_VAR } from './rows.js';
import { storeCase } from './stored-case.js';

/** What is being added to one call. */
interface Addition {
  testCase: Case;
  /** The vars that the axis changed, before and after. */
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
    loaded: pickFields(vars, (name) => name in after),
    plain: Object.fromEntries(
      Object.keys(after).map((name) => [name, withoutItems(before[name], after[name], vars[name])]),
    ),
  };
  return addition.rendered;
}

function promptToSend(axis: StressAxis, testCase: Case, vars: Vars, prompt: string): string | Error {
  if (axis.changes === 'vars') {
    // Added text with a quote in it breaks a JSON chat whose template does not escape its vars.
    const isBroken = looksLikeChat(prompt) && prompt.trimStart().startsWith('[') && !chatIn(prompt);
    return isBroken ? new Error(BROKEN_CHAT) : prompt;
  }
  try {
    return axis.apply({ vars, prompt }, testCase).prompt as string;
  } catch (error) {
    return error as Error;
  }
}

/** `trials` are by row id. `keepsTexts` is false if the user has told promptfoo to store no prompts or vars. */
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
    const loaded = axis.changes === 'vars' ? axis.apply({ vars }, testCase).vars : vars;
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
      if (trial) addTo(context.vars, trial);
      return original.function ? original.function.call(this, context) : (this ?? original).raw;
    },
  });

  const wrapper: CallWrapper = (call, entry) => {
    const withNotes = replyNoter(entry);
    return async (rendered, context = {}, options) => {
      const { vars = {}, test = {} } = context;
      const trial = trials.get(String(factsIn(test.metadata)?.id));
      if (!trial) return call(rendered, context, options);
      const addition = additions.get(vars);
      if (!addition) {
        // Each draw asks load 0 again. From the cache, that would be the same evidence twice.
        const response = await call(rendered, trial.draw > 0 ? { ...context, bustCache: true } : context, options);
        if (keepsTexts) storeCase(test, caseOf(trial, []), {}, rendered, rendered);
        return withNotes(response, { prompt: rendered, vars });
      }

      const { axis } = trial.test;
      const { testCase } = addition;
      const { loaded, plain } = renderedVars(addition, vars);
      Object.assign(vars, loaded);
      try {
        const sent = promptToSend(axis, testCase, vars, rendered);
        if (sent instanceof Error) return { error: sent.message };
        const response = await call(sent, { ...context, attentionInput: digest(testCase.items) }, options);
        if (keepsTexts) storeCase(test, testCase, plain, rendered, sent);
        const noted = withNotes(response, { prompt: sent, vars }, keepsTexts ? excerptOf(axis, testCase) : '');
        return sent === rendered ? noted : { prompt: sent, ...noted };
      } finally {
        Object.assign(vars, plain);
      }
    };
  };
  return { prompt, wrapper };
}
