import type { Control } from '../../analysis/control.js';
import type { Limit } from '../../analysis/limit.js';
import type { LoadCurve } from '../../analysis/load-curve.js';
import type { AxisOutline } from '../../analysis/outline.js';
import type { SearchOutcome } from '../../analysis/search-outcome.js';
import type { SizedSpan } from '../../analysis/span-tokens.js';
import { ABSENT } from '../../core/table.js';
import { fixed, plural } from '../../core/text.js';
import type { Crossing, Span } from '../../stats/span.js';

/** The prefix "above " or "below ", if any. "below 0" is shown as "0", since no load is negative. */
const side = ({ where, load }: Crossing): string =>
  where === 'at' || (where === 'below' && load === 0) ? '' : `${where} `;

function formatCrossing({ where, load }: Crossing, axis?: AxisOutline): string {
  const number = String(+load.toFixed(load < 10 ? 1 : 0));
  const unit = (number === '1' && axis?.oneUnit) || (axis?.unit ?? '');
  const amount = axis?.unitFirst ? `${unit} ${number}` : `${number} ${unit}`.trim();
  return side({ where, load }) + amount;
}

export const formatLoad = (load: number, axis?: AxisOutline): string => formatCrossing({ where: 'at', load }, axis);

/** "61 (48 to 77)", or "above 18". */
export function formatSpan(span: Span | undefined, axis?: AxisOutline): string {
  if (!span) return ABSENT;
  const { low, high } = span;
  const open = low && high && (low.where === 'at' || low.where !== high.where);
  return `${formatCrossing(span, axis)}${open ? ` (${formatCrossing(low)} to ${formatCrossing(high)})` : ''}`;
}

/** A span as the length of its prompt: "2,910 (2,340 to 3,600)". An estimate has "about" before it. */
export function formatTokens(span: SizedSpan | undefined, unit = ''): string {
  if (!span?.tokens.at) return ABSENT;
  const { where, low, high, tokens } = span;
  const rounded = (count: number | null): string =>
    Number(count?.toPrecision(tokens.counted ? 3 : 2)).toLocaleString('en');
  const range =
    where === 'at' && low && high
      ? ` (${side(low)}${rounded(tokens.low)} to ${side(high)}${rounded(tokens.high)})`
      : '';
  return `${side(span)}${tokens.counted ? '' : 'about '}${rounded(tokens.at)}${unit}${range}`;
}

export const formatUnable = (axis: AxisOutline, { score, load }: Control): string =>
  `Unable to do the task: ${fixed(score)} even at ${formatLoad(load, axis)}`;

/** "chain: 50% at depth 61 (48 to 77)", and the limit that stopped the search, if any. */
export function formatSearch(axis: AxisOutline, { spans, control, limit }: SearchOutcome): string {
  const half = spans.find(({ level }) => level === 0.5);
  let found = 'too few rows for a span';
  if (control?.unable) found = `under 50% even at ${formatLoad(control.load, axis)}`;
  else if (half?.where === 'below') found = `under 50% even at ${formatLoad(half.load, axis)}`;
  else if (half) found = `50% ${half.where === 'at' ? 'at ' : ''}${formatSpan(half, axis)}`;
  return `${axis.name}: ${found}${limit ? `; ${formatLimit(axis, limit)}, not by attention. ${limit.advice}.` : ''}`;
}

/** What a search's line means: the span in tokens, or that the model failed the control. */
export function searchMeaning({ spans, control }: SearchOutcome): string[] {
  if (control?.unable) return ['It is unable to do the task, so this says nothing about its attention.'];
  const half = spans.find(({ level }) => level === 0.5);
  return half?.tokens.at ? [`That is ${formatTokens(half, ' prompt tokens')}.`] : [];
}

export function formatLimit(axis: AxisOutline, { cause, load }: Limit): string {
  return `limited by ${cause} from ${formatLoad(load, axis)}`;
}

/** What a curve leaves out, if anything. */
export function formatLeftOut(axis: AxisOutline, curve: LoadCurve | undefined): string | undefined {
  const { limit, leftOut = 0 } = curve ?? {};
  if (limit) return formatLimit(axis, limit).replace(/^l/, 'L');
  return leftOut > 0 ? `Without ${plural(leftOut, 'call')} cut off` : undefined;
}
