// The audit's checks of tracking rows, made by parsing the prompt text.
import { TRACKING_SLIPS } from '../../assertions/tracking/slips.js';
import type { Checks } from '../../core/checks.js';
import { groupBy, sum } from '../../core/groups.js';
import { shownText } from '../../core/input-text.js';
import { atLeast, atMost, type Ledger, none } from '../../core/ledger.js';
import { type Fifth, POSITIONS } from '../../core/positions.js';
import type { Row } from '../../core/row.js';
import { moverCount } from '../../generators/tracking/moves.js';
import { areNear } from '../../generators/tracking/names.js';
import type { TrackingSettings } from '../../generators/tracking/options.js';
import { readList, type Statement } from '../../generators/tracking/read.js';
import type { TrackingKey, TrackingQuery } from '../../generators/tracking/sample.js';
import { CHARACTERS_A_TOKEN, chainCount } from '../../generators/tracking/still-lists.js';
import { successiveLevels } from '../audit/levels.js';
import { baseline } from '../audit/players.js';
import { linesBehind } from './explain.js';
import { checkShortcuts, SHORTCUT_MEASURES, shortcutSection } from './shortcuts.js';

const MEASURES = {
  repeats: none('Tracking: places that appear twice'),
  load: none('Tracking: rows whose list does not have its load'),
  nearNames: atLeast('Tracking: names near the asked one, among 8 or more look-alikes', 2, 'count'),
  changes: none('Tracking: asked points or keys that change at the next level'),
  position: none('Tracking: answers that stand outside their position'),
  uneven: atMost("Tracking: a level's commonest position less its rarest", 1, 'count'),
};

type TrackingRow = Row<TrackingKey>;
const queriesOf = ({ assert }: TrackingRow): TrackingQuery[] => assert[0].config.queries;
/** A sentence of filler is never longer than this. */
const SENTENCE = 100;

function hasLoad(row: TrackingRow, statements: readonly Statement[], filler: readonly string[]): boolean {
  const load = Number(row.metadata.load);
  const queries = queriesOf(row);
  const count = (kind: Statement['does']): number => statements.filter(({ does }) => does === kind).length;
  const needs = (lines: number): boolean =>
    queries.every(({ point }) => linesBehind(point, statements).length === lines);
  const holds: Record<string, () => boolean> = {
    lookalikes: () => count('is') === load + queries.length,
    links: () => needs(load) && statements.length === load * chainCount(queries.length),
    moves: () => needs(load + 1) && count('moves') === load * moverCount(queries.length),
    swaps: () => count('swaps') === load,
    length: () => Math.abs(sum(filler, ({ length }) => length + 1) - CHARACTERS_A_TOKEN * load) < SENTENCE,
  };
  return holds[row.metadata.axis]?.() ?? false;
}

/**
 * Counts the answers that are outside their assigned fifth of the list. Several queries can displace each other by a
 * few lines, which is allowed for. On the moves axis they can be displaced further, so such rows are not checked.
 */
function misplaced(row: TrackingRow, lines: readonly string[]): number {
  const load = Number(row.metadata.load);
  const queries = queriesOf(row);
  const moving = row.metadata.axis === 'moves' && load > 0;
  if (moving && queries.length > 1) return 0;
  const slots = moving ? lines.slice(moverCount(1) + load - 1, -1) : lines;
  return queries.filter(({ key, position }) => {
    if (!position) return false;
    const slot = slots.findIndex((line) => line.includes(`(${key.join(', ')})`));
    const zone = POSITIONS.indexOf(position as Fifth);
    const width = slots.length / POSITIONS.length;
    return slot + queries.length <= zone * width || slot - queries.length + 1 >= (zone + 1) * width;
  }).length;
}

function checkRow(row: TrackingRow, statements: readonly Statement[], ledger: Ledger): void {
  const { id, axis, load } = row.metadata;
  const places = statements.flatMap(({ place }) => place?.join() ?? []);
  ledger.record(MEASURES.repeats, places.length - new Set(places).size, id);

  const isWording = /^(?:$|\[|Read the list|Question:|Copy them|Noted\.)/;
  const lines = shownText(row.vars.prompt)
    .split('\n')
    .filter((line) => !isWording.test(line));
  const filler = lines.filter((line) => !line.startsWith('Point '));
  ledger.record(MEASURES.load, Number(!hasLoad(row, statements, filler)), id);
  ledger.record(MEASURES.position, misplaced(row, lines), id);
  for (const { point } of axis === 'lookalikes' && Number(load) >= 8 ? queriesOf(row) : [])
    ledger.record(MEASURES.nearNames, statements.filter(({ name }) => areNear(name, point)).length, id);
}

function check(rows: readonly TrackingRow[], _settings: TrackingSettings, ledger: Ledger, isShard: boolean): void {
  const lists = rows.map((row) => ({ row, statements: readList(row.vars.prompt) }));
  for (const { row, statements } of lists) checkRow(row, statements, ledger);
  checkShortcuts(lists, ledger);

  const asked = ({ row }: { row: TrackingRow }): string =>
    queriesOf(row)
      .map(({ point, key }) => `${point} ${key}`)
      .join();
  for (const [lighter, heavier] of successiveLevels(lists, () => ''))
    ledger.record(MEASURES.changes, Number(asked(lighter) !== asked(heavier)), heavier.row.metadata.id);

  for (const level of isShard ? [] : groupBy(rows, ({ metadata }) => `${metadata.task} ${metadata.load}`).values()) {
    const dealt = level.flatMap(queriesOf);
    const counts = POSITIONS.map((each) => dealt.filter(({ position }) => position === each).length);
    ledger.record(MEASURES.uneven, Math.max(...counts) - Math.min(...counts), (level[0] as TrackingRow).metadata.id);
  }
}

export const checks: Checks<TrackingKey, TrackingSettings> = {
  measures: [...Object.values(MEASURES), ...SHORTCUT_MEASURES],
  check,
  players: {
    solver: baseline('solver'),
    ...Object.fromEntries(TRACKING_SLIPS.map((slip) => [slip, baseline(slip, slip)])),
    forgetful: baseline('forgetful', ...TRACKING_SLIPS),
  },
  sections: (build) => [shortcutSection(build)],
};
