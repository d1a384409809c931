// Puts a row's items into its vars for the length of a call, and takes them out again before the assertions run.
import type { HostPrompt, Vars } from '../promptfoo/host-suite.js';
import { buildsChatAsText, masked, maskedForChat, unmasked } from '../promptfoo/masking.js';
import { pickFields } from '../promptfoo/records.js';
import { tagsNaming } from '../promptfoo/templates.js';
import type { Case, StressAxis } from './axes/axis.js';

/** What is being added to one call. */
export interface Addition {
  testCase: Case;
  /** The vars that the axis changed, before and after. What it added is masked. */
  before: Vars;
  after: Vars;
  /** Those vars once promptfoo has rendered any templates in them, with the items and without. */
  rendered?: { loaded: Vars; plain: Vars };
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
export function renderedVars(addition: Addition, vars: Vars): { loaded: Vars; plain: Vars } {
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
export function maskedVars(axis: StressAxis, testCase: Case, vars: Vars, prompt: HostPrompt, providerId: string): Vars {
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
