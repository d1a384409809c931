import { scaleLinear, scalePoint } from 'd3-scale';
import { area, line } from 'd3-shape';
import type { PositionScore } from '../../analysis/by-position.js';
import type { HistoryPoint } from '../../analysis/history.js';
import type { LoadCurve } from '../../analysis/load-curve.js';
import { ascending, groupBy } from '../../core/groups.js';
import { range } from '../../core/random.js';
import { fixed } from '../../core/text.js';
import type { Estimate } from '../../stats/estimate.js';
import { formatEstimate } from '../wording/estimates.js';
import { html, type Markup, NOTHING } from './markup.js';

type Point = LoadCurve['points'][number];

const WIDTH = 250;
const HEIGHT = 150;
const LEFT = 30;
const RIGHT = WIDTH - 18;
const TOP = 16;
const BOTTOM = HEIGHT - 24;
/** The width of the widest label, "1.5M" or "0.95", and a space. */
const LABEL_WIDTH = 28;

const y = scaleLinear().domain([0, 1]).range([BOTTOM, TOP]);
const GRID = [0, 0.5, 1].map(
  (score) =>
    html`<path class="grid" d="M${LEFT},${y(score)}H${RIGHT}"/><text x="${LEFT - 6}" y="${y(score) + 4}" text-anchor="end">${score}</text>`,
);

const trace = <T extends Estimate>(points: readonly T[], across: (point: T) => number): string =>
  line<T>(across, ({ score }) => y(score)).digits(1)(points) ?? '';

function bandAndLine<T extends Estimate>(points: readonly T[], across: (point: T) => number): Markup {
  const band = area<T>(
    across,
    ({ low }) => y(low ?? 0),
    ({ high }) => y(high ?? 0),
  )
    .defined(({ low }) => low !== null)
    .digits(1);
  return html`<path class="band" d="${band(points) ?? ''}"/><path class="line" d="${trace(points, across)}"/>`;
}

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** As many of some evenly spaced things as have room for a label, with the last always among them. */
function labelled<T>(all: readonly T[], width: number): T[] {
  const every = Math.ceil((LABEL_WIDTH * (all.length - 1)) / width) || 1;
  return all.filter((_, at) => (all.length - 1 - at) % every === 0);
}

/** A figure beside its dot, since neither a phone nor paper can hover. */
const valueLabel = (across: number, score: number): Markup =>
  html`<text class="value" x="${across.toFixed(1)}" y="${(y(score) - 7).toFixed(1)}" text-anchor="middle">${fixed(score)}</text>`;

/**
 * One model's curve and confidence band, over the other models' curves in grey. Loads mostly grow by a factor, and start
 * at 0, which no scale shows well. So the tested loads are evenly spaced.
 */
export function curveChart(unit: string, highlighted: LoadCurve, all: readonly LoadCurve[]): Markup {
  const loads = ascending(all.flatMap(({ points }) => points.map(({ load }) => load)));
  const x = scalePoint(loads, [LEFT + 12, RIGHT]);
  const across = ({ load }: Pick<Point, 'load'>): number => x(load) as number;
  const ticks = labelled(loads, RIGHT - LEFT - 12);
  const formatPoint = (point: Point): string => `${point.load}: ${formatEstimate(point)}`;

  return html`<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="Score by ${unit}. ${highlighted.points.map(formatPoint).join('; ')}">
${GRID}
${ticks.map((load) => html`<text x="${across({ load }).toFixed(1)}" y="${HEIGHT - 6}" text-anchor="middle">${COMPACT.format(load).replace('K', 'k')}</text>`)}
${all.filter((curve) => curve !== highlighted).map(({ points }) => html`<path class="other" d="${trace(points, across)}"/>`)}
${bandAndLine(highlighted.points, across)}
${highlighted.points.map((point) => html`<circle cx="${across(point).toFixed(1)}" cy="${y(point.score).toFixed(1)}" r="3"/>${ticks.includes(point.load) ? valueLabel(across(point), point.score) : ''}`)}
</svg>`;
}

/** A dot and its interval for each position. */
export function positionChart(scores: readonly PositionScore[]): Markup {
  const x = scalePoint(
    scores.map(({ position }) => position),
    [LEFT, RIGHT],
  ).padding(0.4);
  const format = (each: PositionScore): string => `${each.position}: ${formatEstimate(each)}`;
  const marks = scores.map((each) => {
    const { position, score, low, high } = each;
    const at = (x(position) as number).toFixed(1);
    const bar =
      low === null || high === null
        ? ''
        : html`<path class="whisker" d="M${at},${y(low).toFixed(1)}V${y(high).toFixed(1)}"/>`;
    return html`${bar}<circle cx="${at}" cy="${y(score).toFixed(1)}" r="4"/><text class="value" x="${Number(at) + 8}" y="${(y(score) + 4).toFixed(1)}">${fixed(score)}</text><text class="word" x="${at}" y="${HEIGHT - 6}" text-anchor="middle">${position}</text>`;
  });
  return html`<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="Score by position. ${scores.map(format).join('; ')}">${GRID}${marks}</svg>`;
}

function changeMark({ mark, cause, score }: HistoryPoint, across: number): Markup {
  if (!mark) return NOTHING;
  const sign = cause ? '◇' : mark === 'fell' ? '▼' : '▲';
  const up = y(score) + (score > 0.2 ? 17 : -19);
  return html`<text class="change" x="${across.toFixed(1)}" y="${up.toFixed(1)}" text-anchor="middle">${sign}</text>`;
}

/** One score from run to run, with a mark where it fell or rose, and where a run has no score for an outage. */
export function historyChart(points: readonly HistoryPoint[], runs: number, outages: readonly number[]): Markup {
  const x = scaleLinear([0, Math.max(1, runs - 1)], [LEFT + 12, RIGHT]);
  const across = ({ run }: HistoryPoint): number => x(run);
  const format = (point: HistoryPoint): string =>
    `Run ${point.run + 1}: ${formatEstimate(point)}${point.mark ? `, ${point.mark}` : ''}`;
  const ticks = labelled(range(runs), RIGHT - LEFT - 12);
  const dots = points.map(
    (point) =>
      html`<circle class="${point.caution ? 'hollow' : ''}" cx="${across(point).toFixed(1)}" cy="${y(point.score).toFixed(1)}" r="3"/>${ticks.includes(point.run) ? valueLabel(across(point), point.score) : ''}${changeMark(point, across(point))}`,
  );
  // The line is broken at a run that has no score, so that it does not seem to have held there.
  const unbroken = [...groupBy(points.entries(), ([at, { run }]) => run - at).values()].map((some) =>
    bandAndLine(
      some.map(([, point]) => point),
      across,
    ),
  );
  return html`<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${points.map(format).join('; ')}">${GRID}
${ticks.map((run) => html`<text x="${x(run).toFixed(1)}" y="${HEIGHT - 6}" text-anchor="middle">${run + 1}</text>`)}
${outages.map((run) => html`<text class="change" x="${x(run).toFixed(1)}" y="${BOTTOM - 4}" text-anchor="middle">✕</text>`)}
${unbroken}${dots}</svg>`;
}
