// Who leads a suite, who may be as good, and which of those to prefer.

import type { Figures } from '../../analysis/report-data.js';
import type { Standing } from '../../analysis/standings.js';
import { groupBy } from '../../core/groups.js';
import { fixed, listed, plural } from '../../core/text.js';
import { formatEstimate } from '../wording/estimates.js';
import { nameOf } from '../wording/labels.js';
import { formatDollars, formatTime } from '../wording/spend.js';

interface Measure {
  word: string;
  of(standing: Standing): number | null;
  /** Whether the difference matters. Smaller ones are noise, or too small to choose by. */
  isGap(least: number, most: number): boolean;
  format(least: number, most: number, rows: number): string;
}

const MEASURES: readonly Measure[] = [
  {
    word: 'cheapest',
    of: ({ cost }) => cost,
    isGap: (least, most) => most > 1.05 * least,
    format: (least, most, rows) =>
      `${formatDollars(least)} for the ${plural(rows, 'ranked row')}, against up to ${formatDollars(most)}`,
  },
  {
    word: 'fastest',
    of: ({ latencyMs }) => latencyMs,
    isGap: (least, most) => most > 1.1 * least + 20,
    format: (least, most) => `${formatTime(least)} a call, against up to ${formatTime(most)}`,
  },
];

/** Two entries count as alike only if the rows rule out a gap of this much. That no gap is shown is not enough. */
const WIDEST_TIE = 0.15;

const MOST_NAMED = 3;

const isAlike = ({ gap }: Standing): boolean => gap === null || (gap.high ?? 1) <= WIDEST_TIE;

/** Names the cheapest and the fastest of the entries that cannot be told apart by score. */
function choice(figures: Figures, group: readonly Standing[]): string[] {
  const picks = MEASURES.flatMap(({ word, of, isGap, format }) => {
    const known = group.filter((each) => of(each) !== null).sort((a, b) => (of(a) as number) - (of(b) as number));
    const [least, most] = [known[0], known.at(-1)].map((each) => each && of(each)) as [number, number];
    if (known.length < 2 || !isGap(least, most)) return [];
    // The sort is stable, so in a tie the entry with the higher score comes first.
    const best = known[0] as Standing;
    const among = known.length < group.length ? ' of those with a figure' : '';
    return { best, praise: `the ${word}${among} (${format(least, most, best.rows)})` };
  });
  return [...groupBy(picks, ({ best }) => best)].map(([{ label, rank, score, gap }, wins], at) => {
    const risk = rank > 1 ? ` It scores ${fixed(score)}, and may be up to ${fixed(gap?.high ?? 1)} behind.` : '';
    return `${at === 0 ? 'Of these, ' : ''}${nameOf(figures, label)} is ${wins.map(({ praise }) => praise).join(' and ')}.${risk}`;
  });
}

export function leaderFindings(figures: Figures, suite: string): string[] {
  const [leader, ...rest] = figures.leaderboards[suite] ?? [];
  if (!leader) return [];
  const names = (standings: readonly Standing[]): string =>
    listed(
      standings.map(({ label }) => nameOf(figures, label)),
      MOST_NAMED,
    );
  if (rest.length === 0) return [`On ${suite}, ${names([leader])} scores ${formatEstimate(leader)}.`];
  if (leader.score === 0) return [`On ${suite}, every ranked entry scores 0.`];

  const level = [leader, ...rest.filter(({ rank }) => rank === 1)];
  const notBehind = rest.filter(({ behindLeader }) => behindLeader !== true);
  const close = notBehind.filter((each) => each.rank > 1 && isAlike(each));
  const unsure = notBehind.filter((each) => !isAlike(each));
  const isClear = level.length <= rest.length && notBehind.every(({ rank }) => rank === 1);
  const lead = `${names(level)} ${level.length > 1 ? 'share the lead' : 'leads'} with ${fixed(leader.score)}`;
  const others = level.length > 1 && unsure.every(({ rank }) => rank === 1) ? 'them' : names([leader, ...unsure]);
  return [
    [
      `On ${suite}, ${lead}${isClear ? ', clearly ahead of the rest' : ''}.`,
      ...(close.length > 0 ? [`${names(close)} cannot be told apart from ${level.length > 1 ? 'them' : 'it'}.`] : []),
      ...choice(figures, [...level.filter(isAlike), ...close]),
      ...(unsure.length > 0 ? [`Too few rows to choose between ${others}. Raise samples.`] : []),
    ].join(' '),
  ];
}
