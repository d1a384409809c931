// A test's own documents, and the distractors that may be added beside them.
import type { Vars } from '../../promptfoo/host-suite.js';
import { leakChecker } from './answer-leaks.js';
import type { Distractor } from './distractors.js';
import type { Pool } from './pools.js';
import type { SourceTest } from './source-tests.js';

/** The texts in a var, which may be one text or a list. */
export const textsIn = (vars: Vars, name: string): string[] =>
  [vars[name]].flat().filter((value) => typeof value === 'string');

/**
 * Deals one test its distractors from each pool in turn, without any that would give away its answer. Its own documents
 * are given with each draw, since those from a script are known only during the call.
 */
export function dealerFor(
  source: SourceTest,
  pools: readonly Pool[],
  folder: string,
): (draw: number, own: readonly string[]) => Iterable<Distractor> {
  const checkerFor = leakChecker(source, folder);
  return function* deal(draw, own) {
    const leaksAnswer = checkerFor(own);
    for (const pool of pools)
      for (const distractor of pool(source.identity, draw)) if (!leaksAnswer(distractor)) yield distractor;
  };
}
