// Finds out, before the loaded calls are paid for, whether added text could make any difference.
//
// A provider that is the user's own code or service may ignore what an axis changes. Every load would then seem to hold.
// So each test is first asked with that thing withheld: its documents blanked, say. If it still passes, it does not depend
// on them, and it is left out. The same call finds a test that a model answers from memory.
//
// A test of form, or one that expects "not found", passes without documents whatever the provider does. It can still break
// under load, so it is kept once the text is known to arrive: because another test passes with its documents and fails
// without them, or because the provider reports more prompt tokens when some are added.
import { passed } from '../analysis/own-tests.js';
import type { Result } from '../analysis/read/result.js';
import { groupBy } from '../core/groups.js';
import type { Policy } from '../engine/policies/policy.js';

/** A test with its material withheld, as it was written, or under the heaviest load. */
export type ProbeKind = 'withheld' | 'control' | 'loaded';

export interface Probe<Test> {
  test: Test;
  kind: ProbeKind;
  attempt: number;
}

/** One provider on one axis. */
export interface ProbeTarget<Test> {
  tests: readonly Test[];
  /** Those that should fail once their material is withheld. */
  dependent: readonly Test[];
  /** The text is known to reach the model. */
  isSeen: boolean;
  /**
   * False for a setting. An application may take the withheld value for its default, as `topK || 3` does, or refuse it as
   * out of range and still ignore the others.
   */
  isWithholdingSure: boolean;
  /**
   * The provider is the user's own agent. It may keep the tools of its first call, so that one must be as it was written.
   * And it may read its own tools and drop all others, which only its count of prompt tokens can show.
   */
  isOwnAgent?: boolean;
}

export interface ProbeVerdict<Test> {
  /** The tests that passed without their material. */
  independent: readonly Test[];
  /** The tests whose text is not known to arrive. */
  unproven: readonly Test[];
  /** The provider reported no more prompt tokens under the heaviest load than with none. */
  dropsItems?: boolean;
  /** Why every call failed, if it did. */
  failure?: string | undefined;
}

/** Where most tests pass without their material, one that fails may have failed by chance. It is asked this often. */
const ATTEMPTS = 3;
/** The most tests that are asked as written, in search of one that passes. */
const MOST_CONTROLS = 5;
/** A count of prompt tokens varies by itself, as with a date or a history. Growth must be at least this share of it. */
const LEAST_GROWTH = 0.25;

/** `idOf` gives the id of a probe's row. */
export function* probePolicy<Test>(
  { tests, dependent, isSeen, isWithholdingSure, isOwnAgent }: ProbeTarget<Test>,
  idOf: (probe: Probe<Test>) => string,
): Policy<Probe<Test>, ProbeVerdict<Test>> {
  const soFar = { independent: [], unproven: tests };
  function* ask(
    some: readonly Test[],
    kind: ProbeKind,
    attempt = 0,
  ): Generator<{ ask: Probe<Test>[]; soFar: typeof soFar }, Result[][], Result[]> {
    const probes = some.map((test) => ({ test, kind, attempt }));
    const byId = groupBy(probes.length > 0 ? yield { ask: probes, soFar } : [], ({ row }) => row.id);
    return probes.map((probe) => byId.get(idOf(probe)) ?? []);
  }

  const [plain] = isOwnAgent ? (yield* ask(tests.slice(0, 1), 'control', ATTEMPTS)).flat() : [];
  if (plain?.signals.tokens) {
    const [loaded] = (yield* ask(tests.slice(0, 1), 'loaded', ATTEMPTS)).flat();
    if (loaded?.grade && passed(loaded) && loaded.signals.tokens <= plain.signals.tokens)
      return { ...soFar, dropsItems: true };
  }
  let failing = dependent;
  let hasReply = false;
  const refused = new Set<Test>();
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const replies = yield* ask(failing, 'withheld', attempt);
    hasReply ||= replies.flat().some(({ grade }) => grade);
    for (const [at, test] of failing.entries()) if (!replies[at]?.some(({ grade }) => grade)) refused.add(test);
    failing = failing.filter((_, at) => !replies[at]?.some(passed));
    if (isSeen || 2 * failing.length > dependent.length) break;
  }
  const notPassed = new Set(failing);
  const independent = dependent.filter((test) => !notPassed.has(test));
  if (!isWithholdingSure) failing = failing.filter((test) => !refused.has(test));
  const failed = new Set(failing);
  // A test that fails without its material needs no more proof: if it also fails as written, it is in no curve.
  if (isSeen || (hasReply && failing.length === tests.length)) return { independent, unproven: [] };

  let failure: string | undefined;
  for (const test of failing.length > 0 ? failing.slice(0, MOST_CONTROLS) : tests.slice(0, 1)) {
    const [control] = (yield* ask([test], 'control')).flat();
    hasReply ||= control?.grade !== undefined;
    failure = control?.error;
    if (control && passed(control) && failed.has(test)) return { independent, unproven: [] };
    if (!control?.signals.tokens) continue;
    const [loaded] = (yield* ask([test], 'loaded')).flat();
    const outgrows = (other: Result | undefined): boolean =>
      loaded?.outcome === 'overflow' ||
      (loaded?.signals.tokens ?? 0) > (1 + LEAST_GROWTH) * (other?.signals.tokens ?? 0);
    // A count that rises with every call would outgrow the first control, and not one that comes after.
    if (outgrows(control) && outgrows((yield* ask([test], 'control', 1)).flat()[0]))
      return { independent: isWithholdingSure ? independent : [], unproven: [] };
  }
  if (!hasReply) return { independent: [], unproven: tests, failure: failure ?? 'It gave no reply.' };
  const mayStillDepend = failing.length > MOST_CONTROLS || independent.length === 0;
  return { independent: [], unproven: mayStillDepend ? tests.filter((test) => !failed.has(test)) : tests };
}
