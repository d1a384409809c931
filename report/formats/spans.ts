import { ABSENT } from '../../core/table.js';
import { plural } from '../../core/text.js';
import type { Limit } from '../limit.js';
import type { LoadCurve } from '../load-curve.js';
import type { AxisOutline } from '../outline.js';
import type { SearchOutcome } from '../search-outcome.js';
import type { Crossing, Span } from '../stats/span.js';

function formatCrossing({ where, load }: Crossing, axis?: AxisOutline): string {
  const number = String(+load.toFixed(load < 10 ? 1 : 0));
  const amount = axis?.unitFirst ? `${axis.unit} ${number}` : `${number} ${axis?.unit ?? ''}`.trim();
  // No load is below 0: the score is under the level even with no load at all.
  return where === 'at' || (where === 'below' && load === 0) ? amount : `${where} ${amount}`;
}

/** "61 (48 to 77)", or "above 18". */
export function formatSpan(span: Span | undefined, axis?: AxisOutline): string {
  if (!span) return ABSENT;
  const { low, high } = span;
  const open = low && high && (low.where === 'at' || low.where !== high.where);
  return `${formatCrossing(span, axis)}${open ? ` (${formatCrossing(low)} to ${formatCrossing(high)})` : ''}`;
}

/** "chain: 50% at depth 61 (48 to 77)", and the limit that stopped the search, if any. */
export function formatSearch(axis: AxisOutline, { spans, limit }: SearchOutcome): string {
  const half = spans.find(({ level }) => level === 0.5);
  let found = 'too few rows for a span';
  if (half?.where === 'below') found = `under 50% even at ${formatCrossing({ ...half, where: 'at' }, axis)}`;
  else if (half) found = `50% ${half.where === 'at' ? 'at ' : ''}${formatSpan(half, axis)}`;
  return `${axis.name}: ${found}${limit ? `; ${formatLimit(axis, limit)}, not by attention. ${limit.advice}.` : ''}`;
}

function formatLimit(axis: AxisOutline, { cause, load }: Limit): string {
  return `limited by ${cause} from ${formatCrossing({ where: 'at', load }, axis)}`;
}

/** What a curve leaves out, if anything. */
export function formatLeftOut(axis: AxisOutline, curve: LoadCurve | undefined): string | undefined {
  const { limit, leftOut = 0 } = curve ?? {};
  if (limit) return formatLimit(axis, limit).replace(/^l/, 'L');
  return leftOut > 0 ? `Without ${plural(leftOut, 'call')} cut off` : undefined;
}
