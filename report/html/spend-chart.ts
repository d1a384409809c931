import { scaleLinear, scaleLog } from 'd3-scale';
import { excerpt } from '../../core/text.js';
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
const LEFT = 34;
const RIGHT = WIDTH - 10;
const TOP = 12;
const BOTTOM = HEIGHT - 26;
/** More names would cover each other, so the dots then carry numbers, with a key below. */
const MOST_NAMED = 5;

export function spendChart(dots: readonly Dot[], format: (amount: number) => string): Markup {
  const amounts = dots.map(({ amount }) => amount);
  const least = Math.min(...amounts);
  const most = Math.max(...amounts);
  const x = scaleLog([least, most], [LEFT + 30, RIGHT - 30]);
  const lowest = Math.min(...dots.map(({ score, low }) => low ?? score));
  const highest = Math.max(...dots.map(({ score, high }) => high ?? score));
  const y = scaleLinear([Math.min(lowest, 0.9), Math.max(highest, 0.1)], [BOTTOM, TOP]).nice(4);
  const isKeyed = dots.length > MOST_NAMED;
  const ticks = most > 1.5 * least ? [least, Math.sqrt(least * most), most] : [...new Set([least, most])];
  const describe = (dot: Dot): string => `${dot.name}: ${formatEstimate(dot)}, ${format(dot.amount)}`;
  const marks = dots.map((dot, at) => {
    const { name, amount, score, low, high, leads } = dot;
    const across = x(amount);
    const up = y(score);
    const bar =
      low === null || high === null
        ? ''
        : html`<path class="other" d="M${across.toFixed(1)},${y(low).toFixed(1)}V${y(high).toFixed(1)}"/>`;
    const side = across > (LEFT + RIGHT) / 2 ? -1 : 1;
    return html`${bar}<circle class="${leads ? '' : 'hollow'}" cx="${across.toFixed(1)}" cy="${up.toFixed(1)}" r="4.5"><title>${describe(dot)}</title></circle><text x="${(across + 8 * side).toFixed(1)}" y="${(up + 4).toFixed(1)}" text-anchor="${side < 0 ? 'end' : 'start'}">${isKeyed ? at + 1 : excerpt(name, 26)}</text>`;
  });
  return html`<svg class="spend" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${dots.map(describe).join('; ')}">
${y.ticks(4).map((score) => html`<path class="grid" d="M${LEFT},${y(score)}H${RIGHT}"/><text x="${LEFT - 5}" y="${y(score) + 4}" text-anchor="end">${score}</text>`)}
${ticks.map((amount) => html`<text x="${x(amount).toFixed(1)}" y="${HEIGHT - 6}" text-anchor="middle">${format(amount)}</text>`)}
${marks}</svg>${isKeyed ? html`<small>${dots.map(({ name }, at) => `${at + 1}\u00a0${name}`).join(' · ')}</small>` : ''}`;
}
