// Builds a suite's leaderboard. Only entries that were scored on nearly the same rows are ranked together.

import { plural } from '../core/text.js';
import { capAdvice } from '../promptfoo/families.js';
import type { Estimate } from '../stats/estimate.js';
import { type Difference, holm, pAbove, paired, SIGNIFICANCE } from '../stats/paired.js';
import { isLostToCap } from './cut-off-falls.js';
import { type Entry, rowPairs, type ScoredRow, suiteRows } from './entries.js';
import type { Profile } from './profile.js';
import { isAdaptive } from './read/row-facts.js';
import { spendOf } from './spend.js';

export interface Standing extends Estimate {
  label: string;
  /** Equal scores share a rank. */
  rank: number;
  /** The paired lead over the next entry. Null for the last. */
  lead: Difference | null;
  /** Whether that lead's interval excludes 0. Null when it has none. */
  aheadOfNext: boolean | null;
  /** The first entry's paired lead over this one. */
  gap: Difference | null;
  /** Whether that lead is significant after Holm's adjustment. Null with too few rows, and for the first entry. */
  behindLeader: boolean | null;
  /** The cost of running each row once, in US dollars. Null unless every reply has a price. */
  cost: number | null;
  latencyMs: number | null;
}

/** An entry that ran a suite, and is not ranked on it. */
export interface Apart {
  label: string;
  reason: string;
}

interface Contender {
  entry: Entry;
  estimate: Estimate | undefined;
  rows: ScoredRow[];
  scored: Set<string>;
  asked: Set<string>;
  isStandard: boolean;
  isUnfinished: boolean;
  /** Set if the cap ended most of its replies, so that its score measures the cap. */
  cappedReason: string | undefined;
}

/** Entries are ranked together if their rows differ by no more than this share. */
const LEEWAY = 0.05;

function unshared(keys: ReadonlySet<string>, other: ReadonlySet<string>): number {
  let shared = 0;
  for (const key of keys) shared += Number(other.has(key));
  return keys.size + other.size - 2 * shared;
}

const canBeRanked = ({ rows, cappedReason }: Contender): boolean => rows.length > 0 && !cappedReason;

const matches = (contender: Contender, reference: Contender): boolean =>
  canBeRanked(contender) && unshared(contender.scored, reference.scored) <= LEEWAY * reference.scored.size;

/**
 * The entry whose rows define the leaderboard. It prefers standard rows, then a complete run, then the rows that most
 * entries ran, then the most rows.
 */
function referenceContender(contenders: readonly Contender[]): Contender | undefined {
  const merits = new Map(
    contenders.filter(canBeRanked).map((contender) => {
      const { scored, asked, isStandard, isUnfinished } = contender;
      const isWhole = scored.size >= (1 - LEEWAY) * asked.size && !isUnfinished;
      return [
        contender,
        [+isStandard, +isWhole, contenders.filter((other) => matches(other, contender)).length, scored.size],
      ];
    }),
  );
  const better = ([, a]: [Contender, number[]], [, b]: [Contender, number[]]): number =>
    b.map((merit, at) => merit - (a[at] as number)).find(Boolean) ?? 0;
  return [...merits].sort(better)[0]?.[0];
}

function cappedReasonOf(rows: readonly ScoredRow[]): string | undefined {
  const replies = rows.flatMap(({ repeats }) => repeats);
  const lost = replies.filter(isLostToCap);
  if (2 * lost.length <= replies.length) return undefined;
  const which =
    lost.length === replies.length ? 'every reply was' : `${lost.length} of its ${replies.length} replies were`;
  return `${which} cut off. ${capAdvice(lost[0]?.providerId ?? '')}`;
}

function whyApart(
  { rows, scored, asked, isStandard, cappedReason }: Contender,
  reference: Contender | undefined,
): string {
  if (cappedReason) return cappedReason;
  if (rows.length === 0 || !reference) return 'every call failed';
  if (reference.isStandard && !isStandard) return 'it ran only opt-in tasks, and the others ran the standard ones';
  if (unshared(asked, reference.asked) <= LEEWAY * reference.asked.size && scored.size < reference.scored.size)
    return `it has a score on only ${scored.size} of the ${reference.scored.size} rows, because its other calls failed`;
  const shared = [...scored].filter((key) => reference.scored.has(key)).length;
  return `it ran other rows: it has ${plural(scored.size, 'row')}, and shares ${shared} of the ${reference.scored.size} that are ranked`;
}

function ranked(contenders: readonly Contender[]): Standing[] {
  const sorted = contenders.toSorted((a, b) => (b.estimate?.score ?? 0) - (a.estimate?.score ?? 0));
  const pairsOf = (one: Contender | undefined, other: Contender | undefined) =>
    one && other ? rowPairs(one, other) : [];
  const gaps = sorted.slice(1).map((contender) => pairsOf(sorted[0], contender));
  // The leader was picked after seeing the scores, so each test is two-sided.
  const pValues = holm(gaps.map((pairs) => Math.min(1, 2 * pAbove(pairs, 0))));

  return sorted.map((contender, at) => {
    const { entry, rows } = contender;
    const estimate = contender.estimate as Estimate;
    const next = at === 0 ? gaps[0] : pairsOf(contender, sorted[at + 1]);
    const behind = gaps[at - 1];
    const [lead = null, gap = null] = [next, behind].map((pairs) => (pairs?.length ? paired(pairs) : null));
    const calls = rows.flatMap(({ repeats }) => repeats);
    const { cost, unpriced, latencyMs } = spendOf(calls);
    return {
      label: entry.label,
      rank: 1 + sorted.findIndex((other) => other.estimate?.score === estimate.score),
      ...estimate,
      lead,
      aheadOfNext: lead === null || lead.low === null ? null : lead.low > 0,
      gap,
      behindLeader: gap === null || gap.low === null ? null : gap.low > 0 && (pValues[at - 1] as number) < SIGNIFICANCE,
      cost: cost === null || unpriced > 0 ? null : (cost * rows.length) / calls.length,
      latencyMs,
    };
  });
}

export function standingsOn(
  suite: string,
  entries: readonly Entry[],
  profiles: readonly Profile[],
  unfinished: readonly string[],
): { standings: Standing[]; apart: Apart[] } {
  const contenders = entries.flatMap((entry, at): Contender | [] => {
    const calls = suiteRows(
      entry.results.filter(({ row }) => !isAdaptive(row)),
      suite,
    );
    const rows = suiteRows(entry.rows, suite);
    const [scored, asked] = [rows, calls].map((each) => new Set(each.map(({ row }) => row.key))) as [
      Set<string>,
      Set<string>,
    ];
    return calls.length === 0
      ? []
      : {
          entry,
          estimate: profiles[at]?.suites[suite],
          rows,
          scored,
          asked,
          isStandard: rows[0]?.row.standard ?? false,
          isUnfinished: unfinished.includes(entry.label),
          cappedReason: cappedReasonOf(rows),
        };
  });
  const reference = referenceContender(contenders);
  const together = contenders.filter((contender) => reference && matches(contender, reference));
  return {
    standings: ranked(together),
    apart: contenders
      .filter((contender) => !together.includes(contender))
      .map((contender) => ({ label: contender.entry.label, reason: whyApart(contender, reference) })),
  };
}
