import type { HostGrade, HostTest } from '../../promptfoo/host-suite.js';

/**
 * Gives a call a grade that is already known, so that none of its assertions runs. That covers every kind of grader,
 * including the user's own code, which could not be wrapped as a provider can.
 *
 * Call it from the provider, on the call's own copy of its test. promptfoo then runs one trivial assertion, and lets the
 * scoring function replace the verdict. By then the test has its own assertions back, so it is stored as it was written.
 */
export function presetGrade(test: HostTest, grade: HostGrade): void {
  const { assert, assertScoringFunction } = test;
  test.assert = [{ type: 'equals', value: '' }];
  test.assertScoringFunction = (): HostGrade => {
    Object.assign(test, { assert, assertScoringFunction });
    return grade;
  };
}
