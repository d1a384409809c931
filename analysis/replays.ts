// Replies that a run did not get from the model, but from promptfoo's cache or an earlier run's journal.
import type { Result } from './read/result.js';

export interface Replays {
  stale: number;
  replies: number;
}

const requestOf = ({ source, signals }: Result): string => `${source} ${signals.request}`;

/** One provider's cached replies that predate their run. A cache hit on a call made in the same run is not stale. */
export function staleReplies(results: readonly Result[]): Result[] {
  const cached = results.filter((result) => result.grade && result.cached);
  if (cached.length === 0) return [];
  const fresh = new Set(
    results.filter(({ cached, grade, signals }) => !cached && grade && signals.request).map(requestOf),
  );
  return cached.filter((result) => !fresh.has(requestOf(result)));
}

/** Nothing if every reply is fresh. */
export function replaysIn(results: readonly Result[]): Replays | undefined {
  const stale = staleReplies(results).length;
  return stale > 0 ? { stale, replies: results.filter(({ grade }) => grade).length } : undefined;
}
