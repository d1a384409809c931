import { sum } from '../../core/groups.js';
import { callsOf, flatAssertions, isModelGraded } from '../../promptfoo/graders.js';
import type { HostSuite, HostTest } from '../../promptfoo/host-suite.js';

/** The longest that a timer can wait, which is about 25 days. */
const NO_TIMEOUT = 2 ** 31 - 1;

const graderCallsOf = (test: HostTest | undefined): number =>
  sum(flatAssertions(test?.assert), ({ type }) => (isModelGraded(type) ? callsOf(type) : 0));

/**
 * Has promptfoo finish each row before it starts the next, where rows make several calls to graders.
 *
 * At a concurrency of 1 it would make every row's first grader call, and only then every row's second. The journal keeps
 * a grade once it is whole, so a run that was killed in between would pay for all those first calls again. promptfoo
 * does not group calls like that when they have a time limit.
 *
 * It would also put off every grader until the last reply, so a run that `countsCost` would learn too late what it had spent.
 */
export function gradeInTurn({ tests = [], defaultTest }: HostSuite, countsCost = false): void {
  if (tests.some((test) => graderCallsOf(defaultTest) + graderCallsOf(test) > (countsCost ? 0 : 1)))
    process.env.PROMPTFOO_EVAL_TIMEOUT_MS ||= String(NO_TIMEOUT);
}
