import { type Cell, hasContent, type Section } from '../../../core/table.js';
import { fixed, plural } from '../../../core/text.js';
import { axesOf } from '../../outline.js';
import type { Miss, Profile } from '../../profile.js';
import type { Report, Standing } from '../../report.js';
import { formatDifference, formatInterval } from '../estimates.js';
import { capitalized, nameOf, shownLabel } from '../labels.js';
import { formatLead } from '../score-sections.js';
import { formatLeftOut, formatSpan, formatTokens, formatUnable } from '../spans.js';
import { slipMix } from '../tally-sections.js';
import { curveChart, positionChart } from './chart.js';
import { html, type Markup, percent } from './markup.js';

const NOTHING = html``;

function cellMarkup(cell: Cell): Markup {
  if (typeof cell === 'string') return html`<td>${cell}</td>`;
  const [value = '', interval] = cell.text.split(/ \(|\)/);
  return html`<td class="heat" style="--share:${percent(cell.heat)}">${value}${interval ? html`<small>${interval}</small>` : ''}</td>`;
}

function tableMarkup({ head, rows }: NonNullable<Section['table']>): Markup {
  const body = rows.map(([first = '', ...rest], at) => {
    const span = rows.slice(at).findIndex((row) => row[0] !== first);
    const header = html`<th scope="row" class="${head[0] === 'Model' ? 'name' : ''}" rowspan="${span < 0 ? rows.length - at : span}">${first as string}</th>`;
    return html`<tr>${rows[at - 1]?.[0] === first ? '' : header}${rest.map(cellMarkup)}</tr>\n`;
  });
  const align = (column: number): string => (rows.some((row) => typeof row[column] === 'object') ? 'heat' : '');
  const titles = head.map((title, column) => html`<th scope="col" class="${align(column)}">${title}</th>`);
  return html`<div class="scroll" tabindex="0"><table><thead><tr>${titles}</tr></thead><tbody>${body}</tbody></table></div>`;
}

export function sectionCard(section: Section, style = ''): Markup {
  if (!hasContent(section)) return NOTHING;
  const { title, table, notes = [] } = section;
  const list = notes.length > 0 ? html`<ul>${notes.map((note) => html`<li>${note}</li>`)}</ul>` : '';
  return html`<section class="card ${style}"><h3>${title}</h3>${table ? tableMarkup(table) : ''}${list}</section>\n`;
}

export function leaderboardCard(report: Report, suite: string): Markup {
  const standings = report.leaderboards[suite] ?? [];
  if (standings.length === 0) return NOTHING;
  const row = (standing: Standing, at: number): Markup => {
    const { rank, label, score, low, high, rows } = standing;
    const lead = formatLead(standing, at === standings.length - 1);
    const facts = [
      low === null ? 'no interval' : formatInterval(standing),
      plural(rows, 'row'),
      ...(lead ? [`against the next: ${lead}`] : []),
    ];
    const range =
      low === null || high === null ? '' : html`<i style="left:${percent(low)};width:${percent(high - low)}"></i>`;
    return html`<div class="standing"><span>${rank}</span><span>${nameOf(report, label)}</span><strong>${fixed(score, 3)}</strong>
<div class="track">${range}<b style="left:${percent(score)}"></b></div><small>${facts.join(' · ')}</small></div>\n`;
  };
  const scale = html`<div class="ends"><small>0</small><small>0.5</small><small>1</small></div>`;
  return html`<section class="card"><h3>${capitalized(suite)}</h3>${standings.map(row)}${scale}</section>\n`;
}

export function curveCard(report: Report, profile: Profile): Markup {
  const figures = axesOf(report.suites).flatMap((axis) => {
    const curve = profile.curves[axis.name];
    if (!curve) return [];
    const all = report.providers.flatMap(({ curves }) => curves[axis.name] ?? []);
    const subject = axis.spanOf ? `${capitalized(axis.spanOf)} falls` : 'Falls';
    const figures = [
      ...(curve.drop ? [`Drop: ${formatDifference(curve.drop)}`] : []),
      ...curve.spans.map(
        (span) => `${subject} to ${span.level}: ${formatSpan(span)}, or ${formatTokens(span, ' tokens')}`,
      ),
    ];
    const facts = [
      ...(curve.control?.unable ? [formatUnable(axis, curve.control)] : figures),
      ...[formatLeftOut(axis, curve) ?? []].flat(),
    ];
    return html`<figure><figcaption>${axis.name} <small>by ${axis.unit}</small></figcaption>${curveChart(axis.unit, curve, all)}${facts.map((fact) => html`<small>${fact}</small>`)}</figure>`;
  });
  return figures.length === 0
    ? NOTHING
    : html`<section class="card"><h3>${shownLabel(profile)}</h3><div class="charts">${figures}</div></section>\n`;
}

export function positionCard(profile: Profile): Markup {
  const figures = Object.entries(profile.positions).map(
    ([name, scores]) => html`<figure><figcaption>${name}</figcaption>${positionChart(scores)}</figure>`,
  );
  return figures.length === 0
    ? NOTHING
    : html`<section class="card"><h3>${shownLabel(profile)}</h3><div class="charts">${figures}</div></section>\n`;
}

export function slipCard(profile: Profile): Markup {
  const bars = slipMix(profile).map(
    ({ name, answers, share }) =>
      html`<div class="slip"><span>${name.replaceAll('-', ' ')}</span><i style="width:${percent(share)}"></i><span>${answers}</span></div>`,
  );
  return html`<section class="card"><h3>${shownLabel(profile)}</h3>${bars.length > 0 ? bars : html`<small>No readable answer was wrong.</small>`}</section>\n`;
}

const texts = (parts: Record<string, string>): Markup[] =>
  Object.entries(parts).flatMap(([title, text]) =>
    text ? html`<h4>${title}</h4><pre tabindex="0">${text}</pre>` : [],
  );

export function brokenCard(profile: Profile): Markup {
  if (profile.broken.length === 0) return NOTHING;
  const tests = profile.broken.map(({ test, axis, load, positions, before, after, reason, added }) => {
    const where = [`${axis} ${load.toLocaleString('en')}`, ...positions].join(', ');
    return html`<details><summary>${test} <small>${where}</small></summary>${texts({ 'Reply before': before, 'Reply after': after, Grade: reason, Added: added })}</details>\n`;
  });
  return html`<section class="card"><h3>${shownLabel(profile)}</h3>${tests}</section>\n`;
}

export function missCard(profile: Profile): Markup {
  if (profile.misses.length === 0) return NOTHING;
  const miss = ({ id, score, reason, key, reply, prompt }: Miss): Markup => {
    const parts = Object.entries({ Grade: reason, Key: key, Reply: reply, Prompt: prompt });
    return html`<details><summary><code>${id}</code> scored ${fixed(score)}</summary>${parts.map(([title, text]) => html`<h4>${title}</h4><pre tabindex="0">${text}</pre>`)}</details>\n`;
  };
  return html`<details class="card"><summary>${shownLabel(profile)}</summary>${profile.misses.map(miss)}</details>\n`;
}
