// The gate on span searches: against an earlier search, and against a floor.
import type { Span } from '../../stats/span.js';
import { pSpanFell } from '../../stats/span-drop.js';
import type { Entry } from '../entries.js';
import type { AxisOutline, SuiteOutline } from '../outline.js';
import { isAdaptive } from '../read/row-facts.js';
import { type SearchOutcome, searchOutcome } from '../search-outcome.js';
import type { Finding, PendingTest } from './verdict.js';

/** Nothing if the entry has no search on the axis. */
function searchOn(
  { results }: Entry,
  { name, least }: AxisOutline,
): { outcome: SearchOutcome; span: Span | undefined } | undefined {
  const searched = results.filter(({ row }) => isAdaptive(row) && row.axis === name);
  const outcome = searched.length > 0 ? searchOutcome(searched, least) : undefined;
  return outcome && { outcome, span: outcome.spans.find(({ level }) => level === 0.5) };
}

/** `tolerance` is a share of the earlier span. */
export function spanTests(
  old: Entry,
  entry: Entry,
  { axes }: SuiteOutline,
  tolerance: number,
): (PendingTest | Finding)[] {
  return axes.flatMap((axis): PendingTest | Finding | [] => {
    const then = searchOn(old, axis);
    const now = searchOn(entry, axis);
    if (!then || !now)
      return then || now ? { status: 'note', kind: 'in one run', entry, part: `${axis.name} span` } : [];
    const earlier = then.span;
    if (!earlier?.low) return { status: 'unjudged', kind: 'earlier search short', entry, axis };
    const { span, outcome } = now;
    const p = span && pSpanFell(earlier, span, 1 - tolerance);
    if (p === undefined) return { status: 'unjudged', kind: 'search short', entry, axis, outcome, earlier };
    return {
      p,
      finding: (adjusted) => ({
        status: adjusted.fell ? 'fail' : 'pass',
        kind: 'span change',
        entry,
        axis,
        earlier,
        span,
        p: adjusted.p,
      }),
    };
  });
}

/** Nothing if the entry has no search on the axis. */
export function spanFloor(entry: Entry, axis: AxisOutline, floor: number): Finding | undefined {
  const found = searchOn(entry, axis);
  if (!found) return undefined;
  const { span, outcome } = found;
  if (!span || (span.where === 'above' && span.load < floor))
    return { status: 'unjudged', kind: 'search under floor', entry, axis, outcome, floor };
  const isUnder = span.where === 'below' || span.load < floor;
  return { status: isUnder ? 'fail' : 'pass', kind: 'span floor', entry, axis, span, floor };
}
