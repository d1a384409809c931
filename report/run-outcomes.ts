// What no single call shows: a window or a cap that a run's calls keep running into.

import { groupBy, most } from '../core/groups.js';
import { soundsPassing } from '../host/error-wording.js';
import { GRADER_FAILED } from '../host/graders.js';
import { CONFIG_FAULTS, isFailure, NO_TEXT, type Outcome, shortenedTo } from '../host/outcome.js';
import type { Result } from './input/result.js';
import { isSearchRow } from './input/row-facts.js';

/** No model has a smaller window. A count that stays under it is the uncached end of a cached prompt. */
const SMALLEST_WINDOW = 256;
/** Text of one kind has at least a token for this many bytes. */
const MOST_BYTES_A_TOKEN = 6;
/** Kinds of row differ in their bytes to a token, so one is surely shorter than another only under this share. */
const SURELY_SHORTER = 0.4;
/** Prompts of one level differ in length by about this factor. */
const SAME_SIZE = 1.05;

const bytesOf = ({ clues }: Result): number => clues.bytes;

/** Rows of one kind have the same sort of text, so their lengths compare. */
const kindOf = ({ row }: Result): string => `${row.suite} ${row.stratum} ${row.variant}`;

function overruled(result: Result, outcome: Outcome, error = result.error): Result {
  return { ...result, outcome, error, grade: undefined, evidence: undefined, overruled: result.grade !== undefined };
}

/** Windows come in multiples of 256, less a few tokens that the server keeps. */
const isRound = (tokens: number): boolean => (tokens + 8) % 256 <= 16;

/** The longest prompts have one count to the token, which also shows a window that only the heaviest level meets. */
function isPinned(longestFirst: readonly Result[]): boolean {
  const top = longestFirst[0] as Result;
  const end = longestFirst.findIndex(({ clues }) => clues.tokens !== top.clues.tokens);
  const same = end < 0 ? longestFirst : longestFirst.slice(0, end);
  const differ = bytesOf(top) - bytesOf(same.at(-1) as Result) > 4 * MOST_BYTES_A_TOKEN;
  return differ && same.length >= (isRound(top.clues.tokens) ? 3 : 5);
}

/** The calls of one kind whose count of prompt tokens stays at that of the longest, although their prompts grow. */
function plateau(longestFirst: readonly Result[]): Result[] {
  const top = longestFirst[0] as Result;
  const { tokens: level, slack: topSlack } = top.clues;
  const margin = ({ clues }: Result): number => Math.min(0.02 * level, 0.005 * bytesOf(top)) + topSlack + clues.slack;
  const above = longestFirst.findIndex((call) => call.clues.tokens > level + margin(call));
  const notAbove = above < 0 ? longestFirst : longestFirst.slice(0, above);
  const flat = notAbove.filter((call) => call.clues.tokens >= level - margin(call));
  const [longest, shortest] = [flat[0], flat.at(-1)];
  if (!longest || !shortest || level < SMALLEST_WINDOW) return [];
  const stretch = notAbove.slice(0, notAbove.indexOf(shortest) + 1);

  const lostTokens = (bytesOf(longest) - bytesOf(shortest)) / MOST_BYTES_A_TOKEN;
  const grows = bytesOf(longest) > 1.15 * bytesOf(shortest) && lostTokens > 2 * margin(shortest);
  const enough = flat.length >= (flat.some(({ clues }) => clues.slack > 0) ? 3 : 2);
  // A provider that gives one made-up figure for every call has no shorter prompts with lower counts.
  const counts = stretch.length < longestFirst.length || isRound(level);
  if (!counts || flat.length < 0.8 * stretch.length || !((grows && enough) || isPinned(longestFirst))) return [];
  // A guessed count cannot tell a prompt that just fits, so the next shorter one shows how many bytes do.
  const next = longestFirst[stretch.length];
  const fits = next && topSlack > 0 ? (level * bytesOf(next)) / next.clues.tokens : 0;
  return stretch.filter((call) => bytesOf(call) > fits);
}

function markShortened(calls: readonly Result[]): Result[] {
  const counted = calls.filter(({ clues }) => clues.tokens > 0).sort((a, b) => bytesOf(b) - bytesOf(a));
  const stretches = [...groupBy(counted, kindOf).values()].map(plateau);
  const found = stretches.find(({ length }) => length > 0);
  if (!found) return [...calls];
  const { tokens: level, slack } = (found[0] as Result).clues;
  const known = new Set(stretches.flat());
  const judged = new Set([...known].map(kindOf));
  // Another kind of row may meet the window too seldom to show it by itself.
  const atLevel = (call: Result): boolean =>
    !judged.has(kindOf(call)) &&
    Math.abs(call.clues.tokens - level) <= 2 + slack + call.clues.slack &&
    bytesOf(call) > SURELY_SHORTER * bytesOf(found.at(-1) as Result);
  return calls.map((call) =>
    call.grade && (known.has(call) || atLevel(call)) ? overruled(call, 'overflow', shortenedTo(level)) : call,
  );
}

/** With no finish reason and no known cap, unfinished replies that are all exactly as long as the longest show it. */
function markCapped(calls: readonly Result[]): Result[] {
  const cap = most(calls, ({ replyTokens }) => replyTokens);
  const atCap = new Set(calls.filter((call) => call.grade && call.clues.capUnknown && call.replyTokens === cap));
  const unfinished = [...atCap].filter(({ grade }) =>
    grade?.queries.some(({ cause }) => cause === 'unreadable' || cause === 'empty'),
  );
  const varied = calls.some(({ replyTokens }) => replyTokens > 0 && replyTokens < cap);
  // Replies of one text have one length, cap or no cap.
  const texts = new Set(unfinished.map(({ clues }) => clues.replyLength)).size;
  // A model that loops may have written its answers before it reached the cap.
  const share = varied ? 0.5 : 0.8;
  if (cap === 0 || unfinished.length < Math.max(3, share * atCap.size) || !(varied || texts > 2)) return [...calls];
  return calls.map((call) => {
    if (!call.grade || !atCap.has(call)) return call;
    const queries = call.grade.queries.map((query) =>
      query.cause ? { ...query, cause: 'truncated' as const, slip: undefined } : query,
    );
    return { ...call, outcome: 'cut off', grade: { ...call.grade, queries }, overruled: true };
  });
}

const isBlank = ({ outcome, clues }: Result): boolean => outcome === 'answered' && clues.blank;
const wasRead = (call: Result): boolean => !isFailure(call.outcome) && !isBlank(call);

/** An overflow belongs to a length. One that the server does not repeat on prompts as long is an error. */
function unmarkFlukes(calls: readonly Result[]): Result[] {
  const refused = calls.filter(({ outcome, clues }) => outcome === 'overflow' && clues.tokens === 0);
  if (refused.length === 0) return [...calls];
  const read = groupBy(calls.filter(wasRead), kindOf);
  const longest = new Map([...read].map(([kind, own]) => [kind, most(own, bytesOf)]));
  const isFluke = (call: Result): boolean => {
    if ((longest.get(kindOf(call)) ?? 0) > SAME_SIZE * bytesOf(call)) return true;
    if (refused.length > 1) return false;
    return (read.get(kindOf(call)) ?? []).filter((other) => SAME_SIZE * bytesOf(other) >= bytesOf(call)).length > 1;
  };
  const flukes = new Set(refused.filter(isFluke));
  return calls.map((call) => (flukes.has(call) ? overruled(call, 'error') : call));
}

/** Rows run from light to heavy, so an outage also starts at one length. It spares no shorter prompt while it lasts. */
function outlastsSuccess(failures: readonly Result[], read: readonly Result[]): boolean {
  const turnOf = ({ row, line }: Result): number => (isSearchRow(row) ? row.sample : line);
  return [...groupBy([...failures, ...read], ({ row }) => (isSearchRow(row) ? row.axis : '')).values()].some((run) => {
    const turns = run.filter((call) => !wasRead(call)).map(turnOf);
    const [first, last] = [-most(turns, (turn) => -turn, -Infinity), most(turns, (turn) => turn, -Infinity)];
    return run.some((call) => wasRead(call) && turnOf(call) > first && turnOf(call) < last);
  });
}

/** Errors that start at one length and spare shorter prompts are a limit, whatever their wording. */
function markLengthErrors(calls: readonly Result[]): Result[] {
  const failed = calls.filter(
    (call) =>
      isBlank(call) ||
      (call.outcome === 'error' && !CONFIG_FAULTS.includes(call.error ?? '') && !call.error?.startsWith(GRADER_FAILED)),
  );
  const read = calls.filter(wasRead);
  if (failed.length < 2 || read.length === 0) return [...calls];
  const floor = SURELY_SHORTER * most(read, bytesOf);
  const longest = new Map([...groupBy(read, kindOf)].map(([kind, own]) => [kind, most(own, bytesOf)]));
  const isPast = (call: Result, factor: number): boolean =>
    factor * bytesOf(call) > Math.max(floor, longest.get(kindOf(call)) ?? 0);

  const past = new Set(failed.filter((call) => isPast(call, SAME_SIZE)));
  const repeats = failed.filter((call) => isPast(call, 1)).length >= 2;
  const sparesShorter = failed.length - past.size <= 0.1 * read.length;
  const levelOf = (call: Result): string => `${kindOf(call)} ${call.row.load}`;
  const readLevels = new Set(read.map(levelOf));
  const couldBeOutage = [...past].some(
    (call) => isSearchRow(call.row) || soundsPassing(call.error ?? '') || readLevels.has(levelOf(call)),
  );
  if (!repeats || !sparesShorter || (couldBeOutage && !outlastsSuccess([...past], read))) return [...calls];
  return calls.map((call) =>
    past.has(call) ? overruled(call, 'overflow', call.error ?? 'The provider sent no text for long prompts.') : call,
  );
}

/** A search asks again after an empty reply, so one that lasts is the server's failing. */
function withoutBlank(call: Result): Result {
  return isSearchRow(call.row) && isBlank(call) ? overruled(call, 'error', NO_TEXT) : call;
}

/** The results with the outcomes that their whole run shows, in no set order. */
export function settleOutcomes(results: readonly Result[]): Result[] {
  const runs = groupBy(
    results,
    ({ source, provider, prompt, column }) => `${source}\n${provider}\n${prompt}\n${column}`,
  );
  return [...runs.values()]
    .flatMap((calls) =>
      calls[0]?.origin?.isSettled ? calls : markLengthErrors(unmarkFlukes(markCapped(markShortened(calls)))),
    )
    .map(withoutBlank);
}
