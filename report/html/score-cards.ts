import { axesOf } from '../../analysis/outline.js';
import type { Profile } from '../../analysis/profile.js';
import type { Report } from '../../analysis/report-data.js';
import type { Standing } from '../../analysis/standings.js';
import { fixed, plural } from '../../core/text.js';
import { apartNotes, formatGap } from '../sections/score-sections.js';
import { formatDifference, formatInterval } from '../wording/estimates.js';
import { capitalized, nameOf, shownLabel } from '../wording/labels.js';
import { formatLimits } from '../wording/runs.js';
import { formatLeftOut, formatSpan, formatTokens, formatUnable } from '../wording/spans.js';
import { formatDollars, formatTime } from '../wording/spend.js';
import { curveChart, positionChart } from './chart.js';
import { card, html, list, type Markup, NOTHING, percent } from './markup.js';
import { spendChart } from './spend-chart.js';

export function leaderboardCard(report: Report, suite: string): Markup {
  const standings = report.leaderboards[suite] ?? [];
  const apart = apartNotes(report, suite);
  if (standings.length + apart.length === 0) return NOTHING;
  const row = (standing: Standing): Markup => {
    const { rank, label, score, low, high } = standing;
    const facts = [low === null ? 'no interval' : formatInterval(standing), formatGap(standing)].filter(Boolean);
    const range =
      low === null || high === null ? '' : html`<i style="left:${percent(low)};width:${percent(high - low)}"></i>`;
    return html`<div class="standing"><span>${rank}</span><span>${nameOf(report, label)}</span><strong>${fixed(score, 3)}</strong><small>${facts.join(' · ')}</small>
<div class="track">${range}<b style="left:${percent(score)}"></b></div></div>\n`;
  };
  const scale =
    standings.length > 0 ? html`<div class="ends"><small>0</small><small>0.5</small><small>1</small></div>` : NOTHING;
  const size = standings[0] ? `, ${plural(standings[0].rows, 'row')}` : '';
  return card(`${capitalized(suite)}${size}`, [...standings.map(row), scale, list(apart)]);
}

/** A chart of score against cost, or against latency if fewer than two entries have a price. */
export function spendCard(report: Report, suite: string): Markup {
  const standings = report.leaderboards[suite] ?? [];
  const measures = [
    {
      what: `cost of the ${plural(standings[0]?.rows ?? 0, 'ranked row')}`,
      of: ({ cost }: Standing) => cost,
      format: formatDollars,
    },
    { what: 'median time of a call', of: ({ latencyMs }: Standing) => latencyMs, format: formatTime },
  ];
  const measure = measures.find(({ of }) => standings.filter(of).length > 1);
  if (!measure) return NOTHING;
  const dots = standings.flatMap((standing) => {
    const amount = measure.of(standing);
    const name = nameOf(report, standing.label);
    return amount ? { ...standing, name, amount, leads: standing.behindLeader !== true } : [];
  });
  const unknown = standings.filter((standing) => !measure.of(standing)).map(({ label }) => nameOf(report, label));
  const notes = unknown.length > 0 ? [`With no figure above 0, and so not drawn: ${unknown.join(', ')}.`] : [];
  return card(`${capitalized(suite)}: score against the ${measure.what}`, [
    spendChart(dots, measure.format),
    list(notes),
  ]);
}

const chartsCard = (profile: Profile, figures: readonly Markup[], isFolded: boolean): Markup =>
  figures.length === 0 ? NOTHING : card(shownLabel(profile), html`<div class="charts">${figures}</div>`, isFolded);

export function curveCard(report: Report, profile: Profile, isFolded: boolean): Markup {
  const figures = axesOf(report.suites).flatMap((axis) => {
    const curve = profile.curves[axis.name];
    if (!curve) return [];
    const all = report.providers.flatMap(({ curves }) => curves[axis.name] ?? []);
    const subject = axis.spanOf ? `${capitalized(axis.spanOf)} falls` : 'Falls';
    const limits = profile.limits[axis.name];
    const falls = [
      ...(limits ? [capitalized(formatLimits(limits) ?? 'no test passes at the lightest load')] : []),
      ...(curve.drop ? [`Drop: ${formatDifference(curve.drop)}`] : []),
      ...(limits ? [] : curve.spans).map(
        (span) =>
          `${subject} to ${span.level}: ${formatSpan(span)}, or ${formatTokens({ ...span, low: null }, ' prompt tokens')}`,
      ),
    ];
    const facts = [
      ...(curve.control?.unable ? [formatUnable(axis, curve.control)] : falls),
      ...[formatLeftOut(axis, curve) ?? []].flat(),
    ];
    const figure = (title: string, chart: Markup, lines: readonly string[]): Markup =>
      html`<figure><figcaption>${title} <small>by ${axis.unit}</small></figcaption>${chart}${lines.map((line) => html`<small>${line}</small>`)}</figure>`;
    const byMetric = Object.entries(profile.metrics).flatMap(([name, figures]) => {
      const own = figures.curves[axis.name];
      const found = formatLimits(figures.limits[axis.name] ?? { held: null, broke: null, unit: '' });
      return own
        ? figure(`${axis.name}: ${name}`, curveChart(axis.unit, own, [own]), found ? [capitalized(found)] : [])
        : [];
    });
    return [figure(axis.name, curveChart(axis.unit, curve, all), facts), ...byMetric];
  });
  return chartsCard(profile, figures, isFolded);
}

export function positionCard({ suites }: Report, profile: Profile, isFolded: boolean): Markup {
  // Each axis of a user's own tests has positions of its own, so one chart of them all would mean nothing.
  const figures = Object.entries(profile.positions)
    .filter(([name, scores]) => scores.length > 1 && !suites.some((suite) => suite.ownTests && suite.name === name))
    .map(([name, scores]) => html`<figure><figcaption>${name}</figcaption>${positionChart(scores)}</figure>`);
  return chartsCard(profile, figures, isFolded);
}
