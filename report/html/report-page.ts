import type { Report } from '../../analysis/report-data.js';
import { maxOf, sum } from '../../core/groups.js';
import type { Section } from '../../core/table.js';
import { plural } from '../../core/text.js';
import { aboutSection, formatMade, givenAway } from '../sections/about-section.js';
import { remedySection } from '../sections/explained.js';
import { limitSection } from '../sections/limits.js';
import { searchSection } from '../sections/load-sections.js';
import { overallSection, profileSections } from '../sections/score-sections.js';
import { answerSection, callSection } from '../sections/tally-sections.js';
import { bestSection, taskSections } from '../sections/task-sections.js';
import { causeCard } from './cause-cards.js';
import { html, list, type Markup, NOTHING } from './markup.js';
import { brokenCard, missCard, slipCard } from './miss-cards.js';
import { type Chapter, page } from './page.js';
import { curveCard, leaderboardCard, positionCard, spendCard } from './score-cards.js';
import { sectionCard, tableMarkup } from './tables.js';

/** With more entries than this, each entry's cards start collapsed. */
const MOST_OPEN = 4;

function opening(report: Report): Markup {
  const { cautions, leaders, breaks } = report.findings;
  const rest = breaks.length > MOST_OPEN ? breaks.slice(MOST_OPEN - 1) : [];
  const more =
    rest.length > 0
      ? html`<details><summary>Where the other ${rest.length} break</summary>${list(rest)}</details>`
      : NOTHING;
  return html`${cautions.length > 0 ? html`<section class="card notice"><h3>Read this first</h3>${list(cautions)}</section>` : NOTHING}
${leaders.length + breaks.length > 0 ? html`<section class="card findings"><h3>Findings</h3>${list([...leaders, ...breaks.slice(0, breaks.length - rest.length)])}${more}</section>` : NOTHING}
${report.about.public ? NOTHING : html`<p><small>${givenAway(report, true)}</small></p>`}`;
}

function chaptersOf(report: Report): Chapter[] {
  const { providers, warnings } = report;
  const suites = report.suites.filter(({ protocol }) => protocol !== undefined);
  const isCrowded = providers.length > MOST_OPEN;
  const perEntry = isCrowded ? 'tiles' : '';
  const cards = (sections: readonly Section[]): Markup[] =>
    sections.map((section) => sectionCard(section, isCrowded || undefined));
  const { table, notes = [] } = overallSection(report);
  const abouts = suites.flatMap(({ about, axes }) => [
    about,
    ...axes.map((axis) => providers.some((profile) => profile.axes[axis.name]) && axis.about),
  ]);
  const longestSlip = maxOf(
    providers.flatMap(({ slips }) => Object.values(slips)),
    Number,
  );
  const hasExamples = providers.some(({ examples }) => Object.keys(examples).length > 0);
  return [
    {
      title: 'Limits',
      lead: 'The heaviest tested load that held, and the lightest that broke. A dash is an end that the run did not see.',
      contents: [sectionCard({ ...limitSection(report), title: 'Your own tests' })],
    },
    {
      title: 'Causes and remedies',
      lead: 'A cause is stated only where controls show it. A remedy is confirmed only on rows that played no part in choosing it.',
      contents: report.explained ? [causeCard(report.explained), sectionCard(remedySection(report.explained))] : [],
    },
    {
      title: 'Overview',
      lead: '',
      contents: table?.rows.length ? [html`<section class="card">${tableMarkup(table)}${list(notes)}</section>`] : [],
    },
    {
      title: 'Leaderboards',
      lead: 'A dot is the score and a bar its 95% interval. Entries are compared with the leader row by row, so one can be behind although the bars overlap.',
      layout: 'columns',
      contents: suites.map(({ name }) => leaderboardCard(report, name)),
    },
    {
      title: 'Cost and speed',
      lead: `Up and to the left is better. The scale is logarithmic. A hollow dot is clearly behind the leader.`,
      layout: 'columns',
      contents: suites.map(({ name }) => spendCard(report, name)),
    },
    {
      title: 'Profiles',
      lead: [...abouts, 'A stronger shade is a higher score.'].filter(Boolean).join(' '),
      contents: cards(profileSections(report)),
    },
    {
      title: 'Score against load',
      lead: `The band is the 95% interval, and grey lines are the other entries. The drop runs from the lowest load to the highest.${suites.some(({ ownTests }) => ownTests) ? ' On your own tests, the score is the share that pass.' : ''}`,
      layout: perEntry,
      contents: [
        ...providers.map((profile) => curveCard(report, profile, isCrowded)),
        sectionCard(searchSection(report)),
      ],
    },
    {
      title: 'Score by position',
      lead: 'Where in the prompt the answer stands, over all loads. A bar is the 95% interval, where there are rows enough for one.',
      layout: perEntry,
      contents: providers.map((profile) => positionCard(profile, isCrowded)),
    },
    {
      title: 'Tests that broke',
      lead: 'Each passes with no load, and is shown at the lightest load that broke it.',
      layout: perEntry,
      contents: providers.map((profile) => brokenCard(profile, isCrowded)),
    },
    {
      title: 'Slips',
      lead: `Wrong answers, by the one known slip that gives exactly that answer. All bars have one scale.${hasExamples ? ' Open one for examples.' : ''}`,
      layout: 'tiles',
      contents:
        suites.every(({ ownTests }) => ownTests) && longestSlip === 0
          ? []
          : providers.map((profile) => slipCard(profile, longestSlip)),
    },
    {
      title: 'Worst misses',
      lead: 'The lowest scores in each suite, lightest load first.',
      layout: perEntry,
      contents: providers.map(missCard),
    },
    { title: 'Tasks', lead: 'The mean score on each task.', layout: 'columns', contents: cards(taskSections(report)) },
    {
      title: 'Details',
      lead: 'Errors are left out of every score. A refused answer scores 0.',
      contents: [
        sectionCard({ title: 'Notes', notes: warnings }, warnings.length > 12),
        ...cards([answerSection(report), callSection(report), bestSection(report)]),
        sectionCard(aboutSection(report, true)),
      ],
    },
  ];
}

export function toHtml(report: Report): string {
  const { providers, about, suites } = report;
  const baselines = providers.filter(({ simulated }) => simulated).length;
  const who = [
    ...(baselines < providers.length ? [plural(providers.length - baselines, 'model')] : []),
    ...(baselines > 0 ? [plural(baselines, 'simulated baseline')] : []),
  ];
  const credits = suites.flatMap(({ credit, protocol }) => (credit && protocol ? credit : []));
  const credit =
    credits.length > 0
      ? ` The tasks follow the designs of ${credits.join(', and ')}. The scores do not compare with theirs.`
      : '';
  const subtitle = [
    who.join(' and '),
    plural(
      sum(providers, ({ calls }) => calls),
      'call',
    ),
    about.date,
  ];
  return page(subtitle.join(' · '), opening(report), chaptersOf(report), formatMade(about) + credit);
}
