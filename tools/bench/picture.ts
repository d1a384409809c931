// The README's picture: each model's score against load, on the three kinds of attention.
import { scaleLinear, scalePoint } from 'd3-scale';
import { line } from 'd3-shape';
import type { LoadCurve } from '../../analysis/load-curve.js';
import type { Profile } from '../../analysis/profile.js';
import { ascending } from '../../core/groups.js';
import { html, type Markup } from '../../report/html/markup.js';

type Point = LoadCurve['points'][number];

const PANELS = [
  ['lookalikes', 'Find one name among near ones', 'other points'],
  ['links', 'Follow a chain to its end', 'points in the chain'],
  ['moves', 'Keep up with changes', 'moves of each point'],
] as const;
/** From Okabe and Ito's palette, each with a dash of its own. */
const PENS = [
  ['#0072b2', ''],
  ['#d55e00', '7 4'],
  ['#666666', '2 4'],
] as const;
const [PANEL, HEIGHT] = [290, 290];

const y = scaleLinear([0, 1], [230, 70]);

function panel(profiles: readonly Profile[], [axis, title, unit]: (typeof PANELS)[number], left: number): Markup {
  const loads = ascending(profiles.flatMap(({ curves }) => curves[axis]?.points.map(({ load }) => load) ?? []));
  const x = scalePoint(loads, [left + 56, left + PANEL - 24]);
  const traces = profiles.map(({ curves }, at) => {
    const [colour, dash] = PENS[at] ?? PENS[0];
    const across = ({ load }: Point): number => (x(load) as number) + 5 * (at - 1);
    const points = curves[axis]?.points ?? [];
    const marks = points.map((point) => {
      const { score, low, high } = point;
      return html`<path d="M${across(point).toFixed(1)},${y(low ?? score).toFixed(1)}V${y(high ?? score).toFixed(1)}" stroke="${colour}" opacity=".3" stroke-width="2"/><circle cx="${across(point).toFixed(1)}" cy="${y(score).toFixed(1)}" r="3.5" fill="${colour}"/>`;
    });
    const path = line<Point>(across, ({ score }) => y(score)).digits(1)(points) ?? '';
    return html`<path d="${path}" fill="none" stroke="${colour}" stroke-width="2.2" stroke-dasharray="${dash || 'none'}"/>${marks}\n`;
  });
  const middle = left + PANEL / 2 + 16;
  return html`<text x="${middle}" y="54" text-anchor="middle" font-weight="600" fill="#181c22">${title}</text>
${[0, 0.5, 1].map((score) => html`<path d="M${left + 42},${y(score)}H${left + PANEL - 10}" stroke="#dcdfe3"/><text x="${left + 36}" y="${y(score) + 4}" text-anchor="end">${score}</text>`)}
${loads.map((load) => html`<text x="${(x(load) as number).toFixed(1)}" y="250" text-anchor="middle">${load}</text>`)}
<text x="${middle}" y="272" text-anchor="middle">${axis}: ${unit}</text>\n${traces}`;
}

export function picture(profiles: readonly Profile[]): string {
  const width = PANEL * PANELS.length;
  const legend = profiles.map(({ label }, at) => {
    const [[colour, dash], left] = [PENS[at] ?? PENS[0], 330 + 175 * at];
    return html`<path d="M${left},19h32" stroke="${colour}" stroke-width="2.2" stroke-dasharray="${dash || 'none'}"/><text x="${left + 40}" y="24" fill="#181c22">${label}</text>`;
  });
  return html`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${HEIGHT}" font-family="system-ui, sans-serif" font-size="13" fill="#555e6b">
<title>Score against load on the tracking suite</title><rect width="${width}" height="${HEIGHT}" rx="8" fill="#fff"/><text x="16" y="24">Share of right answers, with 95% intervals</text>${legend}
${PANELS.map((each, at) => panel(profiles, each, at * PANEL))}</svg>\n`.markup;
}
