// Reads a run's files again, for the calls that the cells of its grids open.
//
// A page is one file, and a large run has far more text than a browser should be given. So the cells are ranked by how
// much a reader needs them, and each rank has a share of the page, which its cells divide among them.
import type { Explained } from '../analysis/read/explained.js';
import { storedForms } from '../analysis/read/find-row.js';
import { failedAssertions } from '../analysis/read/own-assertions.js';
import { fromPromptfoo, type PromptfooResult } from '../analysis/read/promptfoo-result.js';
import { LATEST_EVAL } from '../analysis/read/read-results.js';
import type { Result } from '../analysis/read/result.js';
import { abridged, type ShownCall } from '../analysis/shown-call.js';
import { type EntryGrid, explainedBreakOf, type GridCell, type GridRow } from '../analysis/test-grid.js';
import { groupBy } from '../core/groups.js';
import { safeMessage } from '../promptfoo/secrets.js';
import { withLatestEval } from '../promptfoo/stored-eval.js';
import { requestParts } from './request-parts.js';

/** The characters of request that all the cells of a rank may have, and that any one of them may. */
const RANKS = {
  'first break': { all: 3_000_000, each: 100_000 },
  'other failure': { all: 1_000_000, each: 10_000 },
  pass: { all: 500_000, each: 4000 },
};
const LEAST_ROOM = 1000;

function rankOf({ brokeAt }: GridRow, { load, passed, graded }: GridCell): keyof typeof RANKS {
  return load === brokeAt ? 'first break' : passed < graded || graded === 0 ? 'other failure' : 'pass';
}

function shownCall(result: Result, raw: PromptfooResult, culprits: ReadonlySet<string>, room: number): ShownCall {
  const { request, notes } = requestParts(raw, culprits);
  const { reply = '', reason = '' } = fromPromptfoo(raw, result.source, { suites: [] })?.testTexts ?? {};
  const failed = failedAssertions(raw);
  // A test can also fail by its threshold, or by a transform that threw.
  const reasons = failed.length > 0 || raw.success ? failed : [{ assertion: '', reason }];
  return {
    request: abridged(request, room),
    notes,
    reply,
    failed: (result.grade ? reasons : []).map((each) => ({
      ...each,
      reason: safeMessage(each.reason, result.providerId),
    })),
  };
}

/** A cell has no call if its rank has no room left, or if it is from a snapshot, which holds no texts. */
export async function shownCalls(
  grids: readonly EntryGrid[],
  explained: Explained | undefined,
): Promise<Map<Result, ShownCall>> {
  const cells = grids.flatMap(({ label, rows }) =>
    rows.flatMap((row) => row.cells.map((cell) => ({ label, call: cell.call, rank: rankOf(row, cell) }))),
  );
  const stored = cells.filter(({ call }) => !call.origin?.isSettled);
  const wanted = new Map<Result, { room: number; culprits: Set<string> }>();
  for (const [rank, ofRank] of groupBy(stored, (cell) => cell.rank)) {
    const { all, each } = RANKS[rank];
    const room = Math.max(LEAST_ROOM, Math.min(each, Math.floor(all / ofRank.length)));
    for (const { label, call } of ofRank.slice(0, all / LEAST_ROOM)) {
      const { cause, items = [] } = explainedBreakOf(explained, label, call) ?? {};
      wanted.set(call, { room, culprits: new Set(cause === 'items' ? items.map(({ id }) => id) : []) });
    }
  }

  const shown = new Map<Result, ShownCall>();
  for (const [source, results] of groupBy(wanted.keys(), (result) => result.source)) {
    const read = async (path: string): Promise<void> => {
      for await (const [result, raw] of storedForms(path, results)) {
        const { culprits, room } = wanted.get(result) as { room: number; culprits: Set<string> };
        shown.set(result, shownCall(result, raw, culprits, room));
      }
    };
    await (source === LATEST_EVAL ? withLatestEval(read) : read(source));
  }
  return shown;
}
