import { InputError } from '../generators/input-error.js';
import type { Key } from '../generators/row.js';
import type { Outcome } from '../host/outcome.js';
import { entryOf, type LoadedProvider, type Setup, setupOf } from '../host/provider-setup.js';
import type { Response } from '../host/response.js';
import { gradeCall, gradeReply } from './call.js';
import type { QueryGrade } from './grade.js';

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
  /** One name, the row's axis: the viewer shows a chip for each, and has room for few. */
  namedScores: Record<string, number>;
  metadata: { queries: QueryGrade[]; outcome: Outcome; problem?: string | undefined; setup?: Setup | undefined };
}

const setups = new WeakMap<object, Setup>();

function setupFor(provider: LoadedProvider | undefined): Setup | undefined {
  const entry = provider && !setups.has(provider) && entryOf(provider);
  if (entry) setups.set(provider, setupOf(entry));
  return provider && setups.get(provider);
}

function assertion(suite: string, part: string, output: unknown, context: AssertionContext): AssertionResult {
  const { config, vars, prompt: sent, test, provider, providerResponse } = context ?? {};
  if (!config || !(part in config)) {
    throw new InputError(`The ${suite} assertion found no key in its config. Use it on rows from ${suite}Tests.`);
  }
  const [key, setup] = [config as Key, setupFor(provider)];
  const row = typeof vars?.prompt === 'string' ? vars.prompt : '';
  const call = { providerId: '', setup: setup ?? {}, row, sent, response: { ...providerResponse, output } };
  // A caller who hands over only a text has made no call that could have failed.
  const { outcome, problem, grade } = gradeCall(call, key, providerResponse ? undefined : { outcome: 'answered' });
  if (!grade) {
    const { queries } = gradeReply({ output: '' }, key);
    const reason = `Not scored (${outcome}): ${problem}`;
    return { pass: false, score: 0, reason, namedScores: {}, metadata: { queries, outcome, problem, setup } };
  }
  const { score, reason, queries } = grade;
  const { passScore = 1 } = config as { passScore?: number };
  const namedScores = { [String(test?.metadata?.axis ?? suite)]: score };
  return { pass: score >= passScore, score, reason, namedScores, metadata: { queries, outcome, setup } };
}

/** The promptfoo assertion for a geometry row. */
export function gradeGeometry(output: unknown, context: AssertionContext): AssertionResult {
  return assertion('geometry', 'queries', output, context);
}

/** The promptfoo assertion for a distraction row. */
export function gradeDistraction(output: unknown, context: AssertionContext): AssertionResult {
  return assertion('distraction', 'count', output, context);
}
