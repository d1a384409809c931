import { scaleLinear, scalePoint, scaleSymlog } from 'd3-scale';
import { area, line } from 'd3-shape';
import type { PositionScore } from '../../analysis/by-position.js';
import type { HistoryPoint } from '../../analysis/history.js';
import type { LoadCurve } from '../../analysis/load-curve.js';
import { range } from '../../core/random.js';
import type { Estimate } from '../../stats/estimate.js';
import { formatEstimate } from '../wording/estimates.js';
import { html, type Markup } from './markup.js';

type Point = LoadCurve['points'][number];

const WIDTH = 250;
const HEIGHT = 150;
const LEFT = 30;
const RIGHT = WIDTH - 18;
const TOP = 10;
const BOTTOM = HEIGHT - 24;
const TICK_GAP = 34;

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

/**
 * One model's curve and confidence band, over the other models' curves in grey. A wide range of loads gets a log scale.
 */
export function curveChart(unit: string, highlighted: LoadCurve, all: readonly LoadCurve[]): Markup {
  const loads = [...new Set(all.flatMap(({ points }) => points.map(({ load }) => load)))].sort((a, b) => a - b);
  const least = loads[0] ?? 0;
  const most = loads.at(-1) ?? 0;
  const doubling = most > 8 * (loads.find((load) => load > 0) ?? most);
  const x = (doubling ? scaleSymlog() : scaleLinear()).domain([least, most]).range([LEFT, RIGHT]);
  const across = ({ load }: Point): number => x(load);
  const ticks: number[] = [];
  for (const load of loads.toReversed()) {
    if (ticks.length === 0 || x(ticks.at(-1) as number) - x(load) >= TICK_GAP) ticks.push(load);
  }
  const formatPoint = (point: Point): string => `${point.load}: ${formatEstimate(point)}`;

  return html`<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="Score by ${unit}. ${highlighted.points.map(formatPoint).join('; ')}">
${GRID}
${ticks.map((load) => html`<text x="${x(load).toFixed(1)}" y="${HEIGHT - 6}" text-anchor="middle">${load}</text>`)}
${all.filter((curve) => curve !== highlighted).map(({ points }) => html`<path class="other" d="${trace(points, across)}"/>`)}
${bandAndLine(highlighted.points, across)}
${highlighted.points.map((point) => html`<circle cx="${x(point.load).toFixed(1)}" cy="${y(point.score).toFixed(1)}" r="3"><title>${formatPoint(point)}</title></circle>`)}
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
    return html`${bar}<circle cx="${at}" cy="${y(score).toFixed(1)}" r="4"><title>${format(each)}</title></circle><text class="word" x="${at}" y="${HEIGHT - 6}" text-anchor="middle">${position}</text>`;
  });
  return html`<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="Score by position. ${scores.map(format).join('; ')}">${GRID}${marks}</svg>`;
}

/** One score from run to run, with a mark where it fell or rose. */
export function historyChart(points: readonly HistoryPoint[], runs: number): Markup {
  const x = scaleLinear([0, Math.max(1, runs - 1)], [LEFT + 8, RIGHT]);
  const across = ({ run }: HistoryPoint): number => x(run);
  const format = (point: HistoryPoint): string =>
    `Run ${point.run + 1}: ${formatEstimate(point)}${point.mark ? `, ${point.mark}` : ''}`;
  const ticks = range(runs).filter((run) => run % Math.ceil(runs / 8) === 0);
  const dots = points.map((point) => {
    const at = across(point).toFixed(1);
    const up = y(point.score);
    const mark = point.mark
      ? html`<text class="change" x="${at}" y="${(up + (point.score > 0.5 ? 19 : -9)).toFixed(1)}" text-anchor="middle">${point.mark === 'fell' ? '▼' : '▲'}</text>`
      : '';
    return html`<circle class="${point.caution ? 'hollow' : ''}" cx="${at}" cy="${up.toFixed(1)}" r="3"><title>${format(point)}</title></circle>${mark}`;
  });
  return html`<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${points.map(format).join('; ')}">${GRID}
${ticks.map((run) => html`<text x="${x(run).toFixed(1)}" y="${HEIGHT - 6}" text-anchor="middle">${run + 1}</text>`)}
${bandAndLine(points, across)}${dots}</svg>`;
}
