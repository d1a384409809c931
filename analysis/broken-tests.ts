// For rows that are a user's own test under load: which tests broke, where, and how.

import { inOrder, type Position } from '../core/positions.js';
import { byName } from '../core/text.js';
import { passed, positionOf, type TestCalls } from './own-tests.js';
import { lightestFirst } from './read/evidence.js';
import type { Result, WrongCall } from './read/result.js';
import { isBaseline } from './read/row-facts.js';

export interface BrokenTest {
  test: string;
  axis: string;
  /** The lightest load that broke the test, and the positions at which it failed under that load. */
  load: number;
  positions: Position[];
  /** Why the reply in `after` failed. */
  cause: 'assertions' | 'cut off' | 'declined' | 'transform threw';
  /** The replies with no load and under load, the grader's reason, and the added text. All are empty for a snapshot. */
  before: string;
  after: string;
  reason: string;
  added: string;
  /** For an agent, what kind of wrong call that reply was, and the call itself. A snapshot has only the slip. */
  slip: string | null;
  call: WrongCall | null;
}

export function failureCause({ grade }: Result): BrokenTest['cause'] {
  const { cause } = grade?.queries[0] ?? {};
  if (cause === 'truncated') return 'cut off';
  if (cause === 'declined') return 'declined';
  return cause === 'unreadable' ? 'transform threw' : 'assertions';
}

/** The failure that stands for a test's break. Nothing if it never failed under load, or never passed without. */
export function lightestFailure(calls: TestCalls): Result | undefined {
  const failed = calls.filter((call) => call.grade && !isBaseline(call.row) && !passed(call)).sort(lightestFirst);
  const lightest = failed.filter(({ row }) => row.load === failed[0]?.row.load);
  const hasPassed = calls.some((call) => isBaseline(call.row) && passed(call));
  return hasPassed ? (lightest.find(({ testTexts }) => testTexts) ?? lightest[0]) : undefined;
}

function brokenTest(calls: TestCalls): BrokenTest[] {
  const unloaded = calls.filter((call) => isBaseline(call.row) && passed(call));
  const shown = lightestFailure(calls);
  if (!shown) return [];
  const lightest = calls.filter((call) => call.grade && call.row.load === shown.row.load && !passed(call));
  const { sourceTest: test = '', axis, load } = shown.row;
  const { reply: after = '', reason = '', added = '' } = shown.testTexts ?? {};
  const before = unloaded.find(({ testTexts }) => testTexts)?.testTexts?.reply ?? '';
  const positions = inOrder(lightest.map(positionOf));
  const slip = shown.grade?.queries[0]?.slip ?? null;
  const texts = { before, after, reason, added };
  return [{ test, axis, load, positions, cause: failureCause(shown), ...texts, slip, call: shown.wrongCall ?? null }];
}

export function brokenTests(tests: readonly TestCalls[]): BrokenTest[] {
  return tests
    .flatMap(brokenTest)
    .sort((a, b) => a.axis.localeCompare(b.axis) || a.load - b.load || byName(a.test, b.test));
}
