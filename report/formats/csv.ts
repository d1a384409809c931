import type { History, Series } from '../../analysis/history.js';
import type { Limit } from '../../analysis/limit.js';
import type { Profile } from '../../analysis/profile.js';
import type { Report } from '../../analysis/report-data.js';
import type { SizedSpan } from '../../analysis/span-tokens.js';
import { groupBy } from '../../core/groups.js';
import { printable } from '../../core/text.js';
import type { Estimate } from '../../stats/estimate.js';
import type { Crossing, Span } from '../../stats/span.js';
import { formatOptions, givenAway } from '../sections/about-section.js';
import { seriesName } from '../sections/history-sections.js';

type Field = string | number | boolean | null | undefined;

const HEAD = ['label', 'simulated', 'kind', 'name', 'load', 'value', 'low', 'high', 'rows'];

function field(value: Field): string {
  if (typeof value === 'number') return String(+value.toFixed(6));
  // A spreadsheet would run a cell that starts like a formula.
  const text = printable(String(value ?? '')).replace(/^(?=\s*[=+\-@])/, "'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const crossing = (found: Crossing | null): Field =>
  found && (found.where === 'at' ? found.load : `${found.where} ${found.load}`);

function records(profile: Profile): Field[][] {
  const scores = (kind: string, estimates: Partial<Record<string, Estimate>>): Field[][] =>
    Object.entries(estimates).map(([name, each]) => [kind, name, null, each?.score, each?.low, each?.high, each?.rows]);
  const counts = (kind: string, values: Record<string, number | null>): Field[][] =>
    Object.entries(values).map(([name, value]) => [kind, name, null, value, null, null, null]);
  const spans = (kind: string, found: Record<string, { spans: Span[] }>): Field[][] =>
    Object.entries(found).flatMap(([axis, each]) =>
      each.spans.map((span) => [
        `${kind}-${span.level}`,
        axis,
        null,
        crossing(span),
        crossing(span.low),
        crossing(span.high),
        null,
      ]),
    );
  const spanTokens = (kind: string, found: Record<string, { spans: SizedSpan[] }>): Field[][] =>
    Object.entries(found).flatMap(([axis, each]) =>
      each.spans.map(({ level, where, low, high, tokens }) => [
        `${kind}-${level}-tokens`,
        axis,
        null,
        crossing({ where, load: tokens.at }),
        crossing(low && { ...low, load: tokens.low as number }),
        crossing(high && { ...high, load: tokens.high as number }),
        null,
      ]),
    );
  const limits = (kind: string, found: Record<string, { limit: Limit | null }>): Field[][] =>
    Object.entries(found).flatMap(([axis, { limit }]) =>
      limit ? [[kind, axis, limit.load, limit.cause, null, null, null]] : [],
    );
  const { calls, errors, overflows, cutOff, cost, unpriced, latencyMs } = profile;
  return [
    ...scores('suite', profile.suites),
    ...scores('axis', profile.axes),
    ...scores('task', profile.tasks),
    ...scores('part', profile.parts),
    ...Object.entries(profile.curves).flatMap(([axis, { points, drop }]) => [
      ...points.map(({ load, score, low, high, rows }) => ['load', axis, load, score, low, high, rows]),
      ...(drop ? [['drop', axis, null, drop.difference, drop.low, drop.high, drop.rows]] : []),
    ]),
    ...Object.entries(profile.limits).flatMap(([axis, { held, broke }]) => [
      ['held', axis, held, held, null, null, null],
      ['broke', axis, broke, broke, null, null, null],
    ]),
    ...scores('metric', profile.metrics),
    ...Object.entries(profile.metrics).flatMap(([name, { curves }]) =>
      Object.entries(curves).flatMap(([axis, { points }]) =>
        points.map(({ load, score, low, high, rows }) => [`metric-${axis}`, name, load, score, low, high, rows]),
      ),
    ),
    ...Object.entries(profile.limitBasis).flatMap(([axis, { failAsWritten }]) =>
      failAsWritten.map((test) => textRecord('fails-as-written', axis, test)),
    ),
    ...spans('span', profile.curves),
    ...spans('search', profile.searches),
    ...counts('tier', profile.tiers),
    ...counts('refusal', profile.refusals),
    ...counts('slip', profile.slips),
    ...counts('tokens', profile.tokens),
    ...counts('calls', { calls, errors, cutOff, cost, overflows, unpriced, latencyMs }),
    ...limits('limit', profile.curves),
    ...limits('search-limit', profile.searches),
    ...spanTokens('span', profile.curves),
    ...spanTokens('search', profile.searches),
    ...Object.entries({ ...profile.searches, ...profile.curves }).flatMap(([axis, { control }]) =>
      control
        ? [[control.unable ? 'control-failed' : 'control', axis, control.load, control.score, null, null, control.rows]]
        : [],
    ),
    ...Object.entries(profile.positions).flatMap(([name, each]) =>
      each.map(({ position, score, low, high, rows }) => [`position-${position}`, name, null, score, low, high, rows]),
    ),
    ...profile.broken.flatMap(({ axis, test, load, before, after }) => [
      [`before-${axis}`, test, profile.limitBasis[axis]?.control ?? 0, before, null, null, null],
      [`broke-${axis}`, test, load, after, null, null, null],
    ]),
  ];
}

/** A record that has only a kind, a name and a value. */
const textRecord = (kind: string, name: string, value: Field): Field[] => [kind, name, null, value, null, null, null];

function aboutRecords(shown: Report | History): Field[][] {
  const { date, version, options } = shown.about;
  return [
    ...Object.entries({ date, version, 'gives-away': givenAway(shown, false) }).map(([name, value]) =>
      textRecord('about', name, value),
    ),
    ...options.flatMap((each) => [
      textRecord('protocol', each.suite, each.protocol),
      textRecord('options', each.suite, formatOptions(each)),
    ]),
  ];
}

const csvOf = (lines: readonly Field[][]): string =>
  `${[HEAD, ...lines].map((line) => line.map(field).join(',')).join('\n')}\n`;

function standingRecords({ leaderboards, apart }: Report, label: string): Field[][] {
  const hasLabel = (each: { label: string }): boolean => each.label === label;
  return [
    ...Object.entries(leaderboards).flatMap(([suite, standings]) =>
      standings.filter(hasLabel).map(({ rank }) => textRecord('rank', suite, rank)),
    ),
    ...Object.entries(apart).flatMap(([suite, unranked]) =>
      unranked.filter(hasLabel).map(({ reason }) => textRecord('not-ranked', suite, reason)),
    ),
  ];
}

/**
 * One figure a line, ready for a pivot table. Every line needs an entry's label, so the "about" lines repeat for each.
 */
export function toCsv(report: Report): string {
  return csvOf(
    report.providers.flatMap((profile) =>
      [...records(profile), ...standingRecords(report, profile.label), ...aboutRecords(report)].map((record) => [
        profile.label,
        profile.simulated,
        ...record,
      ]),
    ),
  );
}

/** `load` holds the number of the run. */
export function historyCsv(history: History): string {
  const figures = (series: Series): Field[][] =>
    series.points.flatMap(({ run, score, low, high, rows, change, mark, cause }) => [
      ...(mark && cause ? [['cause', seriesName(series), run + 1, cause, null, null, null]] : []),
      ['history', seriesName(series), run + 1, score, low, high, rows],
      ...(change
        ? [[mark ?? 'change', seriesName(series), run + 1, change.difference, change.low, change.high, change.rows]]
        : []),
    ]);
  const outages = history.outages.flatMap(({ label, simulated, run, failed, calls }) =>
    failed > 0 ? [[label, simulated, 'failed-calls', history.runs[run]?.name, run + 1, failed, null, null, calls]] : [],
  );
  const runs = history.runs.map(({ name, date }, at) => ['run', name, at + 1, date, null, null, null]);
  const scores = [...groupBy(history.history, ({ label }) => label)].flatMap(([label, allSeries]) =>
    [...allSeries.flatMap(figures), ...runs, ...aboutRecords(history)].map((record) => [
      label,
      allSeries[0]?.simulated,
      ...record,
    ]),
  );
  return csvOf([...scores, ...outages]);
}
