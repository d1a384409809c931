// An inquiry is one line of questioning, such as the search for one break's cause. Like a policy, it does no I/O.
//
// It writes what it has learnt into a record that its caller holds, as it goes. So a run can stop at any question, at a
// budget or on Ctrl-C, and that record is its answer so far.
import type { Result } from '../analysis/read/result.js';
import type { Policy } from '../engine/policies/policy.js';

/** What an inquiry is told of one call. */
export interface Reply {
  passed: boolean;
  /** Why the call has no grade, if it has none. */
  error?: string | undefined;
  /** The reply, or the tool calls in it, as text. */
  text: string;
  /** Names the assertions that failed. */
  failed: string;
}

export type Inquiry<Question, Answer = void> = Generator<Question[], Answer, Reply[]>;

/** The same inquiry, with each of its questions made into something else. */
export function* asking<Question, Trial>(
  inquiry: Inquiry<Question>,
  trialOf: (question: Question) => Trial,
): Inquiry<Trial> {
  for (let step = inquiry.next(); !step.done; ) step = inquiry.next(yield step.value.map(trialOf));
}

/**
 * Runs inquiries as one policy, `width` of them at a time, so that a budget leaves most either finished or not begun.
 * `repliesIn` gives nothing for a trial that the budget left unasked, and its inquiry then ends where it is.
 */
export function* sideBySide<Trial>(
  inquiries: readonly Inquiry<Trial>[],
  width: number,
  repliesIn: (results: Result[]) => (trial: Trial) => Reply | undefined,
): Policy<Trial, null> {
  const waiting = [...inquiries];
  let active: { inquiry: Inquiry<Trial>; trials: Trial[] }[] = [];
  const resumed = (inquiry: Inquiry<Trial>, replies: Reply[]): typeof active => {
    const step = inquiry.next(replies);
    return step.done ? [] : [{ inquiry, trials: step.value }];
  };
  for (;;) {
    while (active.length < width && waiting.length > 0) active.push(...resumed(waiting.shift() as Inquiry<Trial>, []));
    if (active.length === 0) return null;
    const replyTo = repliesIn(yield { ask: active.flatMap(({ trials }) => trials), soFar: null });
    active = active.flatMap(({ inquiry, trials }) => {
      const replies = trials.map(replyTo);
      return replies.includes(undefined) ? [] : resumed(inquiry, replies as Reply[]);
    });
  }
}
