import { AXES, type Axis, LOADS, SUITES } from '../../generators/task.js';
import type { Profile } from '../profile.js';
import type { Report, Standing } from '../report.js';
import type { Estimate } from '../stats/estimate.js';
import {
  ABSENT,
  fixed,
  sayDifference,
  sayEstimate,
  sayInterval,
  sayLeftOut,
  saySearch,
  saySpan,
  shownLabel,
} from './figures.js';
import type { Cell, Section } from './table.js';

const GEOMETRY_AXES = AXES.filter((axis) => axis !== 'distraction');
const SIZES = ['short', 'medium', 'long'];
const GRID_TASK = /^distraction_k(\d+)_n(\d+)$/;

const full = (estimate: Estimate | undefined): Cell =>
  estimate ? { text: sayEstimate(estimate), heat: estimate.score } : ABSENT;
const brief = (estimate: Estimate | undefined): Cell =>
  estimate ? { text: fixed(estimate.score), heat: estimate.score } : ABSENT;
const filled = (rows: Cell[][], from: number): Cell[][] =>
  rows.filter((row) => row.slice(from).some((cell) => cell !== ABSENT));
const ascending = (numbers: number[]): number[] => [...new Set(numbers)].sort((a, b) => a - b);

export function nameOf(report: Report, label: string): string {
  return shownLabel(report.providers.find((profile) => profile.label === label) as Profile);
}

export function sayLead({ lead, aheadOfNext }: Standing, isLast: boolean): string {
  if (isLast) return '';
  if (!lead) return 'no shared rows';
  if (aheadOfNext === null) return 'too few rows to tell';
  if ((lead.high ?? 0) < 0) return `behind on shared rows, by ${fixed(-lead.difference)}`;
  return aheadOfNext ? `ahead by ${sayDifference(lead)}` : 'cannot be told apart';
}

export function leaderboardSections(report: Report): Section[] {
  return SUITES.map((suite) => ({
    title: `Leaderboard: ${suite}`,
    table: {
      head: ['Rank', 'Model', 'Score', '95% interval', 'Rows', 'Against the next'],
      rows: report.leaderboards[suite].map((standing, at, all) => [
        String(standing.rank),
        nameOf(report, standing.label),
        fixed(standing.score, 3),
        sayInterval(standing),
        String(standing.rows),
        sayLead(standing, at === all.length - 1),
      ]),
    },
  }));
}

export function profileSections({ providers }: Report): Section[] {
  const section = (title: string, head: string[], cells: (profile: Profile) => Cell[]): Section => ({
    title,
    table: {
      head: ['Model', ...head],
      rows: filled(
        providers.map((profile) => [shownLabel(profile), ...cells(profile)]),
        1,
      ),
    },
  });
  return [
    section('Geometry by axis', GEOMETRY_AXES, ({ axes }) => GEOMETRY_AXES.map((axis) => full(axes[axis]))),
    section('Distraction: count against questions', ['count', 'questions'], ({ parts }) => [
      full(parts.count),
      full(parts.questions),
    ]),
  ];
}

export function taskSections({ providers, best }: Report): Section[] {
  const tasks = Object.keys(best);
  const [blocks = [], messages = []] = [1, 2].map((part) =>
    ascending(tasks.flatMap((task) => GRID_TASK.exec(task)?.[part] ?? []).map(Number)),
  );
  const others = tasks.filter((task) => !GRID_TASK.test(task) && !SIZES.some((size) => task.endsWith(`_${size}`)));
  const rows = <T>(keys: readonly T[], cells: (tasks: Profile['tasks'], key: T) => Cell[]): Cell[][] =>
    filled(
      providers.flatMap((profile) =>
        keys.map((key) => [shownLabel(profile), String(key), ...cells(profile.tasks, key)]),
      ),
      2,
    );
  return [
    {
      title: 'Geometry tasks',
      table: {
        head: ['Model', 'Axis', ...SIZES],
        rows: rows(GEOMETRY_AXES, (own, axis) => SIZES.map((size) => full(own[`${axis}_${size}`]))),
      },
    },
    {
      title: 'Distraction tasks, by blocks (K) and messages (N)',
      table: {
        head: ['Model', 'K', ...messages.map((count) => `N=${count}`)],
        rows: rows(blocks, (own, k) => messages.map((count) => brief(own[`distraction_k${k}_n${count}`]))),
      },
    },
    {
      title: 'Opt-in tasks',
      table: { head: ['Model', 'Task', 'Score'], rows: rows(others, (own, task) => [full(own[task])]) },
    },
  ];
}

export function loadSections({ providers }: Report): Section[] {
  return AXES.map((axis) => {
    const loads = ascending(providers.flatMap(({ curves }) => curves[axis]?.points.map(({ load }) => load) ?? []));
    const rows = providers.map((profile) => [
      shownLabel(profile),
      ...loads.map((load) => brief(profile.curves[axis]?.points.find((point) => point.load === load))),
    ]);
    return {
      title: `Score against load: ${axis} (${LOADS[axis].unit})`,
      table: { head: ['Model', ...loads.map(String)], rows: filled(rows, 1) },
      notes: providers.flatMap((profile) => {
        const leftOut = profile.curves[axis] && sayLeftOut(axis, profile.curves[axis]);
        return leftOut ? `${shownLabel(profile)}: ${leftOut}.` : [];
      }),
    };
  });
}

export function spanSection({ providers }: Report): Section {
  const anyLeftOut = providers.some(({ curves }) => Object.values(curves).some(({ leftOut }) => leftOut > 0));
  const spanRow = (profile: Profile, axis: Axis): Cell[] => {
    const curve = profile.curves[axis];
    const { drop = null, spans = [] } = curve ?? {};
    const leftOut = anyLeftOut ? [(curve && sayLeftOut(axis, curve)) ?? ABSENT] : [];
    return [shownLabel(profile), axis, sayDifference(drop), saySpan(spans[0]), saySpan(spans[1]), ...leftOut];
  };
  return {
    title: 'Drops and spans',
    table: {
      head: [
        'Model',
        'Axis',
        'Drop, lowest to highest load',
        'Falls to 0.8 at',
        'Falls to 0.5 at',
        ...(anyLeftOut ? ['Left out'] : []),
      ],
      rows: filled(
        providers.flatMap((profile) => AXES.map((axis) => spanRow(profile, axis))),
        2,
      ),
    },
    notes: ['Spans are never extrapolated past the tested loads. A distraction span is fitted to the count alone.'],
  };
}

export function searchSection({ providers }: Report): Section {
  const notes = providers.flatMap((profile) =>
    AXES.flatMap((axis) =>
      profile.searches[axis] ? `${shownLabel(profile)}, ${saySearch(axis, profile.searches[axis])}` : [],
    ),
  );
  return { title: 'Span searches', notes };
}

export function bestSection(report: Report): Section {
  const everyone = (labels: string[]): boolean => labels.length > 1 && labels.length === report.providers.length;
  const rows = Object.entries(report.best).map(([task, { score, labels }]) => [
    task,
    fixed(score),
    everyone(labels) ? 'all' : labels.map((label) => nameOf(report, label)).join(', '),
  ]);
  return { title: 'Best score on each task', table: { head: ['Task', 'Score', 'Reached by'], rows } };
}
