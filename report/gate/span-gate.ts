// The gate on span searches: against an earlier search, and against a floor.

import type { Entry } from '../../analysis/entries.js';
import { type Finding, note, unjudged } from '../../analysis/gate/verdict.js';
import type { AxisOutline, SuiteOutline } from '../../analysis/outline.js';
import { isAdaptive } from '../../analysis/read/row-facts.js';
import { type SearchOutcome, searchOutcome } from '../../analysis/search-outcome.js';
import type { Span } from '../../stats/span.js';
import { pSpanFell } from '../../stats/span-drop.js';
import { shownLabel } from '../wording/labels.js';
import { formatSearch, formatSpan } from '../wording/spans.js';
import type { DropTest } from './drop-tests.js';

interface Found {
  outcome: SearchOutcome;
  span: Span | undefined;
}

function searchOn({ results }: Entry, { name, least }: AxisOutline): Found | undefined {
  const own = results.filter(({ row }) => isAdaptive(row) && row.axis === name);
  const outcome = own.length > 0 ? searchOutcome(own, least) : undefined;
  return outcome && { outcome, span: outcome.spans.find(({ level }) => level === 0.5) };
}

function stoppedShort(entry: Entry, axis: AxisOutline, { outcome }: Found, ofWhat: string): Finding {
  const advice = outcome.limit ? '' : '. Raise the --budget of the search.';
  return unjudged(
    `${shownLabel(entry)}, ${formatSearch(axis, outcome)}${advice} That is too little to set against ${ofWhat}.`,
  );
}

/** `tolerance` is a share of the earlier span. */
export function spanTests(old: Entry, entry: Entry, { axes }: SuiteOutline, tolerance: number): (DropTest | Finding)[] {
  return axes.flatMap((axis): DropTest | Finding | [] => {
    const name = `${shownLabel(entry)}, ${axis.name} span`;
    const [then, now] = [searchOn(old, axis), searchOn(entry, axis)];
    if (!then || !now) return then || now ? note(`${name}: in only one of the runs, so not compared.`) : [];
    if (!then.span?.low) return unjudged(`${name}: the earlier search has too few rows. Raise its --budget.`);
    const p = now.span && pSpanFell(then.span, now.span, 1 - tolerance);
    const before = formatSpan(then.span, axis);
    if (p === undefined) return stoppedShort(entry, axis, now, `the earlier span, ${before}`);
    return { name, change: `from ${before} to ${formatSpan(now.span, axis)}`, p, detail: () => '' };
  });
}

/** Nothing if the entry has no search on the axis. */
export function spanFloor(entry: Entry, axis: AxisOutline, floor: number): Finding | undefined {
  const found = searchOn(entry, axis);
  if (!found) return undefined;
  const { span } = found;
  if (!span || (span.where === 'above' && span.load < floor))
    return stoppedShort(entry, axis, found, `the floor of ${floor}`);
  const isUnder = span.where === 'below' || span.load < floor;
  const text = `${shownLabel(entry)}, ${axis.name} span: ${formatSpan(span, axis)} is ${isUnder ? 'under' : 'not under'} the floor of ${floor}.`;
  return { status: isUnder ? 'fail' : 'pass', text };
}
