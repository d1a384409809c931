// What a user is told before the first call.
import { groupBy, sum } from '../core/groups.js';
import { listed, plural } from '../core/text.js';
import { countTokens } from '../core/tokens.js';
import { isModelGraded, readsPrompt } from '../promptfoo/graders.js';
import type { LeftOut } from './applicability.js';
import type { StressedTest, StressPlan } from './plan.js';

export interface Cost {
  calls: number;
  tokens: number;
  graderCalls: number;
  graderTokens: number;
}

/** A grader's instructions and the reply that it reads. */
const GRADER_TOKENS = 400;

/** The mean length of a test's prompts at load 0. */
function ownTokens({ source, prompts, own }: StressedTest): number {
  const vars = Object.values(source.vars).filter(
    (value) => !String(value).startsWith('file://') && !own.includes(value as string),
  );
  return countTokens([...own, ...vars].join(' ')) + sum(prompts, ({ raw }) => countTokens(raw)) / prompts.length;
}

export function costOf({ slots }: StressPlan, repeat: number): Cost {
  const cost = { calls: 0, tokens: 0, graderCalls: 0, graderTokens: 0 };
  for (const [stressedTest, own] of groupBy(slots, (slot) => slot.stressedTest)) {
    const times =
      stressedTest.prompts.length *
      stressedTest.providers.length *
      Number(stressedTest.source.options.repeat ?? repeat);
    const [calls, tokens] = [
      times * own.length,
      times * (own.length * ownTokens(stressedTest) + sum(own, ({ load }) => load)),
    ];
    const graders = stressedTest.source.assertions.filter(({ type }) => isModelGraded(type));
    cost.calls += calls;
    cost.tokens += tokens;
    cost.graderCalls += calls * graders.length;
    cost.graderTokens += sum(graders, ({ type }) => calls * GRADER_TOKENS + (readsPrompt(type) ? tokens : 0));
  }
  return cost;
}

export const aboutTokens = (tokens: number): string => `about ${plural(Number(tokens.toPrecision(2)), 'prompt token')}`;

export function formatLeftOut(leftOut: readonly LeftOut[]): string[] {
  return [...groupBy(leftOut, ({ kind, axis, why }) => `${kind} ${axis} ${why}`).values()].map((own) => {
    const { kind, axis, why } = own[0] as LeftOut;
    return `Left out of ${axis}, because ${why}: ${kind}${own.length > 1 ? 's' : ''} ${listed(own.map(({ name }) => `"${name.slice(0, 80)}"`))}.`;
  });
}

export function planNotes({ slots, leftOut, toppedUp }: StressPlan, cost: Cost): string[] {
  const tests = new Set(slots.map(({ stressedTest }) => stressedTest.source)).size;
  const graders =
    cost.graderCalls > 0
      ? ` Model-graded assertions add ${plural(cost.graderCalls, 'call')} and ${aboutTokens(cost.graderTokens)}.`
      : '';
  return [
    ...formatLeftOut(leftOut),
    ...(toppedUp > 0
      ? [`For ${plural(toppedUp, 'test')}, the other tests' documents run out, and invented news makes up the rest.`]
      : []),
    ...(slots.some(({ stressedTest }) => stressedTest.axis === 'documents' && stressedTest.source.options.transformVars)
      ? ['Documents are added after transformVars has run. If your application cuts them there, do that in the prompt.']
      : []),
    `Stressing ${plural(tests, 'test')}: ${plural(slots.length, 'row')}, ${plural(cost.calls, 'call')} and ${aboutTokens(cost.tokens)}.${graders} Replies come on top.`,
  ];
}
