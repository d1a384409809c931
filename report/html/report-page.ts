// The page of a report. An application's verdicts come first, then the benchmarks, and then what the two share.
import type { Report } from '../../analysis/report-data.js';
import { sum } from '../../core/groups.js';
import { plural } from '../../core/text.js';
import { aboutSection, formatMade, givenAway } from '../sections/about-section.js';
import { benchmarkFindings } from '../sections/brief.js';
import { limitSection } from '../sections/limits.js';
import { answerSection, callSection } from '../sections/tally-sections.js';
import { bestSection } from '../sections/task-sections.js';
import { applicationParts, type PageView } from './application-chapters.js';
import { benchmarkChapters, findingsCard, isCrowded } from './benchmark-chapters.js';
import { html, list, NOTHING } from './markup.js';
import { type Chapter, page } from './page.js';
import { curveCard, positionCard } from './score-cards.js';
import { sectionCard } from './tables.js';

function curveChapters(report: Report): Chapter[] {
  const { providers, suites } = report;
  const layout = isCrowded(report) ? 'tiles' : '';
  const notes = [
    'The band is the 95% interval. The tested loads are evenly spaced, whatever their size.',
    providers.length > 1 && 'Grey lines are the other entries.',
    'The drop runs from the lowest load to the highest.',
    suites.some(({ ownTests }) => ownTests) && 'On your own tests, the score is the share that pass.',
  ];
  return [
    {
      title: 'Score against load',
      lead: notes.filter(Boolean).join(' '),
      layout,
      contents: providers.map((profile) => curveCard(report, profile, isCrowded(report))),
    },
    {
      title: 'Score by position',
      lead: 'Where in the prompt the answer stands, over all loads. A bar is the 95% interval, where there are rows enough for one.',
      layout,
      contents: providers.map((profile) => positionCard(report, profile, isCrowded(report))),
    },
  ];
}

function detailsChapter(report: Report, hasBenchmarks: boolean): Chapter {
  const { warnings } = report;
  const tables = [
    limitSection(report),
    callSection(report),
    ...(hasBenchmarks ? [answerSection(report), bestSection(report)] : []),
  ];
  return {
    title: 'Details',
    lead: 'Errors are left out of every score.',
    contents: [
      sectionCard({ title: 'Notes', notes: warnings }, warnings.length > 12),
      ...tables.map((section) => sectionCard(section, isCrowded(report) || undefined)),
      sectionCard(aboutSection(report, true)),
    ],
  };
}

export function toHtml(report: Report, view: PageView): string {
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
  const { cautions } = report.findings;
  const application = applicationParts(report, view);
  const [first, last] = benchmarkChapters(report);
  const opening = html`${cautions.length > 0 ? html`<section class="card notice"><h3>Read this first</h3>${list(cautions)}</section>` : NOTHING}
${application.opening}${findingsCard(benchmarkFindings(report))}
${about.public ? NOTHING : html`<p><small>${givenAway(report, true)}</small></p>`}`;
  const chapters = [
    ...application.chapters,
    ...first,
    ...curveChapters(report),
    ...last,
    detailsChapter(report, first.length > 0),
  ];
  return page(subtitle.join(' · '), opening, chapters, formatMade(about) + credit);
}
