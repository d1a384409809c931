import type { Report } from '../../analysis/report-data.js';
import { hasContent, type Section } from '../../core/table.js';
import { aboutSection } from './about-section.js';
import { causeSection, remedySection } from './explained.js';
import { limitSection, verdictSection } from './limits.js';
import { brokenSection, loadSections, positionSection, searchSection, spanSection } from './load-sections.js';
import { leaderboardSections, overallSection, profileSections } from './score-sections.js';
import { answerSection, callSection, slipSection } from './tally-sections.js';
import { bestSection, taskSections } from './task-sections.js';

const notes = ({ warnings }: Report): Section => ({ title: 'Notes', notes: warnings });

/** What the hook and `check` print. */
export function summarySections(report: Report): Section[] {
  // A user's own tests have no tasks to list, and their curves are the point.
  const hasOwnTests = report.suites.some(({ ownTests }) => ownTests);
  const curves = [
    limitSection(report),
    ...loadSections(report),
    spanSection(report),
    positionSection(report),
    brokenSection(report),
  ];
  return [
    verdictSection(report),
    ...leaderboardSections(report),
    ...(hasOwnTests ? curves : taskSections(report)),
    answerSection(report),
    callSection(report),
    notes(report),
  ].filter(hasContent);
}

export function reportSections(report: Report): Section[] {
  const { cautions, leaders, breaks } = report.findings;
  return [
    { title: 'Findings', notes: [...cautions, ...leaders, ...breaks] },
    limitSection(report),
    ...(report.explained ? [causeSection(report.explained), remedySection(report.explained)] : []),
    overallSection(report),
    ...leaderboardSections(report),
    notes(report),
    ...profileSections(report),
    ...taskSections(report),
    ...loadSections(report),
    spanSection(report),
    positionSection(report),
    brokenSection(report),
    searchSection(report),
    answerSection(report),
    slipSection(report),
    callSection(report),
    bestSection(report),
    aboutSection(report),
  ].filter(hasContent);
}
