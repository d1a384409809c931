// The parts of a page that compare models on the benchmarks.
import type { Findings, Report } from '../../analysis/report-data.js';
import { maxOf } from '../../core/groups.js';
import type { Section } from '../../core/table.js';
import { holdsSections, loadSections, searchSection } from '../sections/load-sections.js';
import { overallSection, profileSections } from '../sections/score-sections.js';
import { taskSections } from '../sections/task-sections.js';
import { html, list, type Markup, NOTHING } from './markup.js';
import { missCard, slipCard } from './miss-cards.js';
import type { Chapter } from './page.js';
import { leaderboardCard, spendCard } from './score-cards.js';
import { sectionCard, tableMarkup } from './tables.js';

/** With more entries than this, each entry's cards start folded. */
const MOST_OPEN = 4;

export const isCrowded = ({ providers }: Report): boolean => providers.length > MOST_OPEN;

export function findingsCard({ leaders, breaks }: Omit<Findings, 'cautions'>): Markup {
  const rest = breaks.length > MOST_OPEN ? breaks : [];
  const more =
    rest.length > 0
      ? html`<details><summary>Where each of the ${rest.length} breaks</summary>${list(rest)}</details>`
      : NOTHING;
  const sentences = [...leaders, ...(rest.length > 0 ? [] : breaks)];
  return sentences.length + rest.length > 0
    ? html`<section class="card findings"><h3>Findings</h3>${list(sentences)}${more}</section>`
    : NOTHING;
}

/** The chapters that come before the curves, and those that come after. */
export function benchmarkChapters(whole: Report): [Chapter[], Chapter[]] {
  const suites = whole.suites.filter(({ protocol, ownTests }) => protocol !== undefined && !ownTests);
  if (suites.length === 0) return [[], []];
  const report = { ...whole, suites };
  const { providers } = report;
  const cards = (sections: readonly Section[]): Markup[] =>
    sections.map((section) => sectionCard(section, isCrowded(report) || undefined));
  const { table } = overallSection(report);
  const abouts = suites.flatMap(({ about, axes }) => [
    about,
    ...axes.map((axis) => providers.some((profile) => profile.axes[axis.name]) && axis.about),
  ]);
  const longestSlip = maxOf(
    providers.flatMap(({ slips }) => Object.values(slips)),
    Number,
  );
  const hasExamples = providers.some(({ examples }) => Object.keys(examples).length > 0);
  const first: Chapter[] = [
    {
      title: 'Overview',
      lead: '',
      contents: [
        table?.rows.length ? html`<section class="card">${tableMarkup(table)}</section>` : NOTHING,
        ...cards(holdsSections(report)),
        sectionCard(searchSection(report)),
      ],
    },
    {
      title: 'Models by load',
      lead: 'Each cell is the mean score at that load. A stronger shade is a higher score.',
      contents: cards(loadSections(report)),
    },
    {
      title: 'Leaderboards',
      lead: 'A dot is the score and a bar its 95% interval. Entries are compared with the leader row by row, so one can be behind although the bars overlap.',
      layout: 'columns',
      contents: suites.map(({ name }) => leaderboardCard(report, name)),
    },
    {
      title: 'Cost and speed',
      lead: 'Up and to the left is better. The scale is logarithmic. A hollow dot is clearly behind the leader.',
      layout: 'columns',
      contents: suites.map(({ name }) => spendCard(report, name)),
    },
    { title: 'Profiles', lead: abouts.filter(Boolean).join(' '), contents: cards(profileSections(report)) },
  ];
  const last: Chapter[] = [
    {
      title: 'Slips',
      lead: `Wrong answers, by the one known slip that gives exactly that answer. All bars have one scale.${hasExamples ? ' Open one for examples.' : ''}`,
      layout: 'tiles',
      contents: providers.map((profile) => slipCard(profile, longestSlip)),
    },
    {
      title: 'Worst misses',
      lead: 'The lowest scores in each suite, lightest load first.',
      layout: isCrowded(report) ? 'tiles' : '',
      contents: providers.map((profile) => missCard(profile, isCrowded(report) ? 1 : 2)),
    },
    { title: 'Tasks', lead: 'The mean score on each task.', layout: 'columns', contents: cards(taskSections(report)) },
  ];
  return [first, last];
}
