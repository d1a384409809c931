import { scaleLinear, scaleLog } from 'd3-scale';
import { range } from '../../core/random.js';
import type { Estimate } from '../../stats/estimate.js';
import { formatEstimate } from '../wording/estimates.js';
import { html, type Markup } from './markup.js';

export interface Dot extends Estimate {
  name: string;
  /** The cost or latency. It must be above 0, as the scale is logarithmic. */
  amount: number;
  /** It is the leader, or is not clearly behind it. */
  leads: boolean;
}

const WIDTH = 420;
const HEIGHT = 240;
const LEFT = 42;
const RIGHT = WIDTH - 10;
const TOP = 12;
const BOTTOM = HEIGHT - 26;

type Place = [x: number, y: number];

/** A number takes this much room, and a dot no more. */
const ROOM: Place = [20, 16];

/** Steps of `ROOM` from a dot, nearest first. */
const OFFSETS = range(13 * 13)
  .map((at): Place => [(at % 13) - 6, Math.floor(at / 13) - 6])
  .sort((a, b) => Math.hypot(...a) - Math.hypot(...b) || b[0] - a[0]);

/** For each dot, the nearest place at which its number covers no dot and no other number. */
function numberPlaces(dots: readonly Place[]): Place[] {
  const taken = [...dots];
  const isFree = ([x, y]: Place): boolean =>
    x > LEFT + 8 &&
    x < RIGHT &&
    y > TOP &&
    y < BOTTOM &&
    taken.every((other) => Math.abs(other[0] - x) > ROOM[0] - 1 || Math.abs(other[1] - y) > ROOM[1] - 1);
  return dots.map(([x, y]) => {
    const place = OFFSETS.map(([right, down]): Place => [x + right * ROOM[0], y + down * ROOM[1]]).find(isFree) ?? [
      x,
      y,
    ];
    taken.push(place);
    return place;
  });
}

/** Names are too long to stand beside dots that are close. So the dots carry numbers, and a key has the names and figures. */
export function spendChart(dots: readonly Dot[], format: (amount: number) => string): Markup {
  const amounts = dots.map(({ amount }) => amount);
  const least = Math.min(...amounts);
  const most = Math.max(...amounts);
  const x = scaleLog([least, most], [LEFT + 30, RIGHT - 30]);
  const lowest = Math.min(...dots.map(({ score, low }) => low ?? score));
  const highest = Math.max(...dots.map(({ score, high }) => high ?? score));
  const y = scaleLinear([Math.min(lowest, 0.9), Math.max(highest, 0.1)], [BOTTOM, TOP]).nice(4);
  const places = numberPlaces(dots.map(({ amount, score }) => [x(amount), y(score)]));
  const ticks = most > 1.5 * least ? [least, Math.sqrt(least * most), most] : [...new Set([least, most])];
  const describe = (dot: Dot): string => `${dot.name}: ${formatEstimate(dot)}, ${format(dot.amount)}`;
  const marks = dots.map((dot, at) => {
    const { amount, score, low, high, leads } = dot;
    const across = x(amount);
    const up = y(score);
    const bar =
      low === null || high === null
        ? ''
        : html`<path class="other" d="M${across.toFixed(1)},${y(low).toFixed(1)}V${y(high).toFixed(1)}"/>`;
    const [left, top] = places[at] as Place;
    const stalk = `M${across.toFixed(1)},${up.toFixed(1)}L${left.toFixed(1)},${top.toFixed(1)}`;
    return {
      lines: html`${bar}<path class="stalk" d="${stalk}"/>`,
      dot: html`<circle class="${leads ? '' : 'hollow'}" cx="${across.toFixed(1)}" cy="${up.toFixed(1)}" r="4.5"/><text class="value" x="${left.toFixed(1)}" y="${(top + 4).toFixed(1)}" text-anchor="middle">${at + 1}</text>`,
    };
  });
  return html`<svg class="spend" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${dots.map(describe).join('; ')}">
${y.ticks(4).map((score) => html`<path class="grid" d="M${LEFT},${y(score)}H${RIGHT}"/><text x="${LEFT - 5}" y="${y(score) + 4}" text-anchor="end">${score}</text>`)}
${ticks.map((amount) => html`<text x="${x(amount).toFixed(1)}" y="${HEIGHT - 6}" text-anchor="middle">${format(amount)}</text>`)}
${marks.map(({ lines }) => lines)}${marks.map(({ dot }) => dot)}</svg><ol class="key">${dots.map((dot) => html`<li>${describe(dot)}</li>`)}</ol>`;
}
