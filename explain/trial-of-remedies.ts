// Finds out which remedies help. The best of several on one set of rows is partly the luckiest, and a row that failed often
// passes when it is merely asked again. So one is chosen on a first set of rows, and its gain is measured only on fresh
// ones, each paired with a plain rerun.
//
// A remedy with a confirmed gain is also asked on every test with no load, and any test that passes less often there is
// named as harmed. The rows for choosing, and the calls with no load, both shrink and grow with --rows.
import type { RemedyFigures } from '../analysis/read/explained.js';
import { mean } from '../core/groups.js';
import { range } from '../core/random.js';
import { holm, paired, SIGNIFICANCE } from '../stats/paired.js';
import { chanceOfAtLeast } from '../stats/poisson-binomial.js';
import type { Inquiry, Reply } from './inquiry.js';

export interface Candidate {
  name: string;
  /** It goes to the fresh rows without being chosen, as the user's own prompt does. */
  isFinalist: boolean;
  /** It changes only the load, so it can do no harm where there is none. */
  isLighterLoad: boolean;
}

/** A loaded row by its number, which no two rows share, or a test with no load. Without `remedy`, it is the plain rerun. */
export type RemedyQuestion = { remedy: string | undefined } & ({ row: number } | { unloaded: string });

export const FRESH_ROWS = 64;
/** The rows that a remedy is chosen on, and the least calls at load 0, as a share of the fresh rows. */
const SMALLER_SET = 3 / 8;

export const smallerSet = (freshRows: number): number => Math.ceil(SMALLER_SET * freshRows);

/** A failed call counts against a remedy, which may have caused it. If the plain rerun's call failed, the row says nothing. */
function figuresOf(
  name: string,
  stage: RemedyFigures['stage'],
  plain: Reply[],
  changed: Reply[],
): RemedyFigures & { p: number } {
  const pairs = plain.flatMap(({ passed, error }, at) =>
    error === undefined ? { before: Number(passed), after: Number(changed[at]?.passed) } : [],
  );
  const gains = pairs.map(({ before, after }, at) => ({
    task: '',
    load: 0,
    stratum: '',
    cluster: String(at),
    value: after - before,
  }));
  const { difference = 0, low = null, high = null } = pairs.length > 0 ? paired(gains) : {};
  const changes = gains.filter(({ value }) => value !== 0);
  // McNemar's exact test: if the remedy did nothing, each row that changed would be as likely to fall as to rise.
  const p = chanceOfAtLeast(
    changes.filter(({ value }) => value > 0).length,
    changes.map(() => 0.5),
  );
  const rateOf = (arm: 'before' | 'after'): number => (pairs.length > 0 ? mean(pairs, (pair) => pair[arm]) : 0);
  const reply = changed.find(({ passed }, at) => passed && !plain[at]?.passed)?.text ?? '';
  const rates = { before: rateOf('before'), after: rateOf('after') };
  return {
    name,
    stage,
    rows: pairs.length,
    ...rates,
    gain: difference,
    low,
    high,
    confirmed: false,
    reply,
    unloaded: null,
    p,
  };
}

/** The plain replies, and then each remedy's. A row's calls stand side by side, so that an outage meets them alike. */
function* askAll(
  cases: readonly ({ row: number } | { unloaded: string })[],
  names: readonly string[],
): Inquiry<RemedyQuestion, Reply[][]> {
  const arms = [undefined, ...names];
  const replies = yield cases.flatMap((each) => arms.map((remedy) => ({ ...each, remedy })));
  return arms.map((_, arm) => replies.filter((_reply, at) => at % arms.length === arm));
}

function* harmOf(
  name: string,
  tests: readonly string[],
  calls: number,
): Inquiry<RemedyQuestion, RemedyFigures['unloaded']> {
  const asked = range(Math.ceil(calls / tests.length)).flatMap(() => tests);
  const [plain = [], changed = []] = yield* askAll(
    asked.map((unloaded) => ({ unloaded })),
    [name],
  );
  const passes = (replies: Reply[], test?: string): number =>
    replies.filter(({ passed }, at) => passed && (test === undefined || asked[at] === test)).length;
  const harmed = tests.filter((test) => passes(changed, test) < passes(plain, test));
  return { calls: asked.length, before: passes(plain), after: passes(changed), harmed };
}

/** Fills in `found` as it goes. `tests` are the names of all that pass with no load. */
export function* tryRemedies(
  candidates: readonly Candidate[],
  tests: readonly string[],
  freshRows: number,
  found: Map<string, RemedyFigures>,
): Inquiry<RemedyQuestion> {
  const note = ({ p: _p, ...figures }: ReturnType<typeof figuresOf>): unknown => found.set(figures.name, figures);
  const finalists = candidates.filter(({ isFinalist }) => isFinalist);
  const others = candidates.filter(({ isFinalist }) => !isFinalist);
  const firstRows = smallerSet(freshRows);
  for (const { name } of candidates) note(figuresOf(name, 'unsettled', [], []));

  if (others.length > 0) {
    const [plain = [], ...changed] = yield* askAll(
      range(firstRows).map((row) => ({ row })),
      others.map(({ name }) => name),
    );
    const screened = others.map(({ name }, at) => figuresOf(name, 'passed over', plain, changed[at] ?? []));
    const best = screened.reduce((one, other) => (other.gain > one.gain ? other : one));
    for (const each of screened) note(each === best && best.gain > 0 ? { ...each, stage: 'unsettled' } : each);
    if (best.gain > 0) finalists.unshift(others[screened.indexOf(best)] as Candidate);
  }
  if (finalists.length === 0) return;

  const [plain = [], ...changed] = yield* askAll(
    range(freshRows).map((at) => ({ row: firstRows + at })),
    finalists.map(({ name }) => name),
  );
  const measured = finalists.map(({ name }, at) => figuresOf(name, 'measured', plain, changed[at] ?? []));
  const adjusted = holm(measured.map(({ p }) => p));
  const isShown = (at: number): boolean => (adjusted[at] as number) < SIGNIFICANCE && (measured[at]?.low ?? 0) > 0;
  // A gain is not confirmed until its harm is known too.
  for (const [at, each] of measured.entries()) note(isShown(at) ? { ...each, stage: 'unsettled' } : each);
  for (const [at, each] of measured.entries()) {
    if (!isShown(at)) continue;
    const unloaded = finalists[at]?.isLighterLoad ? null : yield* harmOf(each.name, tests, firstRows);
    note({ ...each, confirmed: true, unloaded });
  }
}
