import type { LoadedScore } from '../stats/span.js';
import { searchSpans } from '../stats/span-looks.js';
import { type Control, controlOf } from './control.js';
import { type Limit, limitOf, underLimit } from './limit.js';
import { spanScore } from './load-curve.js';
import type { Result } from './read/result.js';
import { type SizedSpan, withTokens } from './span-tokens.js';

/** What a span search found on one axis. */
export interface SearchOutcome {
  spans: SizedSpan[];
  control: Control | null;
  limit: Limit | null;
  /** The rows that the spans rest on. */
  rows: number;
}

export function searchScores(results: readonly Result[], limit: Limit | null): LoadedScore[] {
  return underLimit(results, limit).map((result) => spanScore([result]));
}

/** `least` is the axis's lightest load. */
export function searchOutcome(results: readonly Result[], least: number): SearchOutcome {
  const limit = limitOf(results);
  const scores = searchScores(results, limit);
  const found = withTokens(searchSpans(scores), underLimit(results, limit));
  return { spans: found, control: controlOf(scores, least), limit, rows: scores.length };
}
