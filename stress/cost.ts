// What a stress run will send, counted before the first call.
//
// A request's tokens are those of its templates, and of each var as many times as a template prints it. No prompt is
// rendered, since a prompt function in Python would take minutes over a thousand tests.
import { type Budget, formatBudget } from '../core/budget.js';
import { groupBy, maxOf, sum } from '../core/groups.js';
import { plural } from '../core/text.js';
import { countTokens } from '../core/tokens.js';
import { aboutTokens, defaultBudget } from '../engine/approval.js';
import { callsOf, isModelGraded, readsContext, readsPrompt } from '../promptfoo/graders.js';
import type { HostPrompt } from '../promptfoo/host-suite.js';
import { runsPrompt } from '../promptfoo/lists.js';
import { entryOf, type ProviderEntry, setupOf } from '../promptfoo/provider-setup.js';
import { copiesOf, requestTemplate, templateOf, withoutTags } from '../promptfoo/templates.js';
import { toolSlot } from '../promptfoo/tools/own-tools.js';
import type { StressRun } from './axes/axis.js';
import { controlOf, type StressedTest, type StressTrial } from './plan.js';
import type { SearchGoal } from './search-goal.js';

export interface Cost {
  calls: number;
  tokens: number;
  graderCalls: number;
  graderTokens: number;
}

/** A grader's instructions and the reply that it reads. */
const GRADER_TOKENS = 400;

/** Counts each distinct text once, since tests share their templates and often their documents. */
function tokenCounter(): (value: unknown) => number {
  const counts = new Map<unknown, number>();
  const textOf = (value: unknown): string =>
    typeof value === 'string' ? withoutTags(value) : (JSON.stringify(value) ?? '');
  return (value) => (counts.has(value) ? counts : counts.set(value, countTokens(textOf(value)))).get(value) as number;
}

/** How many times a template sends a var, by itself or inside another var. */
function copiesSent(template: string, name: string, { knownVars }: StressedTest): number {
  const inOthers = sum(
    Object.entries(knownVars),
    ([other, value]) => copiesOf(template, other) * copiesOf(value, name),
  );
  return copiesOf(template, name) + inOthers;
}

export async function costOf(
  trials: readonly StressTrial[],
  { suite, options, evalSettings, loadTools }: StressRun,
): Promise<Cost> {
  const stressedVar = options.var;
  const tokensOf = tokenCounter();
  const templates = new Map<HostPrompt, string>();
  const cost = { calls: 0, tokens: 0, graderCalls: 0, graderTokens: 0 };

  for (const [test, rows] of groupBy(trials, (trial) => trial.test)) {
    const { source, axis } = test;
    const isWithheld = rows[0]?.probe?.kind === 'withheld' && axis.changes === 'vars' && axis.withholding !== undefined;
    const knownVars = isWithheld ? { ...test.knownVars, [stressedVar]: 'A few words stand in.' } : test.knownVars;
    const { prefix = '', suffix = '' } = source.options;
    const filledTokens = (template: string): number =>
      tokensOf(template) +
      sum(
        Object.entries(knownVars),
        ([name, value]) => copiesSent(template, name, test) && copiesSent(template, name, test) * tokensOf(value),
      );
    const times = rows[0]?.probe ? 1 : Number(source.options.repeat ?? evalSettings.repeat);
    const added = sum(rows, ({ addedTokens }) => addedTokens);

    for (const provider of test.providers) {
      const entry = entryOf(provider) as ProviderEntry;
      // Of an HTTP request, only the vars reach a model. Its address and its fields' names do not.
      const inRequest = (requestTemplate(entry).match(/\{\{.*?\}\}/g) ?? []).join('');
      for (const prompt of test.prompts.filter((each) => runsPrompt(provider, each, suite))) {
        if (!templates.has(prompt)) templates.set(prompt, await templateOf(prompt, knownVars, provider));
        const template = inRequest + (setupOf(entry).dropsPrompt ? '' : `${prefix}${templates.get(prompt)}${suffix}`);
        const copies = axis.changes === 'vars' ? Math.max(1, copiesSent(template, stressedVar, test)) : 1;
        const calls = times * rows.length;
        const slot = toolSlot(entry, { ...(prompt.config as object), ...source.options });
        const toolTokens = slot ? tokensOf(JSON.stringify((await loadTools(slot, source.vars)) ?? [])) : 0;
        const tokens = calls * (filledTokens(template) + toolTokens) + times * copies * added;
        // In a session, each item is a call, and the application sends its model all the earlier ones again.
        const apart = axis.sendsItemsApart?.(test, prompt, provider) ? rows : [];
        cost.calls += calls + times * sum(apart, ({ addedItems }) => addedItems);
        cost.tokens +=
          tokens + times * sum(apart, ({ addedItems, addedTokens }) => (addedTokens * (addedItems + 1)) / 2);
        for (const { type, value = '' } of source.assertions.filter((assertion) => isModelGraded(assertion.type))) {
          const reads = filledTokens(String(value) + (readsContext(type) ? '{{context}}' : ''));
          cost.graderCalls += calls * callsOf(type);
          cost.graderTokens += calls * (callsOf(type) * GRADER_TOKENS + reads) + (readsPrompt(type) ? tokens : 0);
        }
      }
    }
  }
  return cost;
}

export const totalCost = (one: Cost, other: Cost): Cost => ({
  calls: one.calls + other.calls,
  tokens: one.tokens + other.tokens,
  graderCalls: one.graderCalls + other.graderCalls,
  graderTokens: one.graderTokens + other.graderTokens,
});

/** `cost` includes that of the probes. */
export function formatCost(trials: readonly StressTrial[], cost: Cost, probes: number): string {
  const { calls, tokens, graderCalls, graderTokens } = cost;
  const tests = new Set(trials.map(({ test }) => test.source)).size;
  return [
    `Stressing ${plural(tests, 'test')}: ${plural(trials.length, 'row')}, ${plural(calls, 'call')} and ${aboutTokens(tokens)}.`,
    graderCalls > 0 && `Model-graded assertions add ${plural(graderCalls, 'call')} and ${aboutTokens(graderTokens)}.`,
    trials.some(({ test }) => test.levels)
      ? 'Replies, and what the application retrieves, come on top.'
      : 'Replies come on top.',
    probes > 0 &&
      `It starts with ${plural(probes, 'short probe')}, to see how the tests behave before a load is paid for.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** What a search asks of a flawless application: each test with no load, and at its heaviest. */
export function heaviestDraw(trials: readonly StressTrial[]): StressTrial[] {
  return [...groupBy(trials, ({ test }) => test)].flatMap(([test, ofTest]) => {
    const ends = [controlOf(test), maxOf(ofTest, ({ load }) => load)];
    return ofTest.filter(({ load }) => ends.includes(load));
  });
}

/** `cost` is that of `heaviestDraw`, with the probes. */
export function formatSearchCost(
  trials: readonly StressTrial[],
  cost: Cost,
  { goal }: SearchGoal,
  budget: Budget | undefined,
): string {
  const tests = plural(new Set(trials.map(({ test }) => test.source)).size, 'test');
  const tops = [...groupBy(trials, ({ test }) => test.unit)]
    .map(([unit, ofUnit]) => `${maxOf(ofUnit, ({ load }) => load).toLocaleString('en')} ${unit}`)
    .join(' and ');
  const draw = `${plural(cost.calls + cost.graderCalls, 'call')} and ${aboutTokens(cost.tokens + cost.graderTokens)}`;
  return [
    goal === 'limit'
      ? `Searching for the limit of ${tests}, up to ${tops}. One draw at that load is ${draw}, and lighter loads come first.`
      : `Gating ${tests} at ${tops}. One draw is ${draw}, and it draws again until it can pass or fail.`,
    budget === undefined
      ? `With no --budget, it stops at ${aboutTokens(defaultBudget(cost.tokens + cost.graderTokens))}.`
      : `It stops at ${formatBudget(budget)}.`,
  ].join(' ');
}

/** A result holds its prompt, its case, and up to three copies of the start and end of what was added. */
export function resultBytes({ calls, tokens }: Cost): number {
  const text = 5 * tokens;
  return 5000 * calls + 2.3 * text + 3 * Math.min(text, 20_000 * calls);
}
