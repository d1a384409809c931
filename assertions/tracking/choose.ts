// Chooses the answer from the places that a tracking reply mentions.
//
// Only places that the reply gives to the asked point count, and not those that it denies or puts in the past. A
// correction withdraws everything before it. A place that is presented as the answer then beats the working around it.
// If there is none, the reply is read as a history of moves, and its last step counts. If two places remain and nothing
// in the reply leads from one to the other, the reply is in doubt, and has no answer. A reply that only copies out the
// list's lines about several points has no answer either.
import type { Account, Mention } from './mentions.js';
import type { Role } from './roles.js';

/** `concluded` means that the reply presented the place as its result, and did not merely stop there. */
export type Choice = { place: number[]; concluded: boolean } | 'doubt' | 'nothing';

const ASSERTING: readonly Role[] = ['answer', 'current', 'step', 'statement'];

const asserts = ({ role }: Mention): boolean => ASSERTING.includes(role);
const isCandidate = (mention: Mention): boolean => asserts(mention) || mention.role === 'guess';
const looksBack = (mention: Mention | undefined): boolean => mention?.role === 'past' || mention?.role === 'left';
const agree = (a: Mention, b: Mention | undefined): boolean => String(a.place) === String(b?.place);

function chosen({ place, role }: Mention): Choice {
  return place ? { place, concluded: role === 'answer' || role === 'current' } : 'doubt';
}

/** The mentions that pass `isRelevant`, without those that a later correction or denial withdraws. */
function notWithdrawn(mentions: readonly Mention[], isRelevant: (mention: Mention) => boolean): Mention[] {
  let kept: Mention[] = [];
  let correcting = false;
  for (const mention of mentions) {
    correcting ||= mention.corrects;
    if (!isRelevant(mention)) continue;
    if (correcting && asserts(mention) && mention.place) {
      kept = [];
      correcting = false;
    }
    kept.push(mention);
  }
  const lastDenial = new Map(kept.flatMap(({ role, place }, at) => (role === 'denied' ? [[String(place), at]] : [])));
  return kept.filter(({ place }, at) => at >= (lastDenial.get(String(place)) ?? 0));
}

/**
 * Whether an opening "It is at (1, 2)" is the answer. It is if the reply then looks back, to an earlier place or to the
 * move that led there. If the point moves on from there, it is only the start of a history.
 */
function opensWithAnswer([first, second]: readonly Mention[]): boolean {
  if (!first || !second || (first.role !== 'statement' && first.role !== 'current')) return false;
  return agree(first, second) ? second.role === 'step' : looksBack(second);
}

/**
 * An answer beats the working that follows it, provided that the working passes through the answer or looks back from
 * it.
 */
function afterAnswer(answer: Mention, later: readonly Mention[]): Choice {
  const working = later.filter((mention) => isCandidate(mention) && mention.place);
  const last = working.at(-1);
  if (working.some((mention) => mention.role === 'guess' && !agree(mention, answer))) return 'doubt';
  if (!last || agree(last, answer)) return chosen(answer);
  if (last.role === 'current') return agree(last, working.at(-2)) ? chosen(last) : 'doubt';
  const explains = looksBack(later[0]) || working.some((mention) => agree(mention, answer));
  return explains ? chosen(answer) : 'doubt';
}

/**
 * The last place in a history. A step may follow anything, but a statement or a guess must agree with what came before.
 */
function endOfHistory(candidates: readonly Mention[]): Choice {
  const last = candidates.at(-1) as Mention;
  const previous = candidates.at(-2);
  if (last.role === 'guess' && candidates.some((other) => other.role === 'guess' && !agree(other, last)))
    return 'doubt';
  if (last.role === 'step' || last.role === 'current' || !previous?.place || agree(last, previous)) return chosen(last);
  return last.role === 'statement' && previous.role === 'guess' ? chosen(last) : 'doubt';
}

function settle(mentions: readonly Mention[], cutOff: boolean): Choice {
  const resolved = opensWithAnswer(mentions)
    ? mentions.with(0, { ...(mentions[0] as Mention), role: 'answer' })
    : mentions;
  const at = resolved.findLastIndex(({ role }) => role === 'answer');
  const answer = resolved[at];
  if (answer) {
    // A second answer displaces the first only if the reply has just worked its way to it.
    const isContested = resolved.some((other) => other.role === 'answer' && !agree(other, answer));
    if (isContested && !agree(answer, resolved[at - 1])) return 'doubt';
    // Working that was cut off had yet to reach the answer, so it contradicts nothing.
    return cutOff ? chosen(answer) : afterAnswer(answer, resolved.slice(at + 1));
  }
  const candidates = resolved.filter(isCandidate);
  if (candidates.length > 0) return endOfHistory(candidates);

  // "It was at @" is an answer where the reply offers no other.
  const listed = resolved.filter(({ role }) => role === 'listed');
  const [first, ...others] = listed.length > 0 ? listed : resolved;
  if (!first) return 'nothing';
  const isOffered = first.role === 'listed' || first.role === 'past';
  return isOffered && others.every((other) => agree(other, first)) ? chosen(first) : 'doubt';
}

/** A point, and those that the reply puts at the same place. */
function chainOf(point: string, links: Account['links']): Set<string> {
  const chain = new Set([point]);
  for (const name of chain) chain.add(links.get(name) ?? name);
  return chain;
}

function onlyCopiesList({ mentions, links, setsApart }: Account, asked: readonly string[]): boolean {
  const relevant = new Set(asked.flatMap((point) => [...chainOf(point, links)]));
  const owners = new Set(mentions.flatMap(({ place, owner }) => (place && owner) ?? []));
  const hasOthers = owners.size > 1 && [...owners].some((owner) => !relevant.has(owner));
  return hasOthers && !setsApart && mentions.every(({ quoted }) => quoted);
}

/** The place that a reply gives for a point. `asked` is every point that it may be answering for. */
export function choosePlace(account: Account, point: string, asked: readonly string[], cutOff: boolean): Choice {
  if (onlyCopiesList(account, asked)) return 'nothing';
  const { mentions, links, setsApart } = account;
  const chain = chainOf(point, links);
  const isOnlyQuery = asked.length === 1;
  const pointMentions = notWithdrawn(mentions, ({ owner }) => (owner === undefined ? isOnlyQuery : chain.has(owner)));
  if (pointMentions.length > 0 || !isOnlyQuery || setsApart) return settle(pointMentions, cutOff);

  // A reply that speaks only of another point offers that point's place: it has followed a link, or misread a name.
  const isAboutOne = new Set(mentions.map(({ owner }) => owner)).size === 1;
  return settle(
    notWithdrawn(mentions, ({ role }) => isAboutOne || role === 'answer' || role === 'current'),
    cutOff,
  );
}
