import { SUITES, type Suite } from '../generators/task.js';
import { differences, type Entry } from './entries.js';
import { inTaskOrder, type Profile, profileOf } from './profile.js';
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
  protocol: string;
  providers: Profile[];
  leaderboards: Record<Suite, Standing[]>;
  /** For each task, the best score and the labels that reached it. */
  best: Record<string, { score: number; labels: string[] }>;
  warnings: string[];
}

function leaderboard(entries: readonly Entry[], profiles: readonly Profile[], suite: Suite): Standing[] {
  const ranked = profiles
    .flatMap(({ suites }, at) => (suites[suite] ? [{ entry: entries[at] as Entry, estimate: suites[suite] }] : []))
    .sort((a, b) => b.estimate.score - a.estimate.score);
  return ranked.map(({ entry, estimate }, at) => {
    const next = ranked[at + 1];
    const shared = next ? differences(entry, next.entry, suite) : [];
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

function bestScores(profiles: readonly Profile[]): Report['best'] {
  const tasks = inTaskOrder(profiles.flatMap((profile) => Object.keys(profile.tasks)));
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

export function buildReport(entries: readonly Entry[]): Report {
  const profiles = entries.map(profileOf);
  const boards = SUITES.map((suite) => [suite, leaderboard(entries, profiles, suite)]);
  const by = (suite: Suite, a: Profile, b: Profile): number =>
    (b.suites[suite]?.score ?? -1) - (a.suites[suite]?.score ?? -1);
  const providers = profiles.toSorted((a, b) => by('geometry', a, b) || by('distraction', a, b));
  return {
    version: 1,
    protocol: entries[0]?.results[0]?.row.protocol ?? '',
    providers,
    leaderboards: Object.fromEntries(boards),
    best: bestScores(providers),
    warnings: warningsOf(entries, providers),
  };
}
