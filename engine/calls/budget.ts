// Holds a run to its budget while it runs, by what providers report. A plan cannot see what an application adds itself.
//
// Under a budget in dollars, a provider or grader whose first reply has no cost is refused. A later reply with no cost
// counts as that provider's dearest call. A resumed run counts what it has already paid.
import { type Budget, isInDollars } from '../../core/budget.js';
import { OVER_BUDGET } from '../../promptfoo/outcome.js';
import { shownNameOf } from '../../promptfoo/provider-setup.js';
import { failedStatus, type Response, usageOf } from '../../promptfoo/response.js';
import type { CallWrapper } from './wrap-calls.js';

export interface Meter {
  /** Makes no more calls once the budget is spent. Those in flight still end, so it can be passed by that many. */
  wrapper: CallWrapper;
  /** Counts a call that the wrapper does not see, such as one from the journal. */
  count(response: Pick<Response, 'tokenUsage' | 'cost'>): void;
  /** Counts what a provider or a grader says that a call cost, and gives that sum. */
  price(name: string, response: Response): number;
  dollars(): number;
  /** Under a budget in dollars, the first provider or grader that answered with no cost. No call is made after it. */
  unpriced(): string | undefined;
}

/** A budget in tokens counts prompt tokens. */
export function openMeter(budget: Budget): Meter {
  const spent = { tokens: 0, dollars: 0 };
  /** Each provider's dearest call. */
  const prices = new Map<string, number>();
  let unpriced: string | undefined;

  const count: Meter['count'] = (response) => {
    const { prompt, completion, total } = usageOf(response);
    spent.tokens += prompt || total - completion;
    spent.dollars += response.cost ?? 0;
  };
  const price: Meter['price'] = (name, response) => {
    const { cost = 0, cached, error, metadata } = response;
    if (cached) return 0;
    if (cost > 0) prices.set(name, Math.max(cost, prices.get(name) ?? 0));
    // promptfoo gives some models that it has no price for a cost of 0, so 0 is not taken for free.
    const lacksCost = !(cost > 0 || error || failedStatus(response) || metadata?.simulated);
    if (lacksCost && !prices.has(name) && isInDollars(budget)) unpriced ??= name;
    const dollars = lacksCost ? (prices.get(name) ?? 0) : Math.max(0, cost || 0);
    spent.dollars += dollars;
    return dollars;
  };
  const isSpent = (): boolean =>
    isInDollars(budget) ? unpriced !== undefined || spent.dollars >= budget.dollars - 1e-12 : spent.tokens >= budget;

  const wrapper: CallWrapper = (call, entry) => async (prompt, context, options) => {
    if (isSpent()) return { error: OVER_BUDGET };
    const response = await call(prompt, context, options);
    if (!response.cached) count({ tokenUsage: response.tokenUsage });
    price(shownNameOf(entry), response);
    return response;
  };
  return { wrapper, count, price, dollars: () => spent.dollars, unpriced: () => unpriced };
}
