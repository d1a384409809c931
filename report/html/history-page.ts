import type { History, Series } from '../../analysis/history.js';
import { groupBy } from '../../core/groups.js';
import { plural } from '../../core/text.js';
import { aboutSection, formatMade } from '../sections/about-section.js';
import { historyFindings } from '../sections/history-findings.js';
import { formatRun, historyTables, seriesName } from '../sections/history-sections.js';
import { shownLabel } from '../wording/labels.js';
import { historyChart } from './chart.js';
import { card, html, list } from './markup.js';
import { page } from './page.js';
import { sectionCard } from './tables.js';

export function historyHtml(history: History): string {
  const { runs, about } = history;
  const charts = [...groupBy(history.history, ({ label }) => label).values()].map((allSeries) => {
    const lost = history.outages.filter((each) => each.label === allSeries[0]?.label && each.failed === each.calls);
    const figures = allSeries.map(
      (series) =>
        html`<figure><figcaption>${seriesName(series)}</figcaption>${historyChart(
          series.points,
          runs.length,
          lost.map(({ run }) => run),
        )}</figure>`,
    );
    return card(shownLabel(allSeries[0] as Series), html`<div class="charts">${figures}</div>`);
  });
  const order = card('Runs', list(runs.map((_, at) => `${at + 1}: ${formatRun(history, at)}`)), runs.length > 10);
  const lead =
    'Each dot is a run, and the band its 95% interval. ▼ and ▲ mark the changes from the run before that the paired test or a search supports, and ◇ one that is not from attention. ✕ is a run with no reply. A hollow dot has a note in the tables.';
  return page(
    `${plural(runs.length, 'run')} · ${about.date}`,
    html`<section class="card notice">${list(historyFindings(history).notes ?? [])}</section>`,
    [
      { title: 'Over time', lead, contents: [...charts, order] },
      {
        title: 'Details',
        lead: '',
        contents: [...historyTables(history), aboutSection(history)].map((section) => sectionCard(section)),
      },
    ],
    formatMade(about),
  );
}
