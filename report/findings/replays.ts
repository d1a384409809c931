// Replies that a run did not get from the model, but from promptfoo's cache or an unfinished run's journal.
import type { Entry } from '../../analysis/entries.js';
import type { Result } from '../../analysis/read/result.js';
import { shownLabel } from '../wording/labels.js';

const requestOf = ({ source, signals }: Result): string => `${source} ${signals.request}`;

/** Of one provider's results, the replies that are older than their run. One that repeats a call of the same run is not. */
export function staleReplies(results: readonly Result[]): Result[] {
  const cached = results.filter((result) => result.grade && result.cached);
  if (cached.length === 0) return [];
  const fresh = new Set(
    results.filter(({ cached, grade, signals }) => !cached && grade && signals.request).map(requestOf),
  );
  return cached.filter((result) => !fresh.has(requestOf(result)));
}

/** A sentence on the stale replies of an entry's provider, if it has any. */
export function replayWarnings({ run, simulated }: Entry): string[] {
  const stale = staleReplies(run.results).length;
  if (stale === 0) return [];
  const replies = run.results.filter(({ grade }) => grade).length;
  const which = stale === replies ? 'no model was called. Every reply' : `${stale} of ${replies} replies`;
  const name = shownLabel({ label: run.label, simulated });
  return [`${name}: ${which} came from promptfoo's cache or a journal, so a change to the model cannot show.`];
}

/** A sentence on a provider whose cached replies cannot be told from fresh ones, if the cache was on. */
export function hiddenReplayWarnings({ run, simulated }: Entry): string[] {
  if (!run.results.some(({ mayBeCached }) => mayBeCached)) return [];
  const name = shownLabel({ label: run.label, simulated });
  return [`${name}: promptfoo's cache was on, and this provider does not say which replies came from it.`];
}
