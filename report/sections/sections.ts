import type { Report } from '../../analysis/report-data.js';
import { hasContent, type Section } from '../../core/table.js';
import { aboutSection } from './about-section.js';
import { causeSection, remedySection } from './explained.js';
import { limitSection } from './limits.js';
import {
  brokenSection,
  holdsSections,
  loadSections,
  positionSection,
  searchSection,
  spanSection,
} from './load-sections.js';
import { leaderboardSections, overallSection, profileSections } from './score-sections.js';
import { answerSection, callSection, slipSection } from './tally-sections.js';
import { bestSection, taskSections } from './task-sections.js';

/** Every table, which is what `--full` prints. */
export function reportSections(report: Report): Section[] {
  const { cautions, leaders, breaks } = report.findings;
  return [
    { title: 'Findings', notes: [...cautions, ...leaders, ...breaks] },
    limitSection(report),
    ...(report.explained ? [causeSection(report.explained), remedySection(report.explained)] : []),
    overallSection(report),
    ...leaderboardSections(report),
    { title: 'Notes', notes: report.warnings },
    ...holdsSections(report),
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
