// Adapts a suite's grader to promptfoo's `javascript` assertion.
import type { Grade } from '../core/grade.js';
import type { Suite } from '../core/suite.js';
import { mayBeCached } from '../promptfoo/cache.js';
import type { Outcome } from '../promptfoo/outcome.js';
import { entryOf, type LoadedProvider, type Setup, setupOf } from '../promptfoo/provider-setup.js';
import type { Response } from '../promptfoo/response.js';
import { gradeCall, gradeReply } from './call.js';

/** The parts of promptfoo's assertion context that a grade reads. */
export interface AssertionContext {
  config?: object | undefined;
  vars?: Record<string, unknown> | undefined;
  prompt?: string | undefined;
  test?: { metadata?: Record<string, unknown> | undefined } | undefined;
  provider?: LoadedProvider | undefined;
  providerResponse?: Response | undefined;
}

export interface AssertionResult {
  pass: boolean;
  score: number;
  reason: string;
  /** Has one entry, named for the row's axis. promptfoo's viewer shows a chip for each entry, and has room for few. */
  namedScores: Record<string, number>;
  metadata: Omit<Grade, 'score' | 'reason'> & {
    outcome: Outcome;
    problem?: string | undefined;
    setup?: Setup | undefined;
  };
}

const setups = new WeakMap<object, Setup>();

function setupFor(provider: LoadedProvider | undefined): Setup | undefined {
  const entry = provider && !setups.has(provider) && entryOf(provider);
  if (entry) setups.set(provider, { ...setupOf(entry), mayBeCached: mayBeCached(entry.id) });
  return provider && setups.get(provider);
}

/** What a suite's promptfoo assertion does. The row's key is in the assertion's config. */
export function assertReply(suite: Suite, output: unknown, context: AssertionContext): AssertionResult {
  const { config: key = {}, vars, prompt: sent, test, provider, providerResponse } = context;
  const setup = setupFor(provider);
  const row = typeof vars?.prompt === 'string' ? vars.prompt : '';
  const call = { providerId: '', setup: setup ?? {}, row, sent, response: { ...providerResponse, output } };
  // With no provider response, the caller passed only text, so there is no call that could have failed.
  const { outcome, problem, grade } = gradeCall(
    suite,
    call,
    key,
    providerResponse ? undefined : { outcome: 'answered' },
  );
  if (!grade) {
    const { queries } = gradeReply(suite, { output: '' }, key);
    const reason = `Not scored (${outcome}): ${problem}`;
    return { pass: false, score: 0, reason, namedScores: {}, metadata: { queries, outcome, problem, setup } };
  }
  const { score, reason, ...details } = grade;
  const { passScore = 1 } = key as { passScore?: number };
  const namedScores = { [String(test?.metadata?.axis ?? suite.name)]: score };
  return { pass: score >= passScore, score, reason, namedScores, metadata: { ...details, outcome, setup } };
}
