// Replies that a run did not get from the model, but from promptfoo's cache or an earlier run's journal.
import type { Result } from './read/result.js';

export interface Replays {
  stale: number;
  replies: number;
}

const exchangeOf = ({ source, signals }: Result): string => `${source} ${signals.exchange}`;

/**
 * Of one provider's results, the replies that are older than their run. A reply from promptfoo's cache is not, if the
 * same run was given that very reply to the same request, as when two axes share a row at load 0.
 */
export function staleReplies(results: readonly Result[]): Result[] {
  const cached = results.filter((result) => result.grade && result.cached);
  if (cached.length === 0) return [];
  const fresh = new Set(
    results.filter(({ cached, grade, signals }) => !cached && grade && signals.exchange).map(exchangeOf),
  );
  return cached.filter((result) => result.signals.resumed || !fresh.has(exchangeOf(result)));
}

/** Nothing if every reply is fresh. */
export function replaysIn(results: readonly Result[]): Replays | undefined {
  const stale = staleReplies(results).length;
  return stale > 0 ? { stale, replies: results.filter(({ grade }) => grade).length } : undefined;
}
