import type { Result } from './input/result.js';
import { spanScore } from './load-curve.js';
import { type LoadedScore, type Span, spans } from './stats/span.js';

/** A load from which a provider cannot be tested, for a reason other than attention. */
export interface Limit {
  cause: 'context overflow' | 'cut-off replies';
  load: number;
}

/** What a span search found on one axis. */
export interface SearchOutcome {
  spans: Span[];
  limit: Limit | null;
  /** The rows that the spans rest on. */
  rows: number;
}

/** A search stops when its interval happens to be narrow, so the interval is drawn a little wider than 95%. */
const SEARCH_CONFIDENCE = 0.96;

const OVERFLOW =
  /context[ _-]?(?:length|window|size|limit)|maximum context|(?:prompt|input|request) (?:is )?too (?:long|large)|too many (?:input )?tokens|input token count|\b413\b/i;

export const overflowed = ({ error }: { error?: string | undefined }): boolean => OVERFLOW.test(error ?? '');

/** A call that says something about the provider: a grade or a limit, and not a passing error. */
export const isInformative = (result: Result): boolean => Boolean(result.grade) || result.cutOff || overflowed(result);

/** The lowest load with an overflow, or from which half the replies or more were cut off. */
export function limitOf(results: readonly Result[]): Limit | null {
  const sorted = results.filter(isInformative).sort((a, b) => a.row.load - b.row.load);
  for (const result of sorted) {
    const { load } = result.row;
    if (overflowed(result)) return { cause: 'context overflow', load };
    if (!result.cutOff) continue;
    const from = sorted.filter(({ row }) => row.load >= load);
    const blocked = from.filter((other) => other.cutOff || overflowed(other)).length;
    if (blocked >= 2 && blocked >= from.length / 2) return { cause: 'cut-off replies', load };
  }
  return null;
}

/** Only whole replies under the limit say anything about attention. */
export function searchScores(results: readonly Result[]): LoadedScore[] {
  const ceiling = limitOf(results)?.load ?? Number.POSITIVE_INFINITY;
  return results
    .filter(({ grade, cutOff, row }) => grade && !cutOff && row.load < ceiling)
    .map((result) => spanScore([result]));
}

export function searchOutcome(results: readonly Result[]): SearchOutcome {
  const scores = searchScores(results);
  return { spans: spans(scores, SEARCH_CONFIDENCE), limit: limitOf(results), rows: scores.length };
}
