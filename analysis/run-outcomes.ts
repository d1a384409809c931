// What no single call shows: a window or a cap that a run's calls keep running into.

import { groupBy, maxOf } from '../core/groups.js';
import { namesOtherCause, saysThrottled, soundsPassing, statusIn } from '../promptfoo/error-wording.js';
import { GRADER_FAILED } from '../promptfoo/graders.js';
import { CAP_TOO_HIGH, CONFIG_FAULTS, isFailure, NO_TEXT } from '../promptfoo/outcome.js';
import { bytesOf, kindOf, overruled, SURELY_SHORTER } from './call-sizes.js';
import type { Result } from './read/result.js';
import { isAdaptive, isOwnTest } from './read/row-facts.js';
import { markShortened } from './shortened-prompts.js';

/** Prompts of one level differ in length by about this factor. */
const SAME_SIZE = 1.05;

/** With no finish reason and no known cap, unfinished replies that are all exactly as long as the longest show it. */
function markCapped(calls: readonly Result[]): Result[] {
  const cap = maxOf(calls, ({ replyTokens }) => replyTokens);
  const atCap = new Set(calls.filter((call) => call.grade && call.signals.capUnknown && call.replyTokens === cap));
  const unfinished = [...atCap].filter(({ grade }) =>
    grade?.queries.some(({ cause }) => cause === 'unreadable' || cause === 'empty'),
  );
  const varied = calls.some(({ replyTokens }) => replyTokens > 0 && replyTokens < cap);
  // Replies of one text have one length, cap or no cap.
  const texts = new Set(unfinished.map(({ signals }) => signals.replyLength)).size;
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

const isBlank = ({ outcome, signals }: Result): boolean => outcome === 'answered' && signals.blank;
const wasRead = (call: Result): boolean => !isFailure(call.outcome) && !isBlank(call);

/** An overflow belongs to a length. One that the server does not repeat on prompts as long is an error. */
function unmarkFlukes(calls: readonly Result[]): Result[] {
  const refused = calls.filter(({ outcome, signals }) => outcome === 'overflow' && signals.tokens === 0);
  if (refused.length === 0) return [...calls];
  const read = groupBy(calls.filter(wasRead), kindOf);
  const longest = new Map([...read].map(([kind, own]) => [kind, maxOf(own, bytesOf)]));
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
  const turnOf = ({ row, line }: Result): number => (isAdaptive(row) ? row.sample : line);
  return [...groupBy([...failures, ...read], ({ row }) => (isAdaptive(row) ? row.axis : '')).values()].some((run) => {
    const turns = run.filter((call) => !wasRead(call)).map(turnOf);
    const [first, last] = [-maxOf(turns, (turn) => -turn, -Infinity), maxOf(turns, (turn) => turn, -Infinity)];
    return run.some((call) => wasRead(call) && turnOf(call) > first && turnOf(call) < last);
  });
}

/**
 * Whether the length of its prompt could be why a call failed. A 500 is a crash in the server's own code, and only a
 * span search, which asks light rows again to make sure, may put that down to length.
 */
function couldBeLength(call: Result): boolean {
  const { outcome, error = '', row } = call;
  if (outcome !== 'error') return isBlank(call);
  if (CONFIG_FAULTS.includes(error) || error.startsWith(GRADER_FAILED) || error.startsWith(CAP_TOO_HIGH)) return false;
  return !namesOtherCause(error) && (statusIn(error) !== 500 || isAdaptive(row));
}

/** A limit whose cause is read from the run, and not from what the server said. */
function asLimit(call: Result): Result {
  // The advice in NO_TEXT is to look for the model, which the shorter prompts have found.
  const error = call.error === undefined || call.error === NO_TEXT ? 'The provider sent no text.' : call.error;
  return { ...overruled(call, 'overflow', error), refusedBy: saysThrottled(error) ? 'account' : 'unknown' };
}

/** Errors that start at one length and spare shorter prompts are a limit, unless they name another cause. */
function markLengthErrors(calls: readonly Result[]): Result[] {
  const failed = calls.filter(couldBeLength);
  const read = calls.filter(wasRead);
  // A reply from the cache does not show that the server would spare that prompt now.
  const spared = read.filter(({ cached }) => !cached);
  if (failed.length < 2 || spared.length === 0) return [...calls];
  const floor = SURELY_SHORTER * maxOf(read, bytesOf);
  const longest = new Map([...groupBy(read, kindOf)].map(([kind, own]) => [kind, maxOf(own, bytesOf)]));
  const isPast = (call: Result, factor: number): boolean =>
    factor * bytesOf(call) > Math.max(floor, longest.get(kindOf(call)) ?? 0);

  const past = new Set(failed.filter((call) => isPast(call, SAME_SIZE)));
  const repeats = failed.filter((call) => isPast(call, 1)).length >= 2;
  const sparesShorter = failed.length - past.size <= 0.1 * read.length;
  const levelOf = (call: Result): string => `${kindOf(call)} ${call.row.load}`;
  const readLevels = new Set(read.map(levelOf));
  const couldBeOutage = [...past].some(
    (call) => isAdaptive(call.row) || soundsPassing(call.error ?? '') || readLevels.has(levelOf(call)),
  );
  if (!repeats || !sparesShorter || (couldBeOutage && !outlastsSuccess([...past], spared))) return [...calls];
  return calls.map((call) => (past.has(call) ? asLimit(call) : call));
}

/**
 * On a user's own test, a cut-off reply is what their users would get, so it fails whatever its assertions said. But
 * where replies are cut off and pass even with no load, as with `max_tokens: 1`, the application is built that way.
 * That excuses only the tests that are cut off with no load.
 */
function failCutOffTests(calls: readonly Result[]): Result[] {
  const cutOff = calls.filter(({ row, outcome }) => isOwnTest(row) && outcome === 'cut off');
  const unloaded = cutOff.filter(({ row }) => row.load === 0);
  const excused = new Set(unloaded.some(({ grade }) => grade?.score) ? unloaded.map(({ row }) => row.cluster) : []);
  const passing = new Set(cutOff.filter(({ grade, row }) => grade?.score && !excused.has(row.cluster)));
  return calls.map((call) => {
    if (!call.grade || !passing.has(call)) return call;
    const queries = call.grade.queries.map((query) => ({ ...query, tier: 'REFUSED', cause: 'truncated' }) as const);
    return { ...call, grade: { score: 0, spanValue: 0, queries } };
  });
}

/** A search asks again after an empty reply, so one that lasts is the server's failing. */
function withoutBlank(call: Result): Result {
  return isAdaptive(call.row) && isBlank(call) ? overruled(call, 'error', NO_TEXT) : call;
}

/** The results with the outcomes that their whole run shows, in no set order. */
export function settleOutcomes(results: readonly Result[]): Result[] {
  const runs = groupBy(
    results,
    ({ source, provider, prompt, column }) => `${source}\n${provider}\n${prompt}\n${column}`,
  );
  return [...runs.values()]
    .map((calls) =>
      calls[0]?.origin?.isSettled ? calls : markLengthErrors(unmarkFlukes(markCapped(markShortened(calls)))),
    )
    .flatMap(failCutOffTests)
    .map(withoutBlank);
}
