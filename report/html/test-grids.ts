// A grid of a user's tests by load. Each cell has a sign as well as a colour, and links to the panel of one of its calls.
import type { Profile } from '../../analysis/profile.js';
import type { Result } from '../../analysis/read/result.js';
import type { EntryGrid, GridCell, GridRow } from '../../analysis/test-grid.js';
import { plural } from '../../core/text.js';
import { shownLabel } from '../wording/labels.js';
import { itemsAt } from '../wording/loads.js';
import { baselineName } from '../wording/runs.js';
import { card, html, type Markup, NOTHING } from './markup.js';

/** The number of the panel of each call that has one. */
export type PanelNumbers = ReadonlyMap<Result, number>;

/** Further rows are folded. */
const MOST_OPEN_ROWS = 20;

export const GRID_KEY =
  'A cell has the calls that passed, of those that got a reply. ✓ is all, ◐ is some and ✗ is none. ! marks calls with no reply, and a dot a load that was not asked.';

function cellMarkup(cell: GridCell | undefined, test: string, panels: PanelNumbers): Markup {
  if (!cell) return html`<td class="unasked"><span aria-label="not asked">·</span></td>`;
  const { load, passed, graded, errors, call } = cell;
  const [tone, sign] =
    graded === 0 ? ['unseen', ''] : passed === graded ? ['pass', '✓'] : passed > 0 ? ['mixed', '◐'] : ['fail', '✗'];
  const text = html`<i>${sign}${errors > 0 ? '!' : ''}</i> ${graded > 0 ? `${passed}/${graded}` : ''}`;
  const label = `${test}, at ${load}: ${passed} of ${graded} passed${errors > 0 ? `, and ${errors} got no reply` : ''}`;
  const number = panels.get(call);
  return number === undefined
    ? html`<td class="${tone}"><span>${text}</span></td>`
    : html`<td class="${tone}"><a id="cell-${number}" href="#call-${number}" aria-label="${label}">${text}</a></td>`;
}

export function gridCard(
  profile: Profile,
  { axis, loads, rows }: EntryGrid,
  panels: PanelNumbers,
  isFolded: boolean,
): Markup {
  const unit = profile.limits[axis]?.unit ?? '';
  const baseline = baselineName(unit, profile.limitBasis[axis]?.control);
  const remarks: Partial<Record<GridRow['state'], string>> = {
    'fails as written': `fails at ${baseline}`,
    'no baseline': `no reply at ${baseline}`,
  };
  const heads = loads.map((load) => {
    const items = itemsAt(profile, axis, load);
    return html`<th scope="col">${load.toLocaleString('en')}${items ? html`<small>${plural(items, 'item')}</small>` : ''}</th>`;
  });
  const rowMarkup = ({ test, state, cells }: GridRow): Markup => {
    const remark = remarks[state];
    const marks = loads.map((load) =>
      cellMarkup(
        cells.find((cell) => cell.load === load),
        test,
        panels,
      ),
    );
    return html`<tr><th scope="row">${test}${remark ? html` <small>${remark}</small>` : ''}</th>${marks}</tr>\n`;
  };
  const table = (some: readonly GridRow[]): Markup =>
    html`<table class="tests"><thead><tr><th scope="col">Test, by ${unit}</th>${heads}</tr></thead><tbody>${some.map(rowMarkup)}</tbody></table>`;

  const open = rows.length > 1.5 * MOST_OPEN_ROWS ? rows.slice(0, MOST_OPEN_ROWS) : rows;
  const rest = rows.slice(open.length);
  const broken = rest.filter(({ state }) => state === 'broke').length;
  const more = `${plural(rest.length, 'more test')}, of which ${broken} broke`;
  return card(
    `${shownLabel(profile)}, ${axis}`,
    [
      table(open),
      rest.length > 0
        ? html`<details class="rest"><summary>${more}<span class="on-paper">. They are left out in print.</span></summary>${table(rest)}</details>`
        : NOTHING,
    ],
    isFolded,
  );
}
