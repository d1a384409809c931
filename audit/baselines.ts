import { gradeReply } from '../assertions/call.js';
import { isMiss } from '../assertions/grade.js';
import { SLIP_NAMES, type Slip } from '../assertions/slips/slip.js';
import { choices } from '../generators/geometry/queries.js';
import { integer, pick, stream } from '../generators/random.js';
import type { Row } from '../generators/row.js';
import type { Suite } from '../generators/task.js';
import { readInstructions } from '../providers/baseline/geometry-reader.js';
import { type BaselineKind, play, replyWith } from '../providers/baseline/play.js';
import type { Ledger } from './ledger.js';
import { MEASURES } from './measures.js';

/** How one simulated player did. */
export interface Showing {
  player: keyof typeof CONTESTANTS;
  scores: Record<Suite, number[]>;
  misses: number;
  /** The misses that got the player's own slip's name. For random answers, any name. */
  named: number;
}

/** Guesses within 10 of the key on each axis: nearer than blind ones, so likelier to match a slip by chance. */
function randomReply(row: Row): string {
  const key = row.assert[0].config;
  const random = stream('random answers', row.metadata.id);
  const near = (value: number): string => (value + 20 * random() - 10).toFixed(2);
  const guesses = ('queries' in key ? key.queries : []).map((query) => {
    if (query.type === 'position') return `[Answer ${query.id}] (${query.key.map(near).join(', ')})`;
    const others = choices(query).filter((name) => name !== query.key);
    return `[Answer ${query.id}] ${query.type === 'distance' ? near(query.key) : pick(random, others)}`;
  });
  return guesses.join('\n');
}

/** Slips exactly once, on one statement or one message. No single slip explains a row with several. */
function oneSlipReply({ vars: { prompt }, metadata }: Row): string | undefined {
  const chances =
    metadata.suite === 'geometry'
      ? readInstructions(prompt).filter(({ does }) => does !== 'ask').length
      : Number(metadata.load);
  let countdown = integer(stream('one slip', metadata.id), 0, chances - 1);
  const slips = (): boolean => countdown-- === 0;
  return replyWith(prompt, { skips: slips, readsMessage: slips });
}

interface Contestant {
  reply(row: Row): string | undefined;
  /** The names that its misses should get. */
  slips: readonly Slip['name'][];
}

const LAPSES: Contestant['slips'] = ['left-out-step', 'skipped-one-transform', 'skipped-transforms', 'off-by-one'];

const baseline = (kind: BaselineKind, ...slips: Slip['name'][]): Contestant => ({
  reply: ({ vars }) => play(vars.prompt, { kind }),
  slips,
});

const CONTESTANTS: Record<BaselineKind | 'forgetful, once a row' | 'random wrong answers', Contestant> = {
  solver: baseline('solver'),
  'ignores-transforms': baseline('ignores-transforms', 'skipped-transforms'),
  'no-propagation': baseline('no-propagation', 'left-dependents-behind'),
  origin: baseline('origin', 'gave-origin'),
  'counts-news': baseline('counts-news', 'counted-messages'),
  'stops-early': baseline('stops-early', 'stopped-early'),
  forgetful: baseline('forgetful', ...LAPSES, 'counted-messages'),
  'forgetful, once a row': { reply: oneSlipReply, slips: LAPSES },
  'random wrong answers': { reply: randomReply, slips: SLIP_NAMES.filter((name) => name !== 'unexplained') },
};

export function emptyShowings(): Showing[] {
  const players = Object.keys(CONTESTANTS) as Showing['player'][];
  return players.map((player) => ({ player, scores: { geometry: [], distraction: [] }, misses: 0, named: 0 }));
}

/** Plays every baseline on a row through the real grader, and adds the outcome to its showing. */
export function playBaselines(row: Row, showings: readonly Showing[], ownQuestions: boolean, ledger: Ledger): void {
  const { id, suite, axis, load } = row.metadata;
  for (const showing of showings) {
    const { player } = showing;
    const output = CONTESTANTS[player].reply(row);
    if (output === '') continue;
    const { score, queries } = gradeReply({ output }, row.assert[0].config, row.vars.prompt);
    // No baseline can know the answers to a user's own questions.
    const judged = ownQuestions && suite === 'distraction' ? queries.slice(0, 1) : queries;
    const misses = judged.filter(isMiss);
    showing.scores[suite].push(score);
    showing.misses += misses.length;
    showing.named += misses.filter(({ slip }) => slip && CONTESTANTS[player].slips.includes(slip)).length;

    if (player === 'solver')
      ledger.record(MEASURES.solverMisses, judged.filter(({ tier }) => tier !== 'EXACT').length, id);
    const isShortcut =
      player === 'origin'
        ? suite === 'geometry'
        : player === 'ignores-transforms' && axis === 'shifting' && load !== '0';
    if (isShortcut) ledger.record(MEASURES.shortcutScore, score, id, player);
  }
}
