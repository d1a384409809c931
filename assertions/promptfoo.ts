import { InputError } from '../generators/input-error.js';
import type { Key } from '../generators/row.js';
import { distractionGrade } from './distraction.js';
import { geometryGrade } from './geometry.js';
import type { Grade, QueryGrade } from './grade.js';
import type { Reply } from './reading/reply.js';

/** The parts of promptfoo's assertion context that a grade reads. */
export interface AssertionContext {
  config?: object | undefined;
  vars?: Record<string, unknown> | undefined;
  test?: { metadata?: Record<string, unknown> | undefined } | undefined;
  providerResponse?: Partial<Reply> | undefined;
}

export interface AssertionResult {
  pass: boolean;
  score: number;
  reason: string;
  /** One name, the row's axis: the viewer shows a chip for each, and has room for few. */
  namedScores: Record<string, number>;
  metadata: { queries: QueryGrade[] };
}

/** Grades a reply by whichever suite the key belongs to. Without the prompt, no slip is looked for. */
export function gradeReply(reply: Reply, key: Key, prompt?: string): Grade {
  return 'queries' in key ? geometryGrade(reply, key, prompt) : distractionGrade(reply, key, prompt);
}

function assertion(suite: string, part: string, output: unknown, context: AssertionContext): AssertionResult {
  const { config, vars, test, providerResponse } = context ?? {};
  if (!config || !(part in config)) {
    throw new InputError(`The ${suite} assertion found no key in its config. Use it on rows from ${suite}Tests.`);
  }
  const prompt = typeof vars?.prompt === 'string' ? vars.prompt : undefined;
  const { score, reason, queries } = gradeReply({ ...providerResponse, output }, config as Key, prompt);
  const { passScore = 1 } = config as { passScore?: number };
  const namedScores = { [String(test?.metadata?.axis ?? suite)]: score };
  return { pass: score >= passScore, score, reason, namedScores, metadata: { queries } };
}

/** The promptfoo assertion for a geometry row. */
export function gradeGeometry(output: unknown, context: AssertionContext): AssertionResult {
  return assertion('geometry', 'queries', output, context);
}

/** The promptfoo assertion for a distraction row. */
export function gradeDistraction(output: unknown, context: AssertionContext): AssertionResult {
  return assertion('distraction', 'count', output, context);
}
