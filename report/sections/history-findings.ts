// What changed from run to run, in sentences. A change is put down to attention only if nothing else accounts for it.
import type { History, HistoryPoint, Outage, Series } from '../../analysis/history.js';
import { groupBy } from '../../core/groups.js';
import type { Section } from '../../core/table.js';
import { fixed, listed, plural } from '../../core/text.js';
import { SIMULATED, shownLabel } from '../wording/labels.js';
import { formatLimits } from '../wording/runs.js';
import { firstLines } from './brief.js';
import { formatRun, seriesName } from './history-sections.js';

interface Event {
  run: number;
  sentence: string;
}

const MOST_ON_A_SCREEN = 10;

function formatOutage(history: History, outage: Outage): string {
  const { calls, failed, message } = outage;
  const [name, run] = [shownLabel(outage), formatRun(history, outage.run)];
  if (calls === 0) return `${name} is not in ${run}.`;
  const error = message && ` The commonest error: ${message}`;
  return failed === calls
    ? `Every call to ${name} failed in ${run}, so it has no score there.${error}`
    : `${failed} of ${plural(calls, 'call')} to ${name} failed in ${run}. Its score leaves them out, and may be too high.${error}`;
}

/** Nothing unless both runs have limits, and those differ. */
function formatLimitChange(point: HistoryPoint, before: HistoryPoint | undefined): string {
  const [now, then] = [point.limits, before?.limits].map((each) => each && formatLimits(each));
  return now && then && now !== then ? ` It ${now}. Before, it ${then}.` : '';
}

function formatChange(history: History, series: Series, point: HistoryPoint, before: HistoryPoint | undefined): string {
  const { run, mark, change, cause, cutOff } = point;
  const name = shownLabel(series);
  // Where only a search's limit has moved, the few shared rows give no size.
  const isShown = change && (mark === 'fell' ? (change.high ?? 0) < 0 : (change.low ?? 0) > 0);
  const by = isShown || !point.limits ? ` by ${fixed(Math.abs(change?.difference ?? 0))}` : '';
  const size = `${seriesName(series)}${by} in ${formatRun(history, run)}`;
  const moved = `${name} scored ${mark === 'fell' ? 'lower' : 'higher'} on ${size}.`;
  if (cause === 'cut off') {
    const why = mark === 'fell' ? 'cut-off replies, and is no fall' : 'fewer cut-off replies, and is no rise';
    return `${moved} ${cutOff ?? `That is from ${why} in attention.`}`;
  }
  if (cause === 'no load')
    return `${moved} Its tests changed as much with no load, so that is from the application, and not from the load.`;
  return `${name} ${mark} on ${size}.${formatLimitChange(point, before)}`;
}

function formatStillDown(history: History, series: Series, point: HistoryPoint): string[] {
  if (!point.stillDown) return [];
  const { run, change } = point.stillDown;
  const earlier = series.points.find((each) => each.run === run);
  return [
    `${shownLabel(series)} fell on ${seriesName(series)} by ${fixed(-change.difference)} from ${formatRun(history, run)} to ${formatRun(history, point.run)}, apart from the dip between them.${formatLimitChange(point, earlier)}`,
  ];
}

/** A score moves when the tests change. Only the rows that both runs share say anything about the model. */
function formatOtherRows(history: History, series: Series, point: HistoryPoint, before: HistoryPoint): string {
  const { run, newRows, lostRows, change, mark, score } = point;
  const rows = `${formatRun(history, run)} has other rows for ${shownLabel(series)} on ${seriesName(series)}: ${newRows} new or changed, and ${lostRows} gone.`;
  const scores = `So its score of ${fixed(score)} does not compare with the ${fixed(before.score)} before.`;
  const shared =
    change && change.low !== null && !mark ? ` The ${plural(change.rows, 'shared row')} show no change.` : '';
  return `${rows} ${scores}${shared}${mark ? '' : formatLimitChange(point, before)}`;
}

function eventsIn(history: History, series: Series): Event[] {
  return series.points.flatMap((point, at) => {
    const before = series.points[at - 1];
    const hasOtherRows = before && series.axis === null && point.newRows + point.lostRows > 0;
    return [
      ...formatStillDown(history, series, point),
      ...(point.mark ? [formatChange(history, series, point, before)] : []),
      ...(hasOtherRows ? [formatOtherRows(history, series, point, before)] : []),
    ].map((sentence) => ({ run: point.run, sentence }));
  });
}

function formatNoChange({ history, outages }: History): string {
  const isTested = history.some(({ points }) => points.some(({ change }) => change && change.low !== null));
  if (!isTested) return 'No two runs share enough rows under one label, so no change was tested.';
  return outages.length > 0
    ? 'On the calls that got a reply in both runs, the paired test found no fall or rise.'
    : 'The paired test supports no change from one run to the next.';
}

function formatOrder({ order, runs }: History): string[] {
  const names = listed(runs.map(({ name }) => name));
  const basis = order === 'numbers' ? 'of the numbers in their names' : 'given';
  return order === 'dates' ? [] : [`Not every run has a date, so they are in the order ${basis}: ${names}.`];
}

/** The latest run comes first. With `most`, the earlier findings are only counted. */
export function historyFindings(history: History, most = Number.POSITIVE_INFINITY): Section {
  const events = [
    ...history.outages.map((outage) => ({ run: outage.run, sentence: formatOutage(history, outage) })),
    ...history.history.flatMap((series) => eventsIn(history, series)),
  ];
  const sentences = [...groupBy(events, ({ run }) => run)]
    .sort(([a], [b]) => b - a)
    .flatMap(([, ofRun]) => ofRun.map(({ sentence }) => sentence));
  const isMarked = history.history.some(({ points }) => points.some(({ mark, stillDown }) => mark || stillDown));
  return {
    title: 'Findings, the latest first',
    notes: [
      ...firstLines(sentences, most, 'finding'),
      ...(isMarked ? [] : [formatNoChange(history)]),
      ...formatOrder(history),
      ...(history.history.some(({ simulated }) => simulated) ? [SIMULATED] : []),
    ],
  };
}

export const briefHistory = (history: History): Section => historyFindings(history, MOST_ON_A_SCREEN);
