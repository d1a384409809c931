import { HOLDING_SCORE, type LoadCurve } from '../../analysis/load-curve.js';
import { type AxisOutline, axesOf } from '../../analysis/outline.js';
import type { Profile } from '../../analysis/profile.js';
import type { WrongCall } from '../../analysis/read/result.js';
import type { Report } from '../../analysis/report-data.js';
import { ascending } from '../../core/groups.js';
import { inOrder } from '../../core/positions.js';
import { ABSENT, type Cell, type Section } from '../../core/table.js';
import { excerpt, plural } from '../../core/text.js';
import { briefCell, filledRows, formatDifference, fullCell } from '../wording/estimates.js';
import { shownLabel } from '../wording/labels.js';
import { formatLeftOut, formatSearch, formatSpan, formatTokens, searchMeaning } from '../wording/spans.js';

const LONGEST_CELL = 50;

function sizeNote(curve: LoadCurve | undefined): string[] {
  const sizes = (curve?.points ?? []).flatMap(({ load, added }) =>
    added ? `${plural(added.items, 'item')} and ${plural(added.tokens, 'token')} at ${load}` : [],
  );
  return sizes.length > 0 ? [`On average, a test was given ${sizes.join('; ')}.`] : [];
}

export function loadSections({ providers, suites }: Pick<Report, 'providers' | 'suites'>): Section[] {
  return axesOf(suites).map((axis) => {
    const loads = ascending(providers.flatMap(({ curves }) => curves[axis.name]?.points.map(({ load }) => load) ?? []));
    const rowOf = (label: string, curve: LoadCurve | undefined): Cell[] => [
      label,
      ...loads.map((load) => briefCell(curve?.points.find((point) => point.load === load))),
    ];
    const rows = providers.flatMap((profile) => [
      rowOf(shownLabel(profile), profile.curves[axis.name]),
      ...Object.entries(profile.metrics).map(([name, { curves }]) =>
        rowOf(`${shownLabel(profile)}, metric ${excerpt(name, LONGEST_CELL)}`, curves[axis.name]),
      ),
    ]);
    return {
      title: `Score against load: ${axis.name} (${axis.unit})`,
      table: { head: ['Model', ...loads.map((load) => load.toLocaleString('en'))], rows: filledRows(rows, 1) },
      notes: [
        ...sizeNote(providers.map(({ curves }) => curves[axis.name]).find(Boolean)),
        ...providers.flatMap((profile) => {
          const leftOut = formatLeftOut(axis, profile.curves[axis.name]);
          return leftOut ? `${shownLabel(profile)}: ${leftOut}.` : [];
        }),
      ],
    };
  });
}

/** The heaviest load that a model holds on one axis of a benchmark, and what kept it from more, if not its attention. */
function formatHolds(curve: LoadCurve | undefined): string {
  if (!curve) return ABSENT;
  const { holds, points, limit, control } = curve;
  if (control?.unable) return 'unable';
  const isLast = holds === (points.at(-1)?.load ?? null);
  const blocked = limit && isLast ? `limited by ${limit.cause}` : '';
  if (holds === null) return blocked || 'none';
  const load = holds.toLocaleString('en');
  return blocked ? `${load}, then ${blocked}` : isLast ? `${load} or more` : load;
}

export function holdsSections({ providers, suites }: Report): Section[] {
  return suites
    .filter(({ ownTests }) => !ownTests)
    .map(({ name, axes: all }) => {
      const axes = all.filter((axis) => providers.some(({ curves }) => curves[axis.name]));
      const rows = providers.map((profile) => [
        shownLabel(profile),
        ...axes.map((axis) => formatHolds(profile.curves[axis.name])),
      ]);
      return {
        title: `What each model holds: ${name}`,
        table: { head: ['Model', ...axes.map((axis) => `${axis.name} (${axis.unit})`)], rows: filledRows(rows, 1) },
        notes: [
          `A model holds a load if it scored ${HOLDING_SCORE} or more there and at every lighter one that was run.`,
        ],
      };
    });
}

/** For the benchmarks. A user's own tests have their limits instead. */
export function spanSection({ providers, suites }: Report): Section {
  const anyLeftOut = providers.some(({ curves }) => Object.values(curves).some(({ leftOut }) => leftOut > 0));
  const spanRow = (profile: Profile, axis: AxisOutline): Cell[] => {
    const curve = profile.curves[axis.name];
    const { drop = null, spans = [] } = curve ?? {};
    const leftOut = anyLeftOut ? [formatLeftOut(axis, curve) ?? ABSENT] : [];
    const figures = curve?.control?.unable
      ? ['unable to do the task', ...Array(4).fill(ABSENT)]
      : [formatDifference(drop), ...[spans[0], spans[1]].flatMap((span) => [formatSpan(span), formatTokens(span)])];
    return [shownLabel(profile), axis.name, ...figures, ...leftOut];
  };
  const head = [
    'Model',
    'Axis',
    'Drop, lowest to highest load',
    'Falls to 0.8 at',
    'In prompt tokens',
    'Falls to 0.5 at',
    'In prompt tokens',
  ];
  const axes = axesOf(suites.filter(({ ownTests }) => !ownTests));
  const rows = providers.flatMap((profile) => axes.map((axis) => spanRow(profile, axis)));
  const fits = axesOf(suites).flatMap(({ name, spanOf }) =>
    spanOf && providers.some(({ curves }) => curves[name]) ? `A ${name} span is fitted to the ${spanOf} alone.` : [],
  );
  const filled = filledRows(rows, 2);
  return {
    title: 'Drops and spans',
    table: { head: anyLeftOut ? [...head, 'Left out'] : head, rows: filled },
    notes: filled.length > 0 ? [['Spans are never extrapolated past the tested loads.', ...fits].join(' ')] : [],
  };
}

export function positionSection({ providers }: Report): Section {
  const all = providers.flatMap(({ positions }) => Object.values(positions).flat());
  const seen = inOrder(all.map(({ position }) => position));
  const rows = providers.flatMap((profile) =>
    Object.entries(profile.positions).map(([name, scores]) => [
      shownLabel(profile),
      name,
      ...seen.map((each) => fullCell(scores.find(({ position }) => position === each))),
    ]),
  );
  return { title: 'Score by where the answer stands', table: { head: ['Model', 'Rows', ...seen], rows } };
}

const MOST_BROKEN = 50;

/** The wrong call, with what differs between « and ». If that would be cut off, what comes before it is left out. */
export function markedCall(call: WrongCall | null, longest: number): string {
  const parts = call?.parts.map(({ text, marked }) => (marked ? `«${text}»` : text)) ?? [];
  const first = call?.parts.findIndex(({ marked }) => marked) ?? 0;
  const isHidden = first > 2 && parts.slice(0, first + 1).join('').length > longest;
  return (isHidden ? ['…', ...parts.slice(first - 1)] : parts).join('');
}

export function brokenSection({ providers }: Report): Section {
  const rows = providers.flatMap((profile) =>
    profile.broken
      .slice(0, MOST_BROKEN)
      .map(({ axis, test, load, positions, cause, before, after, slip, call }) => [
        shownLabel(profile),
        axis,
        excerpt(test, LONGEST_CELL),
        String(load),
        ...[positions.join(', '), slip ?? cause, call?.expected || before, markedCall(call, LONGEST_CELL) || after].map(
          (text) => excerpt(text, LONGEST_CELL) || ABSENT,
        ),
      ]),
  );
  const more = providers.flatMap((profile) =>
    profile.broken.length > MOST_BROKEN
      ? `${shownLabel(profile)}: ${profile.broken.length - MOST_BROKEN} more broke.`
      : [],
  );
  const where = rows.length > 0 ? ['The HTML and JSON reports have the whole replies, and what was added.'] : [];
  const head = ['Model', 'Axis', 'Test', 'Load', 'Position', 'Failed by', 'Reply before', 'Reply after'];
  return { title: 'Tests that broke', table: { head, rows }, notes: [...more, ...where] };
}

export function searchSection({ providers, suites }: Report): Section {
  const notes = providers.flatMap((profile) =>
    axesOf(suites).flatMap((axis) => {
      const search = profile.searches[axis.name];
      return search
        ? [`${shownLabel(profile)}, ${formatSearch(axis, search).replace(/\.?$/, '.')}`, ...searchMeaning(search)].join(
            ' ',
          )
        : [];
    }),
  );
  return { title: 'Span searches', notes };
}
