// Who is ranked on a suite, and how they compare. Scores on different rows do not rank.
import { plural } from '../core/text.js';
import type { Estimate } from '../stats/estimate.js';
import { type Difference, holm, pAbove, paired, SIGNIFICANCE } from '../stats/paired.js';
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
  /** Whether the test supports that lead, given how many entries it is made for. Null with too few rows, and for the first. */
  behindLeader: boolean | null;
  /** Of asking each of the rows once. Null unless every reply has a price. */
  cost: number | null;
  latencyMs: number | null;
}

/** An entry that ran a suite, and is not ranked on it. */
export interface Apart {
  label: string;
  reason: string;
}

interface Runner {
  entry: Entry;
  estimate: Estimate | undefined;
  rows: ScoredRow[];
  scored: Set<string>;
  asked: Set<string>;
  isStandard: boolean;
  isUnfinished: boolean;
}

/** Entries are ranked together if their rows differ by no more than this share. */
const LEEWAY = 0.05;

function unshared(own: ReadonlySet<string>, other: ReadonlySet<string>): number {
  let shared = 0;
  for (const key of own) shared += Number(other.has(key));
  return own.size + other.size - 2 * shared;
}

const matches = (runner: Runner, model: Runner): boolean =>
  runner.rows.length > 0 && unshared(runner.scored, model.scored) <= LEEWAY * model.scored.size;

/** The entry whose rows the board is for: standard ones, then a whole run, then what most entries ran, then the most rows. */
function modelRunner(runners: readonly Runner[]): Runner | undefined {
  const merits = new Map(
    runners
      .filter(({ rows }) => rows.length > 0)
      .map((runner) => {
        const { scored, asked, isStandard, isUnfinished } = runner;
        const isWhole = scored.size >= (1 - LEEWAY) * asked.size && !isUnfinished;
        return [runner, [+isStandard, +isWhole, runners.filter((other) => matches(other, runner)).length, scored.size]];
      }),
  );
  const better = ([, a]: [Runner, number[]], [, b]: [Runner, number[]]): number =>
    b.map((merit, at) => merit - (a[at] as number)).find(Boolean) ?? 0;
  return [...merits].sort(better)[0]?.[0];
}

function whyApart({ rows, scored, asked, isStandard }: Runner, model: Runner | undefined): string {
  if (rows.length === 0 || !model) return 'every call failed';
  if (model.isStandard && !isStandard) return 'it ran only opt-in tasks, and the others ran the standard ones';
  if (unshared(asked, model.asked) <= LEEWAY * model.asked.size && scored.size < model.scored.size)
    return `it has a score on only ${scored.size} of the ${model.scored.size} rows, because its other calls failed`;
  const shared = [...scored].filter((key) => model.scored.has(key)).length;
  return `it ran other rows: it has ${plural(scored.size, 'row')}, and shares ${shared} of the ${model.scored.size} that are ranked`;
}

function ranked(runners: readonly Runner[]): Standing[] {
  const sorted = runners.toSorted((a, b) => (b.estimate?.score ?? 0) - (a.estimate?.score ?? 0));
  const pairsOf = (one: Runner | undefined, other: Runner | undefined) => (one && other ? rowPairs(one, other) : []);
  const gaps = sorted.slice(1).map((runner) => pairsOf(sorted[0], runner));
  // The leader is whoever came first, so each test is two-sided.
  const pValues = holm(gaps.map((pairs) => Math.min(1, 2 * pAbove(pairs, 0))));

  return sorted.map((runner, at) => {
    const { entry, rows } = runner;
    const estimate = runner.estimate as Estimate;
    const [next, behind] = [at === 0 ? gaps[0] : pairsOf(runner, sorted[at + 1]), gaps[at - 1]];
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
  const runners = entries.flatMap((entry, at): Runner | [] => {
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
        };
  });
  const model = modelRunner(runners);
  const together = runners.filter((runner) => model && matches(runner, model));
  return {
    standings: ranked(together),
    apart: runners
      .filter((runner) => !together.includes(runner))
      .map((runner) => ({ label: runner.entry.label, reason: whyApart(runner, model) })),
  };
}
