// Writes a baseline's reply to any attention prompt, either flawless or with one kind of flaw (its habits).
import { createHash } from 'node:crypto';
import seedrandom from 'seedrandom';
import { type DistractionHabits, playDistraction, readSentences } from './distraction-player.js';
import { type GeometryHabits, type Played, playGeometry } from './geometry-player.js';
import { readInstructions } from './geometry-reader.js';
import { losesPlace, playTracking, TRACKING_HABITS, type TrackingHabits } from './tracking-player.js';

type Habits = GeometryHabits & DistractionHabits & TrackingHabits;

/** The flaw of each kind of baseline. `slips` returns true at random, with the player's `rate` as its probability. */
const HABITS = {
  solver: () => ({}),
  'ignores-transforms': () => ({ skips: ({ does }) => does === 'move' }),
  'no-propagation': () => ({ leavesDependents: true }),
  origin: () => ({ notes: () => [0, 0, 0] }),
  'counts-news': () => ({ readsMessage: () => true }),
  'stops-early': () => ({ obeysStop: true }),
  stale: () => TRACKING_HABITS.stale,
  lookalike: () => TRACKING_HABITS.lookalike,
  'other-point': () => TRACKING_HABITS['other-point'],
  forgetful: (slips) => ({ skips: slips, readsMessage: slips, misreads: losesPlace(slips) }),
} satisfies Record<string, (slips: () => boolean) => Habits>;

export type BaselineKind = keyof typeof HABITS;
export const BASELINE_KINDS = Object.keys(HABITS) as [BaselineKind, ...BaselineKind[]];
const DEFAULT_RATE = 0.02;

export interface Player {
  kind: BaselineKind;
  rate?: number | undefined;
  seed?: string | number | undefined;
}

function formatAnswer({ answer }: Played, dim: number): string {
  if (answer === undefined) return 'a tie';
  if (typeof answer === 'string') return `Point ${answer}`;
  const twoDecimals = (value: number): string => (Math.abs(value) < 0.005 ? 0 : value).toFixed(2);
  return typeof answer === 'number' ? twoDecimals(answer) : `(${answer.slice(0, dim).map(twoDecimals).join(', ')})`;
}

/** The user's turns, when a prompt is a chat in JSON. */
function userTurns(prompt: string): string[] {
  if (!/^\s*\[/.test(prompt)) return [prompt];
  try {
    const messages = JSON.parse(prompt) as { role: string; content: unknown }[];
    return messages.filter(({ role }) => role === 'user').map(({ content }) => String(content));
  } catch {
    return [prompt];
  }
}

/** The reply that some habits give, from the prompt's text alone. Undefined if it is not an attention prompt. */
export function replyWith(sent: string, habits: Habits): string | undefined {
  const turns = userTurns(sent);
  const places = playTracking(turns.join('\n'), habits);
  if (places?.length === 1) return places[0] ?? 'unknown';
  if (places?.length)
    return places.map((place, at) => `[Answer q_${String(at + 1).padStart(3, '0')}] ${place ?? 'unknown'}`).join('\n');

  const prompt = turns.at(-1) ?? '';
  const sentences = readSentences(prompt);
  if (sentences) {
    const { count, answers } = playDistraction(sentences, habits);
    return [
      `[Answer count] ${count}`,
      ...answers.map((answer, at) => `[Answer q_${at + 1}] ${answer ?? 'unknown'}`),
    ].join('\n');
  }
  const dim = /\b2D geometry\b/.test(prompt) ? 2 : 3;
  const played = playGeometry(readInstructions(prompt), habits);
  return played.length === 0
    ? undefined
    : played.map((query) => `[Answer ${query.ask.id}] ${formatAnswer(query, dim)}`).join('\n');
}

export function play(prompt: string, { kind, rate = DEFAULT_RATE, seed = 0 }: Player): string | undefined {
  let random: (() => number) | undefined;
  const slips = (): boolean => {
    random ??= seedrandom.alea(
      createHash('sha256')
        .update(`${seed}\n${userTurns(prompt).join('\n')}`)
        .digest('hex'),
    );
    return random() < rate;
  };
  return replyWith(prompt, HABITS[kind](slips));
}
