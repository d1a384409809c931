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
 * Returns a function that deals one test its distractors, pool by pool, skipping any that would leak its answer. The
 * test's documents are passed with each draw, since those from a script are known only during the call.
 */
export function dealerFor(
  source: SourceTest,
  pools: readonly Pool[],
  folder: string,
): (draw: number, testDocuments: readonly string[]) => Iterable<Distractor> {
  const checkerFor = leakChecker(source, folder);
  return function* deal(draw, testDocuments) {
    const leaksAnswer = checkerFor(testDocuments);
    for (const pool of pools)
      for (const distractor of pool(source.identity, draw)) if (!leaksAnswer(distractor)) yield distractor;
  };
}
