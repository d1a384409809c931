// Corrects a fitted span so that it agrees with the observed scores that a report shows beside it.
//
// A fitted curve is smooth, but the real one may be a cliff. When every cluster falls at the same load, every bootstrap
// resample gives the same fit, and so a confidence interval of zero width around a load that was never tested.
import type { LoadTotal } from './curve.js';
import { between, type Crossing, isMiddling, type Span, TELLING_ROWS } from './span.js';

/** A span. `gap` is the two tested loads around it, where the scores do not show how the curve falls between them. */
export type GapSpan = Span & { gap?: { from: number; to: number } };

const at = (load: number): Crossing => ({ where: 'at', load });

/** Moves a span that the observed scores contradict, and widens its interval to cover any gap. */
export function withinScores(span: Span, totals: readonly LoadTotal[]): GapSpan {
  if (span.where !== 'at') return span;
  const isOver = ({ rows, total }: LoadTotal): boolean => total >= span.level * rows;
  // The score is over the level at every load up to `over`, and under it at every load from `under` on.
  const over = totals[totals.findIndex((each) => !isOver(each)) - 1];
  const under = totals[totals.findLastIndex(isOver) + 1];
  if (!over || !under) return span;

  const isContradicted =
    (span.load < over.load && over.rows >= TELLING_ROWS) || (span.load > under.load && under.rows >= TELLING_ROWS);
  const load = isContradicted ? between(over, under, span.level) : span.load;
  const lighter = totals.findLast((each) => each.load <= load) ?? over;
  const heavier = totals.find((each) => each.load > load) ?? under;
  if (!isContradicted && isMiddling(lighter) && isMiddling(heavier)) return span;
  const { low, high } = span;
  return {
    ...span,
    load,
    low: low && (low.load > lighter.load ? at(lighter.load) : low),
    high: high && (high.load < heavier.load ? at(heavier.load) : high),
    gap: { from: lighter.load, to: heavier.load },
  };
}
