// Holds a run to its budget while it runs, by what providers report. A plan cannot see what an application adds itself.
import { OVER_BUDGET } from '../../promptfoo/outcome.js';
import { type Response, usageOf } from '../../promptfoo/response.js';
import type { CallWrapper } from './wrap-calls.js';

export interface Meter {
  /** Makes no more calls once the budget is spent. Those in flight still end, so it can be passed by that many. */
  wrapper: CallWrapper;
  /** Counts a call that the wrapper does not see, such as a grader's. */
  count(usage: Response['tokenUsage']): void;
}

/** `budget` is in prompt tokens. */
export function openMeter(budget: number): Meter {
  let spent = 0;
  const count = (response: Response): void => {
    const { prompt, completion, total } = usageOf(response);
    if (!response.cached) spent += prompt || total - completion;
  };
  const wrapper: CallWrapper = (call) => async (prompt, context, options) => {
    if (spent >= budget) return { error: OVER_BUDGET };
    const response = await call(prompt, context, options);
    count(response);
    return response;
  };
  return { wrapper, count: (tokenUsage) => count({ tokenUsage }) };
}
