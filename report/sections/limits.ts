// The limits of a stress run, in words and as a table.

import type { LimitBasis, LoadLimits } from '../../analysis/load-limits.js';
import { mostFailAsWritten } from '../../analysis/own-tests.js';
import type { Profile } from '../../analysis/profile.js';
import type { Report } from '../../analysis/report-data.js';
import { largestGroups } from '../../core/groups.js';
import { ABSENT, type Section } from '../../core/table.js';
import { byName, excerpt, fixed, listed, plural } from '../../core/text.js';
import { formatDifference } from '../wording/estimates.js';
import { shownLabel } from '../wording/labels.js';
import { formatItemCounts } from '../wording/loads.js';
import { baselineName, formatLimits, onTheseTests } from '../wording/runs.js';
import { formatStop } from '../wording/stops.js';

const LONGEST_NAME = 60;
const MOST_NAMED = 3;
const SEARCH_NOTE =
  'A search asks every test at the load that held, unless it broke at a lighter one. Other loads may have only a few calls, so more tests may break than are listed. It chooses its own rows, so compare its limits and not its score.';

const count = (load: number | null): string => load?.toLocaleString('en') ?? ABSENT;

export const brokenOn = ({ broken }: Profile, axis: string): Profile['broken'] =>
  broken.filter((each) => each.axis === axis);

/** Why the load after the last that held has no verdict. */
function formatUndecided(
  { curves, limitBasis }: Profile,
  axis: string,
  { load, why }: NonNullable<LimitBasis['undecided']>,
): string {
  const { limit, points = [] } = curves[axis] ?? {};
  if (why === 'budget') return 'Its budget ended the run before every test was asked, so no load has a verdict.';
  if (why === 'noise' && limitBasis[axis]?.stopped?.goal === 'limit')
    return `At ${count(load)}, the calls could not tell.`;
  if (why === 'noise') {
    const [before, after] = [limitBasis[axis]?.control ?? 0, load].map(
      (each) => points.find((point) => point.load === each)?.score ?? 0,
    );
    return `At ${count(load)}, the share that pass went from ${fixed(before ?? 0)} to ${fixed(after ?? 0)}, which could be noise. More --samples would tell.`;
  }
  return limit && limit.load <= load
    ? `From ${count(limit.load)} it is limited by ${limit.cause}. ${limit.advice}.`
    : `At ${count(load)}, too many calls failed or are missing to tell.`;
}

export function worstPosition({ positions }: Profile, axis: string): string[] {
  const [worst, ...better] = positions[axis]?.toSorted((a, b) => a.score - b.score) ?? [];
  const standsOut = worst && better.length > 0 && better.every(({ low }) => (low ?? 0) > (worst.high ?? 1));
  return standsOut ? [`It does worst where the answer's position is "${worst.position}".`] : [];
}

/** How an agent's calls went wrong, where each test first broke. */
export function formatSlips(profile: Profile, axis: string): string[] {
  const slips = largestGroups(brokenOn(profile, axis), ({ slip }) => slip).flatMap(([slip, { length }]) =>
    slip ? `${length} ${slip}` : [],
  );
  return slips.length > 0 ? [`Their first slips: ${listed(slips)}.`] : [];
}

const FAILED_BY = {
  'cut off': 'by being cut off',
  declined: 'by being declined or filtered',
  'transform threw': 'by making your transform throw',
};

export function formatFailures(profile: Profile, axis: string): string {
  const onAxis = brokenOn(profile, axis);
  const causes = Object.entries(FAILED_BY)
    .map(([cause, words]) => ({ words, tests: onAxis.filter((each) => each.cause === cause).length }))
    .flatMap(({ words, tests }) => (tests > 0 ? `${tests} ${words}` : []));
  const failed = `${plural(onAxis.length, 'test')} failed at some load${causes.length > 0 ? `, ${listed(causes)}` : ''}.`;
  return [failed, ...formatSlips(profile, axis)].join(' ');
}

/** For the metrics that broke, or that held where the tests as a whole did not. */
function metricSentences({ metrics, limits, limitBasis }: Profile, axis: string): string[] {
  // A search gathers calls enough to show that a load holds for the tests as a whole, but not for each metric.
  const isSearched = limitBasis[axis]?.stopped?.goal === 'limit';
  const found = Object.entries(metrics).flatMap(([name, figures]) => {
    const own = figures.limits[axis];
    if (isSearched) return own?.broke ? `"${excerpt(name, LONGEST_NAME)}" broke at ${count(own.broke)}` : [];
    const words = own && (own.broke ?? limits[axis]?.broke ?? null) !== null && formatLimits({ ...own, unit: '' });
    return words ? `"${excerpt(name, LONGEST_NAME)}" ${words.trim()}` : [];
  });
  return found.length > 0 ? [`By metric: ${found.join('; ')}.`] : [];
}

/** Each entry on each axis on which a user's own tests were run. */
export const stressedAxes = ({ providers }: Report): { profile: Profile; axis: string }[] =>
  providers
    .toSorted((a, b) => byName(a.label, b.label))
    .flatMap((profile) => Object.keys(profile.limits).map((axis) => ({ profile, axis })));

/** What a reader should know of the limits on one axis, apart from the loads themselves. */
export function limitDetails(profile: Profile, axis: string): string[] {
  const limits = profile.limits[axis];
  const basis = profile.limitBasis[axis];
  if (!limits || !basis) return [];
  const { failAsWritten, undecided, noisy, control, helped, stopped } = basis;
  const baseline = baselineName(limits.unit, control);
  const { drop } = profile.curves[axis] ?? {};
  const names = listed(
    failAsWritten.map((name) => `"${excerpt(name, LONGEST_NAME)}"`),
    MOST_NAMED,
  );
  const where = control === null ? 'as written' : `at ${baseline}`;
  const fail = failAsWritten.length === 1 ? `fails ${where}, and is` : `fail ${where}, and are`;
  return [
    limits.held !== null &&
      limits.broke === null &&
      !undecided &&
      stopped?.goal !== 'limit' &&
      'No heavier load was tested.',
    undecided && formatUndecided(profile, axis, undecided),
    // A search that has found a break has no need of a wider range.
    stopped && !(stopped.why === 'range' && limits.broke !== null) && formatStop(stopped),
    drop && (drop.low ?? 0) > 0 && `The share that pass falls by ${formatDifference(drop)}.`,
    noisy && 'Some calls seem to fail by chance, whatever the load.',
    failAsWritten.length > 0 && `${plural(failAsWritten.length, 'test')} ${fail} in no curve: ${names}.`,
    control !== null &&
      !noisy &&
      helped > 0 &&
      `A higher ${limits.unit} lets ${helped} of them pass, so ${baseline} is too low.`,
    ...metricSentences(profile, axis),
  ].filter((sentence) => typeof sentence === 'string');
}

/** The verdict on one axis, in a few sentences that agree with the tables. */
export function limitSentences(profile: Profile, axis: string): string[] {
  const limits = profile.limits[axis];
  const basis = profile.limitBasis[axis];
  if (!limits || !basis) return [];
  const baseline = baselineName(limits.unit, basis.control);
  const found = formatLimits(limits);
  const none = basis.failAsWritten.length > 0 ? `no test passes at ${baseline}` : `no call at ${baseline} got a reply`;
  const lead = mostFailAsWritten(basis.tests, basis.failAsWritten.length)
    ? `most tests fail at ${baseline}. The rest `
    : '';
  const verdict = found
    ? `${lead}${found}${formatItemCounts(profile, axis)}, ${onTheseTests(basis.tests)}`
    : `${none}, so there is no limit to find`;
  return [
    `${shownLabel(profile)}, ${axis}: ${verdict}.`,
    ...limitDetails(profile, axis),
    ...(brokenOn(profile, axis).length > 0 ? [formatFailures(profile, axis)] : []),
  ];
}

/** What would mislead a reader of the limits alone, in a few words. */
function shortCaveats(profile: Profile, axis: string): string {
  const { failAsWritten = [], undecided } = profile.limitBasis[axis] ?? {};
  const cutOff = brokenOn(profile, axis).filter(({ cause }) => cause === 'cut off').length;
  return [
    undecided && `no verdict at ${count(undecided.load)}`,
    failAsWritten.length > 0 &&
      `${failAsWritten.length} more ${failAsWritten.length > 1 ? 'fail' : 'fails'} as written`,
    cutOff > 0 && `${cutOff} broke by being cut off`,
  ]
    .filter(Boolean)
    .join('; ');
}

/** Every verdict on a line of its own. */
export function headlineSection(report: Report): Section {
  const rows = stressedAxes(report).map(({ profile, axis }) => [
    shownLabel(profile),
    axis,
    formatLimits(profile.limits[axis] as LoadLimits) || 'no verdict',
    [count(profile.limitBasis[axis]?.tests ?? 0), shortCaveats(profile, axis)].filter(Boolean).join('; '),
  ]);
  return { title: 'Verdict', table: { head: ['Model', 'Axis', 'Limit', 'Tests'], rows } };
}

export function limitSection({ providers }: Report): Section {
  const rows = providers.flatMap((profile) =>
    Object.entries(profile.limits).map(([axis, { held, broke, unit }]) => [
      shownLabel(profile),
      `${axis} (${unit})`,
      count(held),
      count(broke),
      formatDifference(profile.curves[axis]?.drop ?? null),
      count(profile.limitBasis[axis]?.tests ?? 0),
    ]),
  );
  const holds = new Set(providers.flatMap(({ limitBasis }) => Object.values(limitBasis).map(({ hold }) => `${hold}`)));
  const baselines = new Set(
    providers.flatMap(({ limits, limitBasis }) =>
      Object.entries(limits).map(([axis, { unit }]) => baselineName(unit, limitBasis[axis]?.control)),
    ),
  );
  const isSearched = providers.some(({ limitBasis }) =>
    Object.values(limitBasis).some(({ stopped }) => stopped?.goal === 'limit'),
  );
  return {
    title: 'Limits',
    table: { head: ['Model', 'Axis', 'Held at', 'Broke at', 'Drop, lowest to highest load', 'Tests'], rows },
    notes:
      rows.length > 0
        ? [
            `A load holds when it and every lighter one keep ${listed([...holds])} of the pass rate at ${[...baselines].join(' or ')}.`,
            ...(isSearched ? [SEARCH_NOTE] : []),
          ]
        : [],
  };
}
