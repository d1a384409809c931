import type { Cell, Section } from '../../core/table.js';
import { fixed } from '../../core/text.js';
import type { Profile } from '../profile.js';
import type { Report, Standing } from '../report.js';
import { filledRows, formatDifference, formatInterval, fullCell } from './estimates.js';
import { capitalized, nameOf, shownLabel } from './labels.js';

export function formatLead({ lead, aheadOfNext }: Standing, isLast: boolean): string {
  if (isLast) return '';
  if (!lead) return 'no shared rows';
  if (aheadOfNext === null) return 'too few rows to tell';
  if ((lead.high ?? 0) < 0) return `behind on shared rows, by ${fixed(-lead.difference)}`;
  return aheadOfNext ? `ahead by ${formatDifference(lead)}` : 'cannot be told apart';
}

export function leaderboardSections(report: Report): Section[] {
  return Object.entries(report.leaderboards).map(([suite, standings]) => ({
    title: `Leaderboard: ${suite}`,
    table: {
      head: ['Rank', 'Model', 'Score', '95% interval', 'Rows', 'Against the next'],
      rows: standings.map((standing, at) => [
        String(standing.rank),
        nameOf(report, standing.label),
        fixed(standing.score, 3),
        formatInterval(standing),
        String(standing.rows),
        formatLead(standing, at === standings.length - 1),
      ]),
    },
  }));
}

/** Each suite by its axes and by its parts, where it has several. */
export function profileSections({ providers, suites }: Report): Section[] {
  const section = (title: string, head: string[], cells: (profile: Profile) => Cell[]): Section[] => {
    const rows = providers.map((profile) => [shownLabel(profile), ...cells(profile)]);
    return head.length > 1 ? [{ title, table: { head: ['Model', ...head], rows: filledRows(rows, 1) } }] : [];
  };
  return suites.flatMap(({ name, axes, parts }) => {
    const [axisNames = [], partNames = []] = [axes, parts].map((list) => list.map((each) => each.name));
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
