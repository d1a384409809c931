// Corrects outcomes by comparing the calls of a run. A single call often cannot show that it hit the context window or
// the output cap, but a pattern across prompt and reply lengths can.

import { groupBy, maxOf } from '../core/groups.js';
import { namesOtherCause, saysThrottled, soundsPassing, statusIn } from '../promptfoo/error-wording.js';
import { GRADER_FAILED } from '../promptfoo/graders.js';
import { CAP_TOO_HIGH, CONFIG_FAULTS, isFailure, NO_TEXT } from '../promptfoo/outcome.js';
import { bytesOf, kindOf, overruled, SURELY_SHORTER } from './call-sizes.js';
import type { Result } from './read/result.js';
import { isAdaptive, isBaseline, isOwnTest } from './read/row-facts.js';
import { markShortened } from './shortened-prompts.js';
import { markWrongCalls } from './wrong-calls.js';

/** Prompts of one level differ in length by about this factor. */
const SAME_SIZE = 1.05;

/**
 * Detects truncated replies where there is no finish reason and no known output cap. The sign is several unfinished
 * replies that have exactly as many tokens as the run's longest.
 */
function markCapped(calls: readonly Result[]): Result[] {
  const cap = maxOf(calls, ({ replyTokens }) => replyTokens);
  const atCap = new Set(calls.filter((call) => call.grade && call.signals.capUnknown && call.replyTokens === cap));
  const unfinished = [...atCap].filter(({ grade }) =>
    grade?.queries.some(({ cause }) => cause === 'unreadable' || cause === 'empty'),
  );
  const varied = calls.some(({ replyTokens }) => replyTokens > 0 && replyTokens < cap);
  // Identical replies have the same token count with or without a cap, so count the distinct text lengths.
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
const gotReply = (call: Result): boolean => !isFailure(call.outcome) && !isBlank(call);

/** A real context overflow recurs on every prompt as long. If such prompts got replies, call it an ordinary error. */
function unmarkFlukes(calls: readonly Result[]): Result[] {
  const refused = calls.filter(({ outcome, signals }) => outcome === 'overflow' && signals.tokens === 0);
  if (refused.length === 0) return [...calls];
  const read = groupBy(calls.filter(gotReply), kindOf);
  const longest = new Map([...read].map(([kind, ofKind]) => [kind, maxOf(ofKind, bytesOf)]));
  const heaviest = new Map([...read].map(([kind, ofKind]) => [kind, maxOf(ofKind, ({ row }) => row.load)]));
  const isFluke = (call: Result): boolean => {
    // An application may build its model's prompt itself, so that only the load shows how long that was.
    if (isOwnTest(call.row) && call.row.load > (heaviest.get(kindOf(call)) ?? 0)) return false;
    if ((longest.get(kindOf(call)) ?? 0) > SAME_SIZE * bytesOf(call)) return true;
    if (refused.length > 1) return false;
    return (read.get(kindOf(call)) ?? []).filter((other) => SAME_SIZE * bytesOf(other) >= bytesOf(call)).length > 1;
  };
  const flukes = new Set(refused.filter(isFluke));
  return calls.map((call) => (flukes.has(call) ? overruled(call, 'error') : call));
}

/**
 * Whether some call succeeded between the first failure and the last, which rules out an outage. Rows run from light to
 * heavy, so an outage also seems to start at one length. But while it lasts, short prompts fail too.
 */
function hasSuccessBetween(failures: readonly Result[], read: readonly Result[]): boolean {
  const turnOf = ({ row, line }: Result): number => (isAdaptive(row) ? row.sample : line);
  return [...groupBy([...failures, ...read], ({ row }) => (isAdaptive(row) ? row.axis : '')).values()].some((run) => {
    const turns = run.filter((call) => !gotReply(call)).map(turnOf);
    const first = -maxOf(turns, (turn) => -turn, -Infinity);
    const last = maxOf(turns, (turn) => turn, -Infinity);
    return run.some((call) => gotReply(call) && turnOf(call) > first && turnOf(call) < last);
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

/** Marks a call as an overflow that was inferred from the run, and not reported by the server. */
function asLimit(call: Result): Result {
  // NO_TEXT advises checking that the model exists. Shorter prompts got replies, so that advice would mislead.
  const error = call.error === undefined || call.error === NO_TEXT ? 'The provider sent no text.' : call.error;
  return { ...overruled(call, 'overflow', error), refusedBy: saysThrottled(error) ? 'account' : 'unknown' };
}

/** Marks errors as overflows if they start at one prompt length, spare shorter prompts, and name no other cause. */
function markLengthErrors(calls: readonly Result[]): Result[] {
  const failed = calls.filter(couldBeLength);
  const read = calls.filter(gotReply);
  // A cached reply does not show that the server would accept that prompt now.
  const spared = read.filter(({ cached }) => !cached);
  if (failed.length < 2 || spared.length === 0) return [...calls];
  const floor = SURELY_SHORTER * maxOf(read, bytesOf);
  const longest = new Map([...groupBy(read, kindOf)].map(([kind, ofKind]) => [kind, maxOf(ofKind, bytesOf)]));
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
  if (!repeats || !sparesShorter || (couldBeOutage && !hasSuccessBetween([...past], spared))) return [...calls];
  return calls.map((call) => (past.has(call) ? asLimit(call) : call));
}

/**
 * On a user's own test, a truncated reply is what their users would get, so it fails whatever its assertions said. The
 * exception is an application that truncates by design, as with `max_tokens: 1`, where truncated replies pass even with
 * no load. Only the tests that are truncated at load 0 are then excused.
 */
function failCutOffTests(calls: readonly Result[]): Result[] {
  const cutOff = calls.filter(({ row, outcome }) => isOwnTest(row) && outcome === 'cut off');
  const unloaded = cutOff.filter(({ row }) => isBaseline(row));
  const excused = new Set(unloaded.some(({ grade }) => grade?.score) ? unloaded.map(({ row }) => row.cluster) : []);
  const passing = new Set(cutOff.filter(({ grade, row }) => grade?.score && !excused.has(row.cluster)));
  return calls.map((call) => {
    if (!call.grade || !passing.has(call)) return call;
    const queries = call.grade.queries.map((query) => ({ ...query, tier: 'REFUSED', cause: 'truncated' }) as const);
    return { ...call, grade: { score: 0, spanValue: 0, parts: call.grade.parts, queries } };
  });
}

/** A search retries after an empty reply, so a reply that is still empty is a server error. */
function withoutBlank(call: Result): Result {
  return isAdaptive(call.row) && isBlank(call) ? overruled(call, 'error', NO_TEXT) : call;
}

/** The results, with each outcome corrected in the light of its whole run. The order is not kept. */
export function settleOutcomes(results: readonly Result[]): Result[] {
  const runs = groupBy(
    results,
    ({ source, provider, prompt, column }) => `${source}\n${provider}\n${prompt}\n${column}`,
  );
  return [...runs.values()]
    .map((calls) =>
      calls[0]?.origin?.isSettled ? calls : markLengthErrors(unmarkFlukes(markCapped(markShortened(calls)))),
    )
    .map(failCutOffTests)
    .flatMap(markWrongCalls)
    .map(withoutBlank);
}
