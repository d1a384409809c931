// The gate on how far a score may fall from an axis's lightest load to its heaviest.

import { most } from '../core/groups.js';
import { fixed } from '../core/text.js';
import type { Entry } from './entries.js';
import { formatDifference } from './formats/estimates.js';
import { shownLabel } from './formats/labels.js';
import { formatLeftOut, formatLoad, formatUnable } from './formats/spans.js';
import { isSearchRow } from './input/row-facts.js';
import { loadCurve } from './load-curve.js';
import type { AxisOutline } from './outline.js';
import { type Finding, unjudged } from './verdict.js';

/** Nothing if the entry has no rows on the axis. A small drop passes only if both ends were seen and could show one. */
export function dropLimit(entry: Entry, axis: AxisOutline, limit: number): Finding | undefined {
  const calls = entry.results.filter(({ row }) => row.axis === axis.name && !isSearchRow(row));
  if (calls.length === 0) return undefined;
  const lead = `${shownLabel(entry)}, ${axis.name}:`;
  const curve = loadCurve(
    calls.filter(({ outcome }) => outcome !== 'error'),
    axis.least,
  );
  const { points, drop, control, spans } = curve;
  const [from = 0, to = 0] = [points[0]?.load, points.at(-1)?.load];
  const text = `${lead} the drop of ${formatDifference(drop)}, from ${from} to ${formatLoad(to, axis)},`;
  if (drop && drop.difference > limit) return { status: 'fail', text: `${text} is over the limit of ${limit}.` };

  const [lightest, heaviest] = [-most(calls, ({ row }) => -row.load, -Infinity), most(calls, ({ row }) => row.load)];
  if (!drop || from > lightest || to < heaviest) {
    const why =
      formatLeftOut(axis, curve) ?? (lightest === heaviest ? 'Run a second load' : 'Run the failed calls again');
    return unjudged(`${lead} there is no drop from ${lightest} to ${formatLoad(heaviest, axis)} to judge. ${why}.`);
  }
  if (control?.unable) return unjudged(`${lead} it has little to lose. ${formatUnable(axis, control)}.`);
  if (spans.length === 0)
    return unjudged(`${lead} no test passes at load 0, where it scores ${fixed(points[0]?.score ?? 0)}.`);
  return { status: 'pass', text: `${text} is not over the limit of ${limit}.` };
}
