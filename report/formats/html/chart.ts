import { scaleLinear, scalePoint, scaleSymlog } from 'd3-scale';
import { area, line } from 'd3-shape';
import type { PositionScore } from '../../by-position.js';
import type { LoadCurve } from '../../load-curve.js';
import { formatEstimate } from '../estimates.js';
import { html, type Markup } from './markup.js';

type Point = LoadCurve['points'][number];

const [WIDTH, HEIGHT] = [250, 150];
const [LEFT, RIGHT, TOP, BOTTOM] = [30, WIDTH - 18, 10, HEIGHT - 24];
const TICK_GAP = 34;

const y = scaleLinear().domain([0, 1]).range([BOTTOM, TOP]);
const GRID = [0, 0.5, 1].map(
  (score) =>
    html`<path class="grid" d="M${LEFT},${y(score)}H${RIGHT}"/><text x="${LEFT - 6}" y="${y(score) + 4}" text-anchor="end">${score}</text>`,
);

/** One model's curve and band, over the other models' curves in grey. Ladders get a log scale. */
export function curveChart(unit: string, own: LoadCurve, all: readonly LoadCurve[]): Markup {
  const loads = [...new Set(all.flatMap(({ points }) => points.map(({ load }) => load)))].sort((a, b) => a - b);
  const [least = 0, most = 0] = [loads[0], loads.at(-1)];
  const doubling = most > 8 * (loads.find((load) => load > 0) ?? most);
  const x = (doubling ? scaleSymlog() : scaleLinear()).domain([least, most]).range([LEFT, RIGHT]);
  const trace = line<Point>(
    ({ load }) => x(load),
    ({ score }) => y(score),
  ).digits(1);
  const band = area<Point>(
    ({ load }) => x(load),
    ({ low }) => y(low ?? 0),
    ({ high }) => y(high ?? 0),
  )
    .defined(({ low }) => low !== null)
    .digits(1);
  const ticks: number[] = [];
  for (const load of loads.toReversed()) {
    if (ticks.length === 0 || x(ticks.at(-1) as number) - x(load) >= TICK_GAP) ticks.push(load);
  }
  const formatPoint = (point: Point): string => `${point.load}: ${formatEstimate(point)}`;

  return html`<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="Score by ${unit}. ${own.points.map(formatPoint).join('; ')}">
${GRID}
${ticks.map((load) => html`<text x="${x(load).toFixed(1)}" y="${HEIGHT - 6}" text-anchor="middle">${load}</text>`)}
${all.filter((curve) => curve !== own).map(({ points }) => html`<path class="other" d="${trace(points) ?? ''}"/>`)}
<path class="band" d="${band(own.points) ?? ''}"/><path class="line" d="${trace(own.points) ?? ''}"/>
${own.points.map((point) => html`<circle cx="${x(point.load).toFixed(1)}" cy="${y(point.score).toFixed(1)}" r="3"><title>${formatPoint(point)}</title></circle>`)}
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
