import type { History, HistoryPoint, Series } from '../../analysis/history.js';
import { groupBy } from '../../core/groups.js';
import { ABSENT, type Section } from '../../core/table.js';
import { fixed } from '../../core/text.js';
import { formatDifference, fullCell } from '../wording/estimates.js';
import { shownLabel } from '../wording/labels.js';

export const seriesName = ({ suite, axis }: Series): string => axis ?? suite;

export function formatRun({ runs }: History, run: number): string {
  const { name, date } = runs[run] as History['runs'][number];
  return date ? `${name} (${date.slice(0, 10)})` : name;
}

export function historyFindings(history: History): Section {
  const marked = history.history.flatMap((series) =>
    series.points.flatMap((point) => (point.mark ? { series, point } : [])),
  );
  const notes = marked
    .sort((a, b) => a.point.run - b.point.run)
    .map(
      ({ series, point: { run, mark, change, cutOff } }) =>
        `${shownLabel(series)} ${mark} on ${seriesName(series)} by ${fixed(Math.abs(change?.difference ?? 0))} in ${formatRun(history, run)}.${cutOff ? ` ${cutOff}` : ''}`,
    );
  const isTested = history.history.some(({ points }) => points.some(({ change }) => change && change.low !== null));
  const otherwise = isTested
    ? 'The paired test supports no change from one run to the next.'
    : 'No two runs share enough rows under one label, so no change was tested.';
  const simulated = history.history.some((series) => series.simulated)
    ? ['Entries marked "simulated" are scripts, not models.']
    : [];
  return { title: 'Findings', notes: [...simulated, ...(notes.length > 0 ? notes : [otherwise])] };
}

const verdictOf = ({ mark, caution, cutOff }: HistoryPoint): string =>
  [mark?.toUpperCase(), cutOff && 'replies were cut off', caution].filter(Boolean).join('; ') || ABSENT;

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
