// Simulated applications for `explain`, each with one cause planted at random in its load.
import type { Cause } from '../../analysis/read/explained.js';
import { sum } from '../../core/groups.js';
import { integer, type Random, range, shuffled } from '../../core/random.js';
import { type Break, type Finding, findCause, newFinding } from '../../explain/cause.js';
import type { Inquiry, Reply } from '../../explain/inquiry.js';
import type { Variant } from '../../explain/repeats.js';

/** What an application is sent: which of the row's items, how many items that are no filler, and how long a load. */
interface Seen {
  has(at: number): boolean;
  items: number;
  tokens: number;
  position: string;
}

interface Planted {
  cause: Cause;
  culprits: number[];
  breaks(seen: Seen): boolean;
}

/** `pick` are item indexes in random order, and `share` is a share of the load at which it is too much. */
type Planter = (pick: number[], share: number, load: Pick<Seen, 'items' | 'tokens'>) => Planted;

const together =
  (count: number): Planter =>
  (pick) => {
    const culprits = pick.slice(0, count);
    return { cause: 'items', culprits, breaks: ({ has }) => culprits.every(has) };
  };

export const PLANTERS = {
  'one item, quoted': together(1),
  'one item': together(1),
  'two together': together(2),
  'three together': together(3),
  'either of two': (pick) => ({
    cause: 'items',
    culprits: pick.slice(0, 2),
    breaks: ({ has }) => pick.slice(0, 2).some(has),
  }),
  'one item in a long load': ([culprit = 0], share, load) => ({
    cause: 'items',
    culprits: [culprit],
    breaks: ({ has, tokens }) => has(culprit) && tokens >= share * load.tokens,
  }),
  crowding: (_, share, load) => ({
    cause: 'crowding',
    culprits: [],
    breaks: ({ items }) => items >= share * load.items,
  }),
  length: (_, share, load) => ({
    cause: 'length',
    culprits: [],
    breaks: ({ tokens }) => tokens >= share * load.tokens,
  }),
  position: (_, share, load) => ({
    cause: 'position',
    culprits: [],
    breaks: ({ tokens, position }) => position !== 'end' && tokens >= share * load.tokens,
  }),
  flaky: () => ({ cause: 'flaky', culprits: [], breaks: () => false }),
} satisfies Record<string, Planter>;

export type Kind = keyof typeof PLANTERS;

export interface Simulated extends Planted {
  broken: Break;
  answer(variant: Variant): Reply;
  spent: { calls: number; tokens: number };
}

const OWN_TOKENS = 200;
const RIGHT: Reply = { passed: true, text: 'The code is K7.', failed: '' };

/** `noise` is the share of calls that fail whatever they hold. Half of those quote an item, which is most likely innocent. */
export function simulatedBreak(random: Random, kind: Kind, size: number, noise: number): Simulated {
  const items = range(size).map((at) => ({
    text: `The code of room ${at} is R${at}Z.`,
    tokens: integer(random, 30, 250),
  }));
  const load = { items: size, tokens: sum(items, ({ tokens }) => tokens) };
  const planted = PLANTERS[kind](shuffled(random, range(size)), 0.05 + 0.9 * random(), load);
  const wrong = (quoted?: number): Reply => ({
    passed: false,
    text: quoted === undefined ? 'I do not know.' : `The code is R${quoted}Z.`,
    failed: '0',
  });
  const plantedReply = wrong(kind === 'one item, quoted' ? planted.culprits[0] : undefined);
  const spent = { calls: 0, tokens: 0 };
  return {
    ...planted,
    broken: {
      items,
      spares: size,
      otherPositions: ['end', 'start'],
      ownText: `What is the code? ${RIGHT.text}`,
      wrong: plantedReply,
    },
    spent,
    answer({ kept, standIns, position = 'middle' }) {
      const tokens = standIns ? load.tokens : sum(kept, (at) => items[at]?.tokens ?? 0);
      spent.calls++;
      spent.tokens += OWN_TOKENS + tokens;
      if (random() < noise) return wrong(random() < 0.5 ? kept[integer(random, 0, kept.length - 1)] : undefined);
      const seen = {
        has: (at: number) => kept.includes(at),
        items: standIns === 'spares' ? size : kept.length,
        tokens,
        position,
      };
      return planted.breaks(seen) ? plantedReply : RIGHT;
    },
  };
}

export function answerAll<Question>(inquiry: Inquiry<Question>, answer: (question: Question) => Reply): void {
  for (let step = inquiry.next(); !step.done; ) step = inquiry.next(step.value.map(answer));
}

export function explained({ broken, answer }: Simulated): Finding {
  const finding = newFinding(broken);
  answerAll(findCause(broken, finding), answer);
  return finding;
}

/** The items that a finding blames. */
export const blamedBy = ({ cause, smallest }: Finding): readonly number[] => (cause === 'items' ? smallest.kept : []);

export const isRight = (finding: Finding, { cause, culprits }: Planted): boolean =>
  finding.cause === cause && blamedBy(finding).toSorted().join() === culprits.toSorted().join();
