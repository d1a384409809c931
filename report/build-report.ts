import { aboutOf } from '../analysis/about.js';
import type { Entry } from '../analysis/entries.js';
import { missingFrom } from '../analysis/missing-rows.js';
import { axesOf, outlinesOf, type SuiteOutline } from '../analysis/outline.js';
import { type Profile, profileOf } from '../analysis/profile.js';
import { isReleasedSuite } from '../analysis/read/released-rows.js';
import type { Figures, Report } from '../analysis/report-data.js';
import { type Standing, standingsOn } from '../analysis/standings.js';
import type { Suite } from '../core/suite.js';
import { breakFindings } from './findings/breaks.js';
import { cautions } from './findings/cautions.js';
import { leaderFindings } from './findings/leaders.js';
import { warningsOf } from './findings/warnings.js';

/** Each task's best score. Ranked entries are preferred, since an unranked one may have had only the easy rows. */
function bestScores({ providers, apart }: Figures, outlines: readonly SuiteOutline[]): Report['best'] {
  const best = outlines.flatMap(({ name, tasks }) => {
    const ranked = providers.filter(({ label }) => !apart[name]?.some((each) => each.label === label));
    return tasks.flatMap((task) => {
      const scored = [ranked, providers]
        .map((profiles) => profiles.filter((profile) => profile.tasks[task]))
        .find(({ length }) => length > 0);
      if (!scored) return [];
      const score = Math.max(...scored.map((profile) => profile.tasks[task]?.score ?? 0));
      return [
        [
          task,
          { score, labels: scored.filter((profile) => profile.tasks[task]?.score === score).map(({ label }) => label) },
        ] as const,
      ];
    });
  });
  return Object.fromEntries(best);
}

/** Higher first on the first suite, and on the next where they are equal. Those that are not ranked come after. */
function byScores(leaderboards: Figures['leaderboards']): (a: Profile, b: Profile) => number {
  const scoreOf = ({ label }: Profile, standings: readonly Standing[]): number =>
    standings.find((standing) => standing.label === label)?.score ?? -1;
  return (a, b) =>
    Object.values(leaderboards)
      .map((standings) => scoreOf(b, standings) - scoreOf(a, standings))
      .find(Boolean) ?? 0;
}

/** For `isPublic`, take the entries from `publicEntries`. */
export function buildReport(entries: readonly Entry[], suites: readonly Suite[], isPublic = false): Report {
  const results = entries.flatMap((entry) => entry.results);
  // For compatibility, the JSON always lists the suites of the first release, even if they were not run.
  const outlines = outlinesOf(suites, results).filter(({ name, protocol }) => protocol ?? isReleasedSuite(name));
  const profiles = entries.map((entry) => profileOf(entry, outlines));
  const lacking = entries.filter(({ run }) => missingFrom(run.results, suites).length > 0).map(({ label }) => label);
  const boards = outlines.map(({ name }) => ({ name, ...standingsOn(name, entries, profiles, lacking) }));
  const leaderboards = Object.fromEntries(boards.map(({ name, standings }) => [name, standings]));
  const providers = profiles.toSorted(byScores(leaderboards));
  const figures = {
    providers,
    leaderboards,
    apart: Object.fromEntries(boards.map(({ name, apart }) => [name, apart])),
  };
  return {
    version: 1,
    protocol: outlines.find(({ protocol }) => protocol !== undefined)?.protocol ?? '',
    about: aboutOf(results, isPublic),
    findings: {
      cautions: cautions(figures, entries, lacking),
      leaders: outlines.flatMap(({ name }) => leaderFindings(figures, name)),
      breaks: providers.flatMap((profile) =>
        breakFindings(entries[profiles.indexOf(profile)] as Entry, profile, axesOf(outlines)),
      ),
    },
    ...figures,
    best: bestScores(figures, outlines),
    warnings: warningsOf(entries, providers, outlines, suites),
    suites: outlines,
  };
}
