// The rows that a report shows in full.
import { EXAMPLES_SHOWN, isFlawless, lightestFirst, MISSES_SHOWN, slipsIn, worstFirst } from './read/evidence.js';
import { type Evidence, evidenceOf } from './read/evidence-text.js';
import type { Result } from './read/result.js';
import { isAdaptive } from './read/row-facts.js';

export interface Miss extends Evidence {
  id: string;
  score: number;
}

const shown = ({ row, grade, evidence }: Result, slip?: string): Miss[] =>
  grade && evidence ? [{ id: row.id, score: grade.score, ...evidenceOf(evidence, slip) }] : [];

export function worstMisses(results: readonly Result[], suite: string): Miss[] {
  return results
    .filter((each) => each.evidence && !isFlawless(each) && each.row.suite === suite && !isAdaptive(each.row))
    .sort(worstFirst)
    .slice(0, MISSES_SHOWN)
    .flatMap((result) => shown(result));
}

/** For each slip, the lightest rows that have it. */
export function slipExamples(results: readonly Result[]): Record<string, Miss[]> {
  const kept = results.filter(({ evidence }) => evidence).sort(lightestFirst);
  const examples = [...new Set(kept.flatMap(slipsIn))].map((slip) => {
    const withSlip = kept.filter((result) => slipsIn(result).includes(slip)).slice(0, EXAMPLES_SHOWN);
    return [slip, withSlip.flatMap((result) => shown(result, slip))];
  });
  return Object.fromEntries(examples);
}
