import { byProvider, type Entry, runsIn, suiteRows } from '../../analysis/entries.js';
import { overflowCause } from '../../analysis/limit.js';
import { missingFrom } from '../../analysis/missing-rows.js';
import type { SuiteOutline } from '../../analysis/outline.js';
import type { Profile } from '../../analysis/profile.js';
import type { Result } from '../../analysis/read/result.js';
import { isOwnTest } from '../../analysis/read/row-facts.js';
import type { Stop } from '../../analysis/read/stop.js';
import { replaysIn } from '../../analysis/replays.js';
import { groupBy } from '../../core/groups.js';
import { STANDARD_VARIANT } from '../../core/run.js';
import type { Suite } from '../../core/suite.js';
import { listed, plural } from '../../core/text.js';
import { capAdvice } from '../../promptfoo/families.js';
import { controlWarnings, errorWarnings, unansweredWarnings } from '../wording/entry-warnings.js';
import { SIMULATED, shownLabel } from '../wording/labels.js';
import { formatPickedRerun, formatReplays, runName } from '../wording/runs.js';
import { formatStop } from '../wording/stops.js';

function suiteWarnings(entries: readonly Entry[], { name: suite, standardTasks: standard }: SuiteOutline): string[] {
  const rowSets = entries.map(({ rows }) => suiteRows(rows, suite)).filter((rows) => rows.length > 0);
  const rows = rowSets.flat();
  if (rows.length === 0) return [];
  const warnings: string[] = [];
  const run = new Set(rows.map(({ task }) => task));
  const covered = standard.filter((name) => run.has(name)).length;
  if (covered < standard.length) {
    warnings.push(
      `The ${suite} scores cover ${covered} of its ${standard.length} standard tasks, so they do not compare with a full run.`,
    );
  }
  const optIn = new Set(
    entries.flatMap((entry) =>
      entry.rows.filter(({ row }) => row.suite === suite && !run.has(row.task)).map(({ task }) => task),
    ),
  );
  if (optIn.size > 0)
    warnings.push(
      `The ${suite} scores leave out the opt-in tasks, ${listed([...optIn])}. The curves and the table of tasks have them.`,
    );
  const variants = new Set(rows.map(({ row }) => row.variant).filter((variant) => variant !== STANDARD_VARIANT));
  // A user's own tests have no standard options, so only a mix of them is worth a word.
  const isOneChoice = rows.every(({ row }) => isOwnTest(row) && row.variant === rows[0]?.row.variant);
  if (variants.size > 0 && !isOneChoice)
    warnings.push(`Some ${suite} rows were made with other options: ${[...variants].join('; ')}.`);
  const all = new Set(rows.map(({ row }) => row.key)).size;
  const isSearched = rows.some(({ row }) => isOwnTest(row) && row.stop);
  if (!isSearched && rowSets.some((rowSet) => rowSet.length < all)) {
    warnings.push(
      `Not every entry has a score on the same ${suite} rows. Only those that have, within 5%, are ranked together.`,
    );
  }
  return warnings;
}

function callWarnings(profile: Profile, results: readonly Result[]): string[] {
  const providerId = results[0]?.providerId ?? '';
  const ownTests = results.some(({ row }) => isOwnTest(row));
  const { calls, overflows, cutOff, overruled } = profile;
  const of = (count: number): string => `${count} of ${plural(calls, 'call')}`;
  const stopped = groupBy(
    overflows > 0 ? results.filter(({ outcome }) => outcome === 'overflow') : [],
    (call) => call.refusedBy,
  );
  const overflowWarnings = [...stopped.values()].map((ofCause) => {
    const { cause, advice } = overflowCause(ofCause[0] as Result);
    const count = of(stopped.size > 1 ? ofCause.length : overflows);
    if (cause === 'context overflow')
      return `${count} overflowed: the prompt did not fit the context window. ${advice}.`;
    return `${count} ${ofCause[0]?.refusedBy === 'account' ? `met ${cause}` : 'failed from one length on'}. ${advice}.`;
  });
  const cutOffEffect = ownTests
    ? 'Their tests fail, unless such replies also pass with no load'
    : 'An unfinished answer scores 0, and curves and spans leave these replies out';
  return [
    ...overflowWarnings,
    cutOff > 0 && `${cutOff} of ${calls} replies were cut off. ${cutOffEffect}. ${capAdvice(providerId)}.`,
    overruled > 0 &&
      `${of(overruled)} got a grade in promptfoo that this report overrules, because the run as a whole shows an overflow or a cut-off.`,
  ]
    .flatMap((warning) => (warning ? `${shownLabel(profile)}: ${warning}` : []))
    .concat(ownTests ? [] : unansweredWarnings(profile));
}

/** A stress run says why it stopped in its verdict. A search for a span is worth a note only if it was cut short. */
function stopWarnings({ results }: Entry): string[] {
  const stops = results.flatMap(({ row }) => (row.stop && !isOwnTest(row) ? row.stop : []));
  const isTold = ({ goal, why }: Stop): boolean =>
    goal === 'span' ? why === 'budget' || why === 'errors' : why !== 'rows' || stops.every((stop) => stop.why === why);
  return [...new Set(stops.filter(isTold).flatMap((stop) => formatStop(stop) ?? []))];
}

function runWarnings(entry: Entry, suites: readonly Suite[]): string[] {
  const name = runName(entry);
  const replays = replaysIn(entry.run.results);
  return [
    ...missingFrom(entry.run.results, suites).map((gap) => `${name}: the run lacks ${gap}.`),
    ...stopWarnings(entry).map((sentence) => `${name}: ${sentence}`),
    ...(replays ? [`${formatReplays(entry, replays)} Use --no-cache.`] : []),
    ...(runsIn(entry) > 1
      ? [`${name}: ${runsIn(entry)} runs are averaged. To see them apart, use report --history.`]
      : []),
  ];
}

/** What a reader should know before acting on the scores. */
export function warningsOf(
  entries: readonly Entry[],
  profiles: readonly Profile[],
  outlines: readonly SuiteOutline[],
  suites: readonly Suite[],
): string[] {
  const simulated = profiles.some((profile) => profile.simulated) ? [SIMULATED] : [];
  const resultsOf = ({ label }: Profile): Result[] => entries.find((entry) => entry.label === label)?.results ?? [];
  const picked = [...(entries[0]?.run.picked ?? [])].map(
    (files) => `${formatPickedRerun(...files)} Its second tries are left out.`,
  );
  return [
    ...byProvider(entries).flatMap(([entry]) => runWarnings(entry as Entry, suites)),
    ...picked,
    ...profiles.flatMap((profile) => [...errorWarnings(profile), ...callWarnings(profile, resultsOf(profile))]),
    ...profiles.flatMap((profile) => controlWarnings(profile, outlines)),
    ...outlines.flatMap((suite) => suiteWarnings(entries, suite)),
    ...simulated,
  ];
}
