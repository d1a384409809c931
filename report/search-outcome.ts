import type { Result } from './input/result.js';
import { type Limit, limitOf, underLimit } from './limit.js';
import { spanScore } from './load-curve.js';
import { type LoadedScore, type Span, spans } from './stats/span.js';

/** What a span search found on one axis. */
export interface SearchOutcome {
  spans: Span[];
  limit: Limit | null;
  /** The rows that the spans rest on. */
  rows: number;
}

/** A search stops when its interval happens to be narrow, so the interval is drawn a little wider than 95%. */
const SEARCH_CONFIDENCE = 0.96;

export function searchScores(results: readonly Result[], limit: Limit | null): LoadedScore[] {
  return underLimit(results, limit).map((result) => spanScore([result]));
}

export function searchOutcome(results: readonly Result[]): SearchOutcome {
  const limit = limitOf(results);
  const scores = searchScores(results, limit);
  return { spans: spans(scores, SEARCH_CONFIDENCE), limit, rows: scores.length };
}
