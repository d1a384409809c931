// The parts of a page that are about a user's own application.
import type { Profile } from '../../analysis/profile.js';
import type { Result } from '../../analysis/read/result.js';
import type { Report } from '../../analysis/report-data.js';
import type { ShownCall } from '../../analysis/shown-call.js';
import { type EntryGrid, explainedBreakOf } from '../../analysis/test-grid.js';
import { sum } from '../../core/groups.js';
import { remedySection } from '../sections/explained.js';
import type { Sources } from '../wording/commands.js';
import { shownLabel } from '../wording/labels.js';
import { formatOwnLoad } from '../wording/loads.js';
import { callPanel, type Panel } from './call-panels.js';
import { causeCard } from './cause-cards.js';
import { html, type Markup, NOTHING } from './markup.js';
import type { Chapter } from './page.js';
import { sectionCard } from './tables.js';
import { GRID_KEY, gridCard } from './test-grids.js';
import { type BreakLink, verdictCards } from './verdict-cards.js';

/** What a page shows beside the report's own figures. */
export interface PageView {
  sources: Sources;
  grids?: readonly EntryGrid[];
  calls?: ReadonlyMap<Result, ShownCall>;
}

const MOST_OPEN_GRIDS = 4;
const MOST_PRINTED_CALLS = 6;

type PlacedPanel = Panel & { link: BreakLink | undefined };

function panelsOf(
  report: Report,
  { grids = [], calls }: PageView,
  profileOf: (label: string) => Profile,
): PlacedPanel[] {
  const cells = grids.flatMap(({ label, axis, rows }) =>
    rows.flatMap((row, rank) => row.cells.map((cell) => ({ label, axis, row, rank, cell }))),
  );
  const opened = cells.filter(({ cell }) => calls?.has(cell.call));
  const breaks = opened.filter(({ row, cell }) => row.brokeAt === cell.load);
  const printed = new Set(breaks.toSorted((a, b) => a.rank - b.rank).slice(0, MOST_PRINTED_CALLS));
  return opened.map((each, at) => {
    const { label, axis, row, cell } = each;
    const profile = profileOf(label);
    const explained = explainedBreakOf(report.explained, label, cell.call);
    const link = { label, axis, test: row.test, panel: at + 1, hasCulprit: explained?.cause === 'items' };
    const load = cell.load > 0 || cell.call.row.control === 0 ? formatOwnLoad(profile, axis, cell.load) : 'no load';
    return {
      number: at + 1,
      test: row.test,
      where: `${shownLabel(profile)}, with ${load}`,
      cell,
      shown: calls?.get(cell.call) as ShownCall,
      explained,
      isPrinted: printed.has(each),
      link: row.brokeAt === cell.load ? link : undefined,
    };
  });
}

function formatOpening(report: Report, cells: number, panels: number): string {
  if (panels === cells) return 'Open a cell for its request, its reply and the assertion that failed.';
  if (panels > 0)
    return `${panels.toLocaleString('en')} of the cells open on their request, failures first. The show command prints any other.`;
  return `The cells do not open, as a ${report.about.public ? 'public report' : 'snapshot'} holds no requests.`;
}

export function applicationParts(report: Report, view: PageView): { opening: Markup[]; chapters: Chapter[] } {
  const { grids = [], sources } = view;
  const profileOf = (label: string): Profile => report.providers.find((each) => each.label === label) as Profile;
  const panels = panelsOf(report, view, profileOf);
  const numbers = new Map(panels.map(({ cell, number }) => [cell.call, number]));
  const links = panels.flatMap(({ link }) => link ?? []);
  const cells = sum(grids, ({ rows }) => sum(rows, (row) => row.cells.length));
  const printNote =
    links.length > 0
      ? html`<p class="on-paper">In print, ${Math.min(links.length, MOST_PRINTED_CALLS)} of the ${links.length} breaks follow, without the added text. The page has them all.</p>`
      : NOTHING;
  return {
    opening: verdictCards(report, links, sources),
    chapters: [
      {
        title: 'Tests by load',
        lead: `${formatOpening(report, cells, panels.length)} ${GRID_KEY}`,
        contents: [
          ...grids.map((grid) => gridCard(profileOf(grid.label), grid, numbers, grids.length > MOST_OPEN_GRIDS)),
          printNote,
          ...panels.map(callPanel),
        ],
      },
      {
        title: 'Causes and remedies',
        lead: 'A cause is stated only where controls show it. A remedy is confirmed only on rows that played no part in choosing it.',
        contents: report.explained ? [causeCard(report.explained), sectionCard(remedySection(report.explained))] : [],
      },
    ],
  };
}
