import type { History, HistoryPoint, Series } from '../../analysis/history.js';
import { groupBy } from '../../core/groups.js';
import { ABSENT, type Section } from '../../core/table.js';
import { formatDifference, fullCell } from '../wording/estimates.js';
import { shownLabel } from '../wording/labels.js';
import { formatLimits } from '../wording/runs.js';

export const seriesName = ({ suite, axis }: Series): string => axis ?? suite;

export function formatRun({ runs }: History, run: number): string {
  const { name, date } = runs[run] as History['runs'][number];
  return date ? `${name} (${date.slice(0, 10)})` : name;
}

const CAUSES = { 'cut off': 'from cut-off replies', 'no load': 'with no load too' };

function verdictOf({ mark, cause, caution, cutOff, limits }: HistoryPoint): string {
  const change = mark
    ? [mark.toUpperCase(), cause && CAUSES[cause]].filter(Boolean).join(', ')
    : cutOff && 'replies were cut off';
  return [change, limits && formatLimits(limits), caution].filter(Boolean).join('; ') || ABSENT;
}

export function historyTables(history: History): Section[] {
  return [...groupBy(history.history, ({ label }) => label).values()].map((allSeries) => ({
    title: `History: ${shownLabel(allSeries[0] as Series)}`,
    table: {
      head: ['Score of', 'Run', 'Score', 'Change on shared rows', 'Note'],
      rows: allSeries.flatMap((series) =>
        series.points.map((point) => [
          seriesName(series),
          formatRun(history, point.run),
          fullCell(point),
          formatDifference(point.change),
          verdictOf(point),
        ]),
      ),
    },
  }));
}
