// Why an application broke on one axis, and what to change. A cause is named only where `explain` has shown it, and a
// load is advised only where the run has seen it hold.
import { mostFailAsWritten } from '../../analysis/own-tests.js';
import type { Profile } from '../../analysis/profile.js';
import type { Cause, Explained, ExplainedBreak, TriedRemedy } from '../../analysis/read/explained.js';
import { largestGroups } from '../../core/groups.js';
import { excerpt, fixed, listed, plural } from '../../core/text.js';
import { formatOwnLoad } from '../wording/loads.js';
import { positionWords } from '../wording/positions.js';
import { harmOf } from './explained.js';
import { brokenOn, formatFailures, formatSlips, worstPosition } from './limits.js';

export interface Advice {
  why: string[];
  change: string[];
  /** Tests broke that `explain` could be run on, and has not been. */
  needsExplain: boolean;
}

export const RAISE_CAP = "Replies were cut off, so raise the provider's cap on reply tokens, unless they loop.";

const MOST_NAMED = 3;
const LONGEST_NAME = 60;

/** The part of `explain`'s findings that is about one entry on one axis. */
function explainedOn(explained: Explained | undefined, label: string, axis: string): Omit<Explained, 'version'> {
  const isOn = (each: { provider: string; axis: string }): boolean => each.provider === label && each.axis === axis;
  return { breaks: explained?.breaks.filter(isOn) ?? [], remedies: explained?.remedies.filter(isOn) ?? [] };
}

const commonestFirst = (values: readonly string[]): string[] => largestGroups(values, String).map(([value]) => value);

/** The items that broke the most tests come first. */
function culpritNames(breaks: readonly ExplainedBreak[]): string {
  const ids = breaks.flatMap(({ items }) => items.map(({ id }) => id));
  return listed(
    commonestFirst(ids).map((id) => excerpt(id, LONGEST_NAME)),
    MOST_NAMED,
  );
}

/** The position at which the most of these breaks passed. */
function betterPosition(breaks: readonly ExplainedBreak[]): string {
  const passing = breaks.flatMap(({ controls }) =>
    controls.flatMap(({ kind, position, failed, calls }) =>
      kind === 'moved' && 2 * failed < calls ? `${position}` : [],
    ),
  );
  return commonestFirst(passing)[0] ?? '';
}

const WHY: Record<Cause, (tests: string, breaks: readonly ExplainedBreak[]) => string> = {
  items: (tests, breaks) => `Particular items broke ${tests}: ${culpritNames(breaks)}.`,
  crowding: (tests) => `Crowding broke ${tests}: any such items do it, and filler of the same length does not.`,
  length: (tests) => `Length broke ${tests}: filler of the same length does it too.`,
  position: (tests, breaks) =>
    `Position broke ${tests}: the same load can pass ${positionWords(betterPosition(breaks)).where}.`,
  flaky: (tests) => `${tests} did not fail reliably when asked again, so no cause is named.`,
  unsettled: (tests) => `The cause is unsettled for ${tests}.`,
};

const CHANGE: Record<Cause, (breaks: readonly ExplainedBreak[]) => string> = {
  items: (breaks) =>
    `Read ${culpritNames(breaks)} beside the test's own material. Mend, rename or filter out what misleads.`,
  crowding: () => 'Send fewer items.',
  length: () => 'Send less text, or use a model that holds more.',
  flaky: () => 'For the flaky tests, run stress again with more --samples.',
  position: (breaks) => positionWords(betterPosition(breaks)).advice,
  unsettled: () => 'Run explain again with --resume, to settle the rest.',
};

const byCause = (breaks: readonly ExplainedBreak[]): [Cause, ExplainedBreak[]][] =>
  largestGroups(breaks, ({ cause }) => cause);

export const causeSentences = (breaks: readonly ExplainedBreak[]): string[] =>
  byCause(breaks).map(([cause, some]) => WHY[cause](plural(some.length, 'test'), some));

export const causeAdvice = (breaks: readonly ExplainedBreak[]): string[] =>
  byCause(breaks).map(([cause, some]) => CHANGE[cause](some));

function remedySentence(remedy: TriedRemedy): string {
  const { name, isOwn, advice, before, after, rows, unloaded, file } = remedy;
  return [
    isOwn ? `Use ${name}.` : advice,
    `That took the share that pass from ${fixed(before)} to ${fixed(after)}, on ${rows} fresh rows.`,
    unloaded?.harmed.length && harmOf(remedy),
    file && `The prompt is in ${file}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

const SLIP_ADVICE: Record<string, string> = {
  'stale-argument':
    'It took arguments from unrelated results, so return fewer ids, or clear results that are done with.',
  'added-tool': "It called added tools, so make each tool's name and description tell it from its neighbours.",
};

/** What the failed replies themselves point to. */
function changeByFailures(profile: Profile, axis: string): string[] {
  const onAxis = brokenOn(profile, axis);
  const isCutOff = onAxis.some(({ cause }) => cause === 'cut off');
  return [...(isCutOff ? [RAISE_CAP] : []), ...new Set(onAxis.flatMap(({ slip }) => SLIP_ADVICE[slip ?? ''] ?? []))];
}

/** What the run alone can advise. */
function changeByLimits(profile: Profile, axis: string, isLoadAdvised: boolean): string[] {
  const { held = null, broke = null } = profile.limits[axis] ?? {};
  const { control, undecided, tests = 0, failAsWritten = [] } = profile.limitBasis[axis] ?? {};
  if (held === null || mostFailAsWritten(tests, failAsWritten.length))
    return [
      failAsWritten.length > 0 ? 'Make the tests pass first.' : 'Mend the errors in the notes, and run it again.',
    ];
  const isLoad = held > 0 || control !== null;
  const unsure = {
    noise: 'To settle it, run stress again with more --samples.',
    budget: 'To finish the run, raise --budget and add --resume.',
    'failed calls': 'Mend the failed calls that the notes name, and run it again.',
  };
  return [
    broke !== null && isLoad && !isLoadAdvised && `Stay within ${formatOwnLoad(profile, axis, held)}, which held.`,
    broke !== null && !isLoad && !undecided && 'To find a load that holds, run stress again with lighter --loads.',
    undecided && (broke === null || !isLoad) && unsure[undecided.why],
    broke === null && !undecided && 'Every load held. To find the limit, try heavier ones.',
    failAsWritten.length > 0 && `Mend what fails with no load: ${plural(failAsWritten.length, 'test')}.`,
  ].filter((sentence) => typeof sentence === 'string');
}

export function adviceOn(profile: Profile, axis: string, explained: Explained | undefined): Advice {
  const { breaks, remedies } = explainedOn(explained, profile.label, axis);
  const broken = brokenOn(profile, axis).length;
  const confirmed = remedies.filter((remedy) => remedy.confirmed).sort((a, b) => b.gain - a.gain);
  const isTried = remedies.length > 0 && remedies.every(({ stage }) => stage !== 'unsettled');
  const unexplained = broken - breaks.length;
  const seen = broken > 0 ? [formatFailures(profile, axis), ...worstPosition(profile, axis)] : [];
  return {
    why:
      breaks.length > 0
        ? [
            ...causeSentences(breaks),
            ...(unexplained > 0 ? [`${plural(unexplained, 'other test')} failed, with no cause sought.`] : []),
            ...formatSlips(profile, axis),
          ]
        : seen,
    change: [
      ...changeByFailures(profile, axis),
      ...confirmed.map(remedySentence),
      ...causeAdvice(breaks),
      ...changeByLimits(
        profile,
        axis,
        confirmed.some(({ name }) => name === 'fewer'),
      ),
      ...(isTried && confirmed.length === 0 ? ['None of the remedies that were tried was shown to help.'] : []),
    ],
    // A sweep adds no items, so it has none to explain.
    needsExplain: broken > 0 && breaks.length === 0 && profile.limitBasis[axis]?.control === null,
  };
}
