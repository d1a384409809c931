import type { Suite } from '../core/suite.js';
import { type Entry, rowPairs, suiteRows } from './entries.js';
import { isReleasedSuite } from './input/released-rows.js';
import { outlinesOf, type SuiteOutline } from './outline.js';
import { type Profile, profileOf } from './profile.js';
import type { Estimate } from './stats/estimate.js';
import { type Difference, paired } from './stats/paired.js';
import { warningsOf } from './warnings.js';

export interface Standing extends Estimate {
  label: string;
  /** Equal scores share a rank. */
  rank: number;
  /** The paired lead over the next entry. Null for the last, or when they share no rows. */
  lead: Difference | null;
  /** Whether that lead's interval excludes 0. Null when it has none. */
  aheadOfNext: boolean | null;
}

/** What every format shows. This is also the JSON format: fields may be added, never changed. */
export interface Report {
  version: 1;
  /** That of the first suite with results. */
  protocol: string;
  providers: Profile[];
  leaderboards: Record<string, Standing[]>;
  /** For each task, the best score and the labels that reached it. */
  best: Record<string, { score: number; labels: string[] }>;
  warnings: string[];
  suites: SuiteOutline[];
}

function leaderboard(entries: readonly Entry[], profiles: readonly Profile[], suite: string): Standing[] {
  const ranked = profiles
    .flatMap(({ suites }, at) => (suites[suite] ? [{ entry: entries[at] as Entry, estimate: suites[suite] }] : []))
    .sort((a, b) => b.estimate.score - a.estimate.score);
  return ranked.map(({ entry, estimate }, at) => {
    const next = ranked[at + 1];
    const shared = next ? suiteRows(rowPairs(entry, next.entry), suite) : [];
    const lead = shared.length > 0 ? paired(shared) : null;
    const rank = 1 + ranked.findIndex((other) => other.estimate.score === estimate.score);
    return {
      label: entry.label,
      rank,
      ...estimate,
      lead,
      aheadOfNext: lead === null || lead.low === null ? null : lead.low > 0,
    };
  });
}

function bestScores(profiles: readonly Profile[], outlines: readonly SuiteOutline[]): Report['best'] {
  const tasks = outlines
    .flatMap((outline) => outline.tasks)
    .filter((task) => profiles.some((profile) => profile.tasks[task]));
  return Object.fromEntries(
    tasks.map((task) => {
      const score = Math.max(...profiles.map((profile) => profile.tasks[task]?.score ?? 0));
      return [
        task,
        { score, labels: profiles.filter((profile) => profile.tasks[task]?.score === score).map(({ label }) => label) },
      ];
    }),
  );
}

/** Higher first on the first suite, and on the next where they are equal. */
function byScores(outlines: readonly SuiteOutline[]): (a: Profile, b: Profile) => number {
  const scoreOf = ({ suites }: Profile, name: string): number => suites[name]?.score ?? -1;
  return (a, b) => outlines.map(({ name }) => scoreOf(b, name) - scoreOf(a, name)).find((gap) => gap !== 0) ?? 0;
}

export function buildReport(entries: readonly Entry[], suites: readonly Suite[]): Report {
  const results = entries.flatMap((entry) => entry.results);
  // The JSON has always listed the first suites, run or not.
  const outlines = outlinesOf(suites, results).filter(({ name, protocol }) => protocol ?? isReleasedSuite(name));
  const profiles = entries.map((entry) => profileOf(entry, outlines));
  const providers = profiles.toSorted(byScores(outlines));
  return {
    version: 1,
    protocol: outlines.find(({ protocol }) => protocol !== undefined)?.protocol ?? '',
    providers,
    leaderboards: Object.fromEntries(outlines.map(({ name }) => [name, leaderboard(entries, profiles, name)])),
    best: bestScores(providers, outlines),
    warnings: warningsOf(entries, providers, outlines, suites),
    suites: outlines,
  };
}
