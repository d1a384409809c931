// Finds the prompts that a server silently truncated to fit its context window. The sign is that, across a run, the
// reported token counts stop growing while the prompts keep getting longer.

import { groupBy, maxOf, mean } from '../core/groups.js';
import { isModelApi } from '../promptfoo/families.js';
import { shortenedTo } from '../promptfoo/outcome.js';
import { bytesOf, kindOf, overruled, SURELY_SHORTER } from './call-sizes.js';
import type { Result } from './read/result.js';
import { isOwnTest } from './read/row-facts.js';

/** No model has a smaller context window. A count that stays under it is the uncached end of a cached prompt. */
const SMALLEST_WINDOW = 256;
/** Text of one kind has at least a token for this many bytes. */
const MOST_BYTES_A_TOKEN = 6;
/** A server that drops whole turns to fit its window gives counts down to this share of it. */
const RAGGED = 0.8;

const tokensOf = ({ signals }: Result): number => signals.tokens;

/**
 * Whether a count looks like a context window: a multiple of 256, give or take a few tokens that the server reserves.
 */
const isRound = (tokens: number): boolean => (tokens + 8) % 256 <= 16;

/**
 * Whether the longest prompts differ in length but have exactly the same token count. This detects a context window
 * even if only the heaviest level reaches it.
 */
function isPinned(longestFirst: readonly Result[]): boolean {
  const top = longestFirst[0] as Result;
  const end = longestFirst.findIndex(({ signals }) => signals.tokens !== top.signals.tokens);
  const same = end < 0 ? longestFirst : longestFirst.slice(0, end);
  const differ = bytesOf(top) - bytesOf(same.at(-1) as Result) > 4 * MOST_BYTES_A_TOKEN;
  return differ && same.length >= (isRound(top.signals.tokens) ? 3 : 5);
}

/** The calls of one kind whose count of prompt tokens stays at that of the longest, although their prompts grow. */
function plateau(longestFirst: readonly Result[]): Result[] {
  const top = longestFirst[0] as Result;
  const { tokens: level, slack: topSlack } = top.signals;
  const margin = ({ signals }: Result): number =>
    Math.min(0.02 * level, 0.005 * bytesOf(top)) + topSlack + signals.slack;
  const above = longestFirst.findIndex((call) => call.signals.tokens > level + margin(call));
  const notAbove = above < 0 ? longestFirst : longestFirst.slice(0, above);
  const flat = notAbove.filter((call) => call.signals.tokens >= level - margin(call));
  const longest = flat[0];
  const shortest = flat.at(-1);
  if (!longest || !shortest || level < SMALLEST_WINDOW) return [];
  const stretch = notAbove.slice(0, notAbove.indexOf(shortest) + 1);

  const lostTokens = (bytesOf(longest) - bytesOf(shortest)) / MOST_BYTES_A_TOKEN;
  const grows = bytesOf(longest) > 1.15 * bytesOf(shortest) && lostTokens > 2 * margin(shortest);
  const enough = flat.length >= (flat.some(({ signals }) => signals.slack > 0) ? 3 : 2);
  // A provider that gives one made-up figure for every call has no shorter prompts with lower counts.
  const counts = stretch.length < longestFirst.length || isRound(level);
  if (!counts || flat.length < 0.8 * stretch.length || !((grows && enough) || isPinned(longestFirst))) return [];
  // An estimated count is too rough to show which prompts just fit. Use the next shorter prompt's bytes per token.
  const next = longestFirst[stretch.length];
  const fits = next && topSlack > 0 ? (level * bytesOf(next)) / next.signals.tokens : 0;
  return stretch.filter((call) => bytesOf(call) > fits);
}

interface Level {
  calls: Result[];
  bytes: number;
  tokens: number;
  least: number;
  top: number;
}

function levelsOf(calls: readonly Result[]): Level[] {
  const levels = [...groupBy(calls, ({ row }) => row.load).values()].map((callsAtLoad) => ({
    calls: callsAtLoad,
    bytes: mean(callsAtLoad, bytesOf),
    tokens: mean(callsAtLoad, tokensOf),
    least: -maxOf(callsAtLoad, (call) => -tokensOf(call), -Infinity),
    top: maxOf(callsAtLoad, tokensOf),
  }));
  return levels.sort((a, b) => a.bytes - b.bytes);
}

/** The extra bytes of prompt per extra token reported, from one load to a heavier one. */
const bytesAToken = (from: Level, to: Level): number => (to.bytes - from.bytes) / Math.max(1, to.tokens - from.tokens);

/**
 * A server that drops whole turns or documents reports no one count, but a ragged band just under its window. That
 * shows by load: the heaviest prompts grow far faster than their counts, where the lightest ones did not.
 */
function raggedPlateau(calls: readonly Result[]): Result[] {
  const levels = levelsOf(calls);
  const [lightest, second] = levels;
  const [before, heaviest] = levels.slice(-2);
  if (!lightest || !second || !before || !heaviest || levels.length < 3) return [];
  const isInBand = ({ least }: Level): boolean => least >= RAGGED * heaviest.top;
  const usual = bytesAToken(lightest, second);
  const stalls =
    heaviest.bytes > 1.25 * before.bytes && bytesAToken(before, heaviest) > 1.8 * Math.max(usual, MOST_BYTES_A_TOKEN);
  // A provider that gives one made-up figure for every call has no lighter prompts with lower counts.
  const counts = lightest.tokens < RAGGED * heaviest.top && heaviest.top >= SMALLEST_WINDOW;
  if (!stalls || !counts || heaviest.calls.length < 2 || !isInBand(heaviest)) return [];
  // A lighter load in the band may just fit. It was shortened only if it has too few tokens for its length.
  const isShort = (level: Level): boolean =>
    bytesAToken(lightest, level) > (isInBand(second) ? MOST_BYTES_A_TOKEN : 1.1 * usual);
  return levels.filter((level) => isInBand(level) && isShort(level)).flatMap((level) => level.calls);
}

/**
 * Whether counts above `level` are still consistent with truncation. Some servers truncate a prompt to half their
 * context window, so a prompt that just fits has up to twice the count. Half a window is a round number.
 */
const couldFit = (calls: readonly Result[], level: number): boolean =>
  maxOf(calls, tokensOf) <= 2.05 * level &&
  ((levelsOf(calls)[0] as Level).tokens < level || isRound(level) || level % 100 === 0);

/** The calls of one kind that were shortened, longest first. */
function shortenedAmong(longestFirst: readonly Result[]): Result[] {
  const suspects = new Set([...plateau(longestFirst), ...raggedPlateau(longestFirst)]);
  const found = longestFirst.filter((call) => suspects.has(call));
  const window = maxOf(found, ({ signals }) => signals.tokens + signals.slack);
  // No count can exceed the context window. If one does, the low counts only omit tokens that the server had cached.
  const isExceeded = longestFirst.some(({ signals }) => signals.tokens - signals.slack > window);
  return found.length > 0 && isExceeded && !couldFit(longestFirst, window) ? [] : found;
}

/**
 * Whether the model should have been sent the whole prompt. A user's own code or service may rerank documents or drop old
 * turns, which is how it works and no overflow. Where the load is a setting, it builds the whole prompt itself.
 */
const isSentWhole = ({ row, providerId }: Result): boolean =>
  !isOwnTest(row) || (row.control === undefined && isModelApi(providerId));

export function markShortened(calls: readonly Result[]): Result[] {
  const counted = calls
    .filter((call) => call.signals.tokens > 0 && isSentWhole(call))
    .sort((a, b) => bytesOf(b) - bytesOf(a));
  const stretches = [...groupBy(counted, kindOf).values()].map(shortenedAmong);
  const found = stretches.find(({ length }) => length > 0);
  if (!found) return [...calls];
  const { tokens: level, slack } = (found[0] as Result).signals;
  const known = new Set(stretches.flat());
  const judged = new Set([...known].map(kindOf));
  // Another kind of row may reach the context window too seldom to form a plateau. Match its counts to the one found.
  const atLevel = (call: Result): boolean =>
    !judged.has(kindOf(call)) &&
    Math.abs(call.signals.tokens - level) <= 2 + slack + call.signals.slack &&
    bytesOf(call) > SURELY_SHORTER * bytesOf(found.at(-1) as Result);
  return calls.map((call) =>
    call.grade && (known.has(call) || atLevel(call)) ? overruled(call, 'overflow', shortenedTo(level)) : call,
  );
}
