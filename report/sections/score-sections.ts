import type { Profile } from '../../analysis/profile.js';
import type { Report } from '../../analysis/report-data.js';
import type { Standing } from '../../analysis/standings.js';
import type { Cell, Section } from '../../core/table.js';
import { fixed } from '../../core/text.js';
import { filledRows, formatDifference, formatInterval, fullCell } from '../wording/estimates.js';
import { capitalized, nameOf, shownLabel } from '../wording/labels.js';
import { formatCost, formatTime } from '../wording/spend.js';

function formatLead({ lead, aheadOfNext }: Standing): string {
  if (!lead) return '';
  if (aheadOfNext === null) return 'too few rows to tell';
  if ((lead.high ?? 0) < 0) return `behind on shared rows, by ${fixed(-lead.difference)}`;
  return aheadOfNext ? `ahead by ${formatDifference(lead)}` : 'cannot be told apart';
}

export function formatGap({ gap, behindLeader }: Standing): string {
  if (!gap) return '';
  if (behindLeader === null) return 'too few rows to tell from the leader';
  return behindLeader ? `behind by ${formatDifference(gap)}` : 'cannot be told from the leader';
}

export function apartNotes(report: Report, suite: string): string[] {
  return (report.apart[suite] ?? []).map(({ label, reason }) => {
    const estimate = report.providers.find((profile) => profile.label === label)?.suites[suite];
    return `Not ranked: ${nameOf(report, label)}${estimate ? `, with ${fixed(estimate.score, 3)}` : ''}, because ${reason}.`;
  });
}

export function leaderboardSections(report: Report): Section[] {
  return Object.entries(report.leaderboards).map(([suite, standings]) => {
    const rows = standings.map((standing) => [
      String(standing.rank),
      nameOf(report, standing.label),
      fixed(standing.score, 3),
      formatInterval(standing),
      String(standing.rows),
      formatLead(standing),
      formatGap(standing),
    ]);
    const head = ['Rank', 'Model', 'Score', '95% interval', 'Rows', 'Against the next', 'Against the leader'];
    return {
      title: `Leaderboard: ${suite}`,
      ...(rows.length > 0 && { table: { head, rows } }),
      notes: apartNotes(report, suite),
    };
  });
}

/** Each entry's score on every suite, beside its cost and latency. */
export function overallSection({ providers, suites, apart }: Report): Section {
  const names = suites.map(({ name }) => name).filter((name) => providers.some((profile) => profile.suites[name]));
  const cellOf = ({ label, suites: scores }: Profile, suite: string): Cell => {
    const estimate = scores[suite];
    return estimate && apart[suite]?.some((each) => each.label === label)
      ? `${fixed(estimate.score)}, not ranked`
      : fullCell(estimate);
  };
  const rows = providers.map((profile) => [
    shownLabel(profile),
    ...names.map((suite) => cellOf(profile, suite)),
    formatCost(profile),
    formatTime(profile.latencyMs),
  ]);
  return {
    title: 'Overview',
    table: { head: ['Model', ...names, 'Cost of all calls', 'Median latency'], rows: names.length > 0 ? rows : [] },
  };
}

/** Each suite by its axes and by its parts, where it has several. */
export function profileSections({ providers, suites }: Report): Section[] {
  const section = (title: string, head: string[], cells: (profile: Profile) => Cell[]): Section[] => {
    const rows = providers.map((profile) => [shownLabel(profile), ...cells(profile)]);
    return head.length > 1 ? [{ title, table: { head: ['Model', ...head], rows: filledRows(rows, 1) } }] : [];
  };
  return suites.flatMap(({ name, axes, parts: named, ownTests }) => {
    // The parts of a user's own tests are their metrics, which have curves.
    const parts = ownTests ? [] : named;
    const [axisNames = [], partNames = []] = [
      axes.filter((axis) => providers.some((profile) => profile.axes[axis.name])),
      parts,
    ].map((list) => list.map((each) => each.name));
    return [
      ...section(`${capitalized(name)} by axis`, axisNames, (profile) =>
        axisNames.map((axis) => fullCell(profile.axes[axis])),
      ),
      ...section(`${capitalized(name)}: ${partNames.join(' against ')}`, partNames, (profile) =>
        parts.map(({ key }) => fullCell(profile.parts[key])),
      ),
    ];
  });
}
