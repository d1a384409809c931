// Who leads a suite, who may be as good, and which of those to prefer.

import type { Figures } from '../../analysis/report-data.js';
import type { Standing } from '../../analysis/standings.js';
import { groupBy } from '../../core/groups.js';
import { fixed, listed } from '../../core/text.js';
import { formatEstimate } from '../wording/estimates.js';
import { nameOf } from '../wording/labels.js';
import { formatDollars, formatTime } from '../wording/spend.js';

interface Measure {
  word: string;
  of(standing: Standing): number | null;
  /** Whether the difference matters. Smaller ones are noise, or too small to choose by. */
  isGap(least: number, most: number): boolean;
  format(least: number, most: number): string;
}

const MEASURES: readonly Measure[] = [
  {
    word: 'cheapest',
    of: ({ cost }) => cost,
    isGap: (least, most) => most > 1.05 * least,
    format: (least, most) => `${formatDollars(least)} a run, against up to ${formatDollars(most)}`,
  },
  {
    word: 'fastest',
    of: ({ latencyMs }) => latencyMs,
    isGap: (least, most) => most > 1.1 * least + 20,
    format: (least, most) => `${formatTime(least)} a call, against up to ${formatTime(most)}`,
  },
];

/** Names the cheapest and the fastest of the entries that cannot be told apart by score. */
function choice(figures: Figures, group: readonly Standing[]): string[] {
  const picks = MEASURES.flatMap(({ word, of, isGap, format }) => {
    const known = group.filter((each) => of(each) !== null).sort((a, b) => (of(a) as number) - (of(b) as number));
    const [least, most] = [known[0], known.at(-1)].map((each) => each && of(each)) as [number, number];
    if (known.length < 2 || !isGap(least, most)) return [];
    // The sort is stable, so in a tie the entry with the higher score comes first.
    const among = known.length < group.length ? ' of those with a figure' : '';
    return { best: known[0] as Standing, praise: `the ${word}${among} (${format(least, most)})` };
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
    listed(standings.map(({ label }) => nameOf(figures, label)));
  if (rest.length === 0) return [`On ${suite}, ${names([leader])} scores ${formatEstimate(leader)}.`];
  if (leader.score === 0) return [`On ${suite}, every ranked entry scores 0.`];

  const level = [leader, ...rest.filter(({ rank }) => rank === 1)];
  const others = rest.filter(({ rank }) => rank > 1);
  const [close, unsure] = [false, null].map((state) => others.filter(({ behindLeader }) => behindLeader === state)) as [
    Standing[],
    Standing[],
  ];
  const isClear = others.length > 0 && close.length + unsure.length === 0;
  return [
    [
      `On ${suite}, ${names(level)} ${level.length > 1 ? 'share the lead' : 'leads'} with ${fixed(leader.score)}${isClear ? ', clearly ahead of the rest' : ''}.`,
      ...(close.length > 0 ? [`${names(close)} cannot be told apart from ${level.length > 1 ? 'them' : 'it'}.`] : []),
      ...(unsure.length > 0 ? [`There are too few rows to tell ${names(unsure)} from the lead.`] : []),
      ...choice(figures, [...level, ...close]),
    ].join(' '),
  ];
}
