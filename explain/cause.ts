// Finds why a test broke under load: confirm, look, shrink, control. docs/explain.md says what each cause means.
//
// A search only proposes. A cause is stated when its controls show it, and those are asked afresh, so that the luck which
// led a search to an item is no part of the evidence against it.
import type { Cause, Control } from '../analysis/read/explained.js';
import { sum } from '../core/groups.js';
import { range } from '../core/random.js';
import { failsLike, suspectsIn } from './clues.js';
import type { Inquiry, Reply } from './inquiry.js';
import { NoGrade, type Repeater, repeater, type Settled, type Variant } from './repeats.js';
import { type Fails, halve, neededItems } from './shrink.js';

export interface Break {
  /** What was added to the broken row. */
  items: readonly { text: string; tokens: number }[];
  /** How many other items of the same kind could stand in for those. */
  spares: number;
  /** Where else the test's own material could stand, in the order to try. */
  otherPositions: readonly string[];
  /** The test's own request, and its reply with no load. */
  ownText: string;
  /** The reply that failed. */
  wrong: Reply;
}

export interface Finding {
  cause: Cause;
  /** The smallest request that has been seen to fail. With the cause `items`, it keeps just the culprits. */
  smallest: Variant;
  /** The items that each break the test alone, whether or not the load passes without them. */
  singles: number[];
  controls: Control[];
  /** The wrong reply's words that are in the first culprit, and not in the test's own text. */
  quoted: string[];
  calls: number;
  /** Why it is unsettled, if not because the run was stopped. */
  doubt?: string;
}

export const newFinding = ({ items }: Break): Finding => ({
  cause: 'unsettled',
  smallest: { kept: range(items.length) },
  singles: [],
  controls: [],
  quoted: [],
  calls: 0,
});

interface Search extends Repeater {
  broken: Break;
  finding: Finding;
  all: number[];
  /** The items that each break the test alone, so far. */
  singles: number[];
  /** The failures to look for among the other items. */
  wrongs: Reply[];
}

type Step<Answer> = Inquiry<Variant, Answer>;

/** Where more items than this each break a test alone, any such item will do. */
const MOST_SINGLES = 3;
const SUSPECTS_TRIED = 2;

const isAnyFailure = (): boolean => true;
const textsOf = ({ broken }: Search): string[] => broken.items.map(({ text }) => text);
const except = (some: readonly number[], others: readonly number[]): number[] =>
  some.filter((at) => !others.includes(at));

/** A later control of one kind replaces an earlier one, which was about other items. */
function* control({ settle, finding }: Search, kind: Control['kind'], variant: Variant): Step<Settled> {
  const settled = yield* settle(variant);
  const { failed, calls } = settled;
  const made = { kind, failed, calls, ...(variant.position && { position: variant.position }) };
  finding.controls = [...finding.controls.filter((each) => each.kind !== kind), made];
  return settled;
}

function failsTest(search: Search, standIns?: 'filler'): Fails {
  const { finding, broken, wrongs, reproduces } = search;
  const isAlike = failsLike(wrongs, textsOf(search), broken.ownText);
  return function* (kept) {
    const fails = yield* reproduces({ kept, standIns }, isAlike);
    if (fails && kept.length < finding.smallest.kept.length) finding.smallest = { kept: [...kept], standIns };
    return fails;
  };
}

/** The items that are left, with those that the wrong reply quotes first. */
function bySuspicion(search: Search): { order: number[]; quoted: number[] } {
  const { wrongs, broken, singles, all } = search;
  const suspects = wrongs.flatMap(({ text }) => suspectsIn(text, textsOf(search), broken.ownText));
  const quoted = except([...new Set(suspects.map(({ at }) => at))], singles);
  return { order: [...quoted, ...except(all, [...quoted, ...singles])], quoted };
}

/**
 * The load without some items. If they are the greater part of it, the rest might pass only for being less. Filler then
 * keeps its length, and other such items keep its number.
 */
function* without(search: Search, blamed: readonly number[], keepsLength = false): Step<Settled> {
  const { items, spares } = search.broken;
  const kept = except(search.all, blamed);
  const tokensOf = (some: readonly number[]): number => sum(some, (at) => items[at]?.tokens ?? 0);
  const standIns = keepsLength || tokensOf(kept) < tokensOf(blamed) ? 'filler' : undefined;
  const settled = yield* control(search, 'without', { kept, standIns });
  const needsSpares = settled.result === 'passes' && kept.length < blamed.length && spares >= blamed.length;
  return needsSpares ? yield* control(search, 'without', { kept, standIns: 'spares' }) : settled;
}

function blame(search: Search, culprits: number[], standIns?: 'filler'): Cause {
  const { finding, broken } = search;
  const suspects = suspectsIn(broken.wrong.text, textsOf(search), broken.ownText);
  const source = suspects.find(({ at }) => culprits.includes(at));
  finding.smallest = { kept: source ? [source.at, ...except(culprits, [source.at])] : culprits, standIns };
  finding.quoted = source?.quoted ?? [];
  return 'items';
}

/** An item that breaks the test by itself, if a quick search finds one. */
function* singleCulprit(search: Search): Step<number | undefined> {
  const { order, quoted } = bySuspicion(search);
  const fails = failsTest(search);
  let found: number | undefined;
  for (const at of quoted.slice(0, SUSPECTS_TRIED)) if (found === undefined && (yield* fails([at]))) found = at;
  found ??= yield* halve(order, fails);
  if (found === undefined || (!quoted.includes(found) && (yield* search.ask({ kept: [found] })).passed))
    return undefined;
  return (yield* control(search, 'alone', { kept: [found] })).result === 'fails' ? found : undefined;
}

/** Those of a failing set that it passes without. Nothing if the controls do not show that the set fails. */
function* provenSet(search: Search, found: readonly number[], standIns?: 'filler'): Step<number[] | undefined> {
  let kept = [...found];
  for (const at of found.length > 1 ? found : []) {
    const fewer = except(kept, [at]);
    if (fewer.length > 0 && (yield* search.settle({ kept: fewer, standIns })).result !== 'passes') kept = fewer;
  }
  const kind = standIns ? 'among filler' : 'alone';
  return (yield* control(search, kind, { kept, standIns })).result === 'fails' ? kept : undefined;
}

/** Some of a set may be needed only for their length. If so, this gives the others, once the controls show them. */
function* lessMereBulk(search: Search, proven: readonly number[]): Step<number[] | undefined> {
  let kept = [...proven];
  for (const at of proven)
    if (kept.length > 1 && (yield* search.reproduces({ kept: except(kept, [at]), standIns: 'filler' }, isAnyFailure)))
      kept = except(kept, [at]);
  if (kept.length === proven.length) return undefined;
  const { controls } = search.finding;
  const isShown =
    (yield* control(search, 'among filler', { kept, standIns: 'filler' })).result === 'fails' &&
    (yield* without(search, kept, true)).result === 'passes';
  if (!isShown) search.finding.controls = controls;
  return isShown ? kept : undefined;
}

/** `cause` stands, unless the whole load passes with the test's own material somewhere else. */
function* unlessPosition(search: Search, cause: Cause): Step<Cause> {
  for (const position of search.broken.otherPositions)
    if ((yield* control(search, 'moved', { kept: search.all, position })).result === 'passes') return 'position';
  return cause;
}

/** For a break that no one item explains, and that filler does not give. */
function* amongSeveral(search: Search): Step<Cause> {
  const { singles, broken, all } = search;
  const { order } = bySuspicion(search);
  const { needed, areEnough } = yield* neededItems(order, failsTest(search));
  const proven = areEnough ? yield* provenSet(search, needed) : undefined;
  if (proven) {
    const { result } = yield* without(search, [...singles, ...proven]);
    if (result !== 'passes') return result === 'fails' ? 'crowding' : 'unsettled';
    const withoutBulk = proven.length > 1 && singles.length === 0 ? yield* lessMereBulk(search, proven) : undefined;
    return withoutBulk ? blame(search, withoutBulk, 'filler') : blame(search, [...singles, ...proven]);
  }
  const hasSpares = broken.spares >= all.length;
  if (hasSpares && (yield* control(search, 'others', { kept: [], standIns: 'spares' })).result === 'fails')
    return 'crowding';

  // A few items may do their harm only in a long request.
  const padded = yield* neededItems(order, failsTest(search, 'filler'));
  const amongFiller = padded.areEnough ? yield* provenSet(search, padded.needed, 'filler') : undefined;
  const blamed = [...singles, ...(amongFiller ?? padded.needed)];
  const { result } = yield* without(search, blamed, true);
  if (amongFiller && result === 'passes') return blame(search, blamed, 'filler');
  return result === 'fails' ? 'crowding' : 'unsettled';
}

/** The two controls that need no search. Nothing if the break is firm, and filler does not give it. */
function* withoutSearch(search: Search): Step<Cause | undefined> {
  if ((yield* control(search, 'whole', { kept: search.all })).result !== 'fails') return 'flaky';
  const { result } = yield* control(search, 'filler', { kept: [], standIns: 'filler' });
  return ({ fails: 'length', mixed: 'unsettled', passes: undefined } as const)[result];
}

function* causeOf(search: Search): Step<Cause> {
  const { ask, reproduces, all, singles, finding } = search;
  const first = yield* ask({ kept: all });
  const again = first.passed ? yield* ask({ kept: all }) : first;
  finding.controls = [{ kind: 'whole', failed: Number(!again.passed), calls: first.passed ? 2 : 1 }];
  if (again.passed) return 'flaky';
  if (yield* reproduces({ kept: [] }, isAnyFailure)) {
    const { result } = yield* control(search, 'unloaded', { kept: [] });
    if (result !== 'passes') return 'flaky';
  }
  search.wrongs.unshift(again);

  for (let tries = 0; tries < MOST_SINGLES; tries++) {
    const single = yield* singleCulprit(search);
    const rest = single === undefined ? undefined : yield* without(search, [...singles, single]);
    if (single !== undefined) singles.push(single);
    if (rest?.result === 'passes') return blame(search, singles);
    const plain = tries === 0 ? yield* withoutSearch(search) : undefined;
    if (plain === 'length') finding.smallest = { kept: all };
    if (plain) return plain;
    if (!rest) return yield* amongSeveral(search);
    if (rest.result === 'mixed') return 'unsettled';
    search.wrongs = [rest.wrong as Reply];
  }
  return 'crowding';
}

/** Fills in `finding` as it goes. */
export function* findCause(broken: Break, finding: Finding): Inquiry<Variant> {
  const { length } = broken.items;
  const search = {
    ...repeater(length, () => finding.calls++),
    broken,
    finding,
    all: range(length),
    singles: finding.singles,
    wrongs: [broken.wrong],
  };
  try {
    const cause = yield* causeOf(search);
    finding.cause = cause === 'length' || cause === 'crowding' ? yield* unlessPosition(search, cause) : cause;
    if (cause === 'unsettled') finding.doubt = 'Its controls gave mixed results.';
  } catch (error) {
    if (!(error instanceof NoGrade)) throw error;
    finding.doubt = `A call failed: ${error.message}`;
  }
}
