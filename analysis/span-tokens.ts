import { groupBy, mean } from '../core/groups.js';
import type { GapSpan } from '../stats/span-gap.js';
import type { Result } from './read/result.js';

/** A span and its interval as the length of the whole prompt. */
export interface SpanTokens {
  at: number;
  low: number | null;
  high: number | null;
  /** By the provider's own counts. Otherwise it is an estimate. */
  counted: boolean;
}

export type SizedSpan = GapSpan & { tokens: SpanTokens };

/** Converts each span to prompt tokens, by interpolating the mean prompt lengths at the tested loads around it. */
export function withTokens(spans: readonly GapSpan[], results: readonly Result[]): SizedSpan[] {
  const levels = [...groupBy(results, ({ row }) => row.load)]
    .sort(([a], [b]) => a - b)
    .map(([load, callsAtLoad]) => {
      const counted = callsAtLoad.filter(({ promptTokens }) => promptTokens > 0);
      const tokens = mean(
        counted.length > 0 ? counted : callsAtLoad,
        (each) => each.promptTokens || each.guessedTokens,
      );
      return { load, tokens, counted: counted.length > 0 };
    });
  const tokensAt = (load: number): number => {
    const under = levels.findLast((each) => each.load <= load);
    const over = levels.find((each) => each.load >= load);
    if (!under || !over || under === over) return Math.round((under ?? over)?.tokens ?? 0);
    return Math.round(under.tokens + ((over.tokens - under.tokens) * (load - under.load)) / (over.load - under.load));
  };
  const counted = levels.every((level) => level.counted);
  return spans.map((span) => {
    const { load, low, high } = span;
    return {
      ...span,
      tokens: { at: tokensAt(load), low: low && tokensAt(low.load), high: high && tokensAt(high.load), counted },
    };
  });
}
