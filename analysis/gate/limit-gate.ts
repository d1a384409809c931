// The gate on a limit search, against an earlier run.
//
// Two searches share few rows, and those are mostly light ones that both pass. So a paired test of their rows would miss
// even a large fall, and their limits are compared as well.
import type { Entry } from '../entries.js';
import { breaksWithin, type LoadLimits, loadLimits } from '../load-limits.js';
import type { SuiteOutline } from '../outline.js';
import { stopOf } from '../read/stop.js';
import type { Finding, Status } from './verdict.js';

/** A search whose two loads are further apart than this factor says too little to pass on. */
const WIDEST = 4;

/**
 * It fails if it breaks at a load that held before. It passes if it still holds that load, or if a search that went as far
 * as it could has that load between its two.
 */
function statusOf(earlier: LoadLimits, now: LoadLimits, isSearchedOut: boolean): Status {
  if (breaksWithin(now, earlier)) return 'fail';
  return (now.held ?? 0) >= (earlier.held ?? 0) || (now.broke !== null && isSearchedOut) ? 'pass' : 'unjudged';
}

/** Nothing unless one of the runs searched for its limit. */
export function limitChanges(old: Entry, entry: Entry, { axes }: SuiteOutline): Finding[] {
  return axes.flatMap((axis): Finding | [] => {
    const [before = [], after = []] = [old, entry].map(({ results }) =>
      results.filter(({ row }) => row.axis === axis.name),
    );
    const isSearched = [before, after].some((calls) => stopOf(calls)?.goal === 'limit');
    if (!isSearched || before.length === 0 || after.length === 0) return [];
    const [earlier, { limits: now, basis }] = [loadLimits(before).limits, loadLimits(after)];
    if (earlier.held === null) return [];
    if (now.held === null)
      return { status: 'unjudged', kind: 'no passing test', entry, axis, control: after[0]?.row.control };
    const isSearchedOut =
      basis.stopped?.why === 'precision' ||
      (basis.stopped?.why === 'too close' && (now.broke ?? 0) <= WIDEST * now.held);
    return { status: statusOf(earlier, now, isSearchedOut), kind: 'limit change', entry, axis, earlier, now };
  });
}
