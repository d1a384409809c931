// Cautions: whatever would mislead a reader who took the scores at face value. Each is one sentence that lists its
// entries.

import { type Entry, runsIn } from '../../analysis/entries.js';
import type { Profile } from '../../analysis/profile.js';
import { isAdaptive, isOwnTest } from '../../analysis/read/row-facts.js';
import type { Figures } from '../../analysis/report-data.js';
import { groupBy } from '../../core/groups.js';
import { listed, plural } from '../../core/text.js';
import { nameOf, SIMULATED, shownLabel } from '../wording/labels.js';

/** A fault in more than this share of an entry's calls affects its score enough to mention. */
const MANY = 0.05;
/** The tables and the notes have the rest. */
const MOST_NAMED = 3;

const unableOn = ({ curves, searches }: Profile): string[] =>
  Object.keys({ ...curves, ...searches }).filter((axis) => (curves[axis]?.control ?? searches[axis]?.control)?.unable);

export function cautions(figures: Figures, entries: readonly Entry[], lacking: readonly string[]): string[] {
  const { providers, apart } = figures;
  const entryOf = ({ label }: Profile): Entry => entries.find((entry) => entry.label === label) as Entry;
  /**
   * `detailOf` gives false if the caution does not apply to an entry, and otherwise true or words to follow its name.
   */
  const caution = (detailOf: (profile: Profile) => string | boolean, sentence: (names: string) => string): string[] => {
    const names = providers.flatMap((profile) => {
      const detail = detailOf(profile);
      return detail ? `${shownLabel(profile)}${detail === true ? '' : ` (${detail})`}` : [];
    });
    return names.length > 0 ? [sentence(listed(names, MOST_NAMED))] : [];
  };
  const many = (count: number, { calls }: Profile): string | false => count > MANY * calls && `${count} of ${calls}`;
  const allFailed = ({ errors, calls }: Profile): boolean => errors === calls;
  const isSearch = (profile: Profile): boolean => entryOf(profile).results.every(({ row }) => isAdaptive(row));
  // On a user's own tests, truncated and unreadable replies are failures, and the findings report them as such.
  const isBenchmark = (profile: Profile): boolean => !entryOf(profile).results.some(({ row }) => isOwnTest(row));
  const isReplay = (profile: Profile): boolean =>
    !isSearch(profile) &&
    !allFailed(profile) &&
    entryOf(profile).results.every(({ grade, cached }) => cached || !grade);
  const unranked = Object.entries(apart).flatMap(([suite, exclusions]) =>
    exclusions.map((each) => ({ suite, ...each })),
  );
  // A user's own tests are compared by their limits, and not by rank.
  const ownSuites = new Set(
    entries.flatMap(({ results }) => results.flatMap(({ row }) => (isOwnTest(row) ? row.suite : []))),
  );
  const failed = providers.filter(allFailed).map(({ label }) => label);

  return [
    ...caution(
      allFailed,
      (names) => `Every call failed for ${names}, so there is no score. The notes have the errors.`,
    ),
    ...caution(
      (each) => !allFailed(each) && !isSearch(each) && many(each.errors, each),
      (names) => `Calls failed or overflowed for ${names}. Scores leave those rows out, and may be too high.`,
    ),
    ...caution(
      (each) => lacking.includes(each.label),
      (names) => `The run is unfinished for ${names}.`,
    ),
    ...[
      ...groupBy(
        unranked.filter(({ label, suite }) => !failed.includes(label) && !ownSuites.has(suite)),
        ({ reason }) => reason,
      ),
    ].map(([reason, exclusions]) => {
      const names = [...new Set(exclusions.map(({ label }) => nameOf(figures, label)))];
      const suites = listed([...new Set(exclusions.map(({ suite }) => suite))]);
      return names.length > 1
        ? `${listed(names, MOST_NAMED)} are not ranked on ${suites}. For each, ${reason}.`
        : `${names[0]} is not ranked on ${suites}: ${reason}.`;
    }),
    ...caution(
      (each) => !isSearch(each) && isBenchmark(each) && each.cutOff < each.calls && many(each.cutOff, each),
      (names) => `Replies were cut off for ${names}. They lower a score, and say nothing about attention.`,
    ),
    ...caution(
      (each) => many(each.declined, each),
      (names) => `Replies were declined or filtered for ${names}. They score 0, and say little about attention.`,
    ),
    ...caution(
      (each) => isBenchmark(each) && many(each.unanswered - each.declined, each),
      (names) => `Replies had no readable answer for ${names}. They score 0, and may say little about attention.`,
    ),
    ...caution(
      (each) => listed(unableOn(each)),
      (names) => `Unable to do the task even at its lightest load, and so not shown to be inattentive: ${names}.`,
    ),
    ...caution(
      (each) => runsIn(entryOf(each)) > 1 && plural(runsIn(entryOf(each)), 'run'),
      (names) => `Several runs are averaged for ${names}. To see them apart, use --history.`,
    ),
    ...caution(isReplay, (names) => `Every reply came from promptfoo's cache for ${names}, so no model was called.`),
    ...(providers.some(({ simulated }) => simulated) ? [SIMULATED] : []),
  ];
}
