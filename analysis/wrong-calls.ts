// Names the slip in an agent's wrong call, by comparing it with the calls with which the same test passed.
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../core/groups.js';
import { formatArgument, formatCall } from '../promptfoo/tools/wording.js';
import { isFlawless } from './read/evidence.js';
import type { NotedCall } from './read/noted-calls.js';
import type { Result, WrongCall } from './read/result.js';
import { isBaseline } from './read/row-facts.js';

type Slip = 'added-tool' | 'other-own-tool' | 'stale-argument' | 'wrong-argument' | 'invented-tool' | 'no-call';

interface Fault {
  slip: Slip;
  /** The arguments that differ. With none, the tool itself is wrong. */
  keys?: string[];
}

/** Models write 17 and "17", or "Paris" and "paris", for the same thing. */
const isSame = (one: unknown, other: unknown): boolean =>
  typeof one === 'object' || typeof other === 'object'
    ? isDeepStrictEqual(one, other)
    : String(one).toLowerCase() === String(other).toLowerCase();

/** `right` are all the calls of all the test's passing replies, so an argument that may vary is not taken for the fault. */
function faultOf({ name, args, tool, sources }: NotedCall, right: readonly NotedCall[]): Fault | undefined {
  const alike = right.filter((call) => call.name === name);
  if (alike.length === 0)
    return { slip: ({ added: 'added-tool', unknown: 'invented-tool', own: 'other-own-tool' } as const)[tool] };
  const names = new Set([args, ...alike.map((call) => call.args)].flatMap(Object.keys));
  const keys = [...names].filter((key) => !alike.some((call) => isSame(call.args[key], args[key])));
  if (keys.length === 0) return undefined;
  const stale = keys.filter((key) => Object.hasOwn(sources, key));
  return stale.length > 0 ? { slip: 'stale-argument', keys: stale } : { slip: 'wrong-argument', keys };
}

function partsOf({ name, args }: NotedCall, { keys }: Pick<Fault, 'keys'>): WrongCall['parts'] {
  const shown = '' in args ? [''] : [...new Set([...Object.keys(args), ...(keys ?? [])])];
  const list = shown.flatMap((key, at) => [
    ...(at > 0 ? [{ text: ', ', marked: false }] : []),
    { text: formatArgument(key, args[key]), marked: keys?.includes(key) ?? false },
  ]);
  return [{ text: name, marked: !keys }, { text: '(', marked: false }, ...list, { text: ')', marked: false }];
}

/** Nothing if the calls are those of a passing reply, so that the test failed for some other reason. */
function judge(
  made: readonly NotedCall[],
  baseline: readonly NotedCall[][],
  right: readonly NotedCall[],
): [Slip, WrongCall] | undefined {
  const expected = baseline[0]?.map(formatCall).join('\n') ?? '';
  for (const call of made) {
    const fault = faultOf(call, right);
    const source = fault?.slip === 'stale-argument' ? call.sources[fault.keys?.[0] as string] : undefined;
    if (fault)
      return [
        fault.slip,
        {
          expected,
          parts: made.flatMap((each, at) => [
            ...(at > 0 ? [{ text: '\n', marked: false }] : []),
            ...partsOf(each, each === call ? fault : { keys: [] }),
          ]),
          source: source ?? null,
        },
      ];
  }
  const isShort = baseline.every(({ length }) => length > made.length);
  return isShort ? ['no-call', { expected, parts: [], source: null }] : undefined;
}

/** `calls` are those of one provider under one prompt. */
export function markWrongCalls(calls: readonly Result[]): Result[] {
  const passing = groupBy(
    calls.filter((call) => call.toolCalls && isFlawless(call)),
    ({ row }) => row.cluster,
  );
  return calls.map((call) => {
    const { toolCalls, grade, outcome, row } = call;
    if (!toolCalls || !grade || isFlawless(call) || outcome !== 'answered' || isBaseline(row)) return call;
    const passed = passing.get(row.cluster) ?? [];
    const baseline = passed.filter((each) => isBaseline(each.row)).map((each) => each.toolCalls ?? []);
    const [slip, wrongCall] =
      (baseline.length > 0 &&
        judge(
          toolCalls,
          baseline,
          passed.flatMap((each) => each.toolCalls ?? []),
        )) ||
      [];
    return slip
      ? { ...call, wrongCall, grade: { ...grade, queries: grade.queries.map((query) => ({ ...query, slip })) } }
      : call;
  });
}
