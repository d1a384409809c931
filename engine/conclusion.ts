// Marks the rows of a run that asked in rounds with why it stopped, and with how many rows it has.
//
// Such a run cannot say beforehand how many rows it will have, so its plan marks are made at its end. A run that stopped
// on purpose has all of its rows. One that a budget cut short lacks those that it was about to ask, so no gate passes it.
import { factsIn, isAdaptive, type RowFacts, rowFacts } from '../analysis/read/row-facts.js';
import type { Stop } from '../analysis/read/stop.js';
import { groupBy } from '../core/groups.js';
import { digest } from '../core/identity.js';
import { formatPlanMark } from '../core/plan-mark.js';
import type { HostResult } from '../promptfoo/host-suite.js';
import { nameOf } from '../promptfoo/provider-setup.js';

/** One row, for one provider and prompt. */
export interface Call {
  provider: string;
  prompt: string;
  row: RowFacts;
}

export interface Conclusion {
  stopOf(call: Call): Omit<Stop, 'version'>;
  unasked?: readonly Call[];
}

const runOf = ({ provider, prompt, row }: Call): string => JSON.stringify([provider, prompt, row.suite, row.seed]);

/** By row id, for the calls of one provider and prompt. */
function planMarks(calls: readonly Call[]): Map<string, string> {
  const rows = [...new Map(calls.map(({ row }) => [row.id, row])).values()];
  const sizes = [...groupBy(rows, ({ axis }) => axis)].map(([axis, { length }]) => `${axis}=${length}`);
  const run = `${sizes.join()} ${digest(rows.map(({ id }) => id).sort()).slice(0, 6)}`;
  return new Map(rows.map(({ id }, place) => [id, formatPlanMark({ place, run, parts: 1 })]));
}

export function concluded(results: readonly HostResult[], { stopOf, unasked = [] }: Conclusion): HostResult[] {
  const calls = results.map(({ provider, prompt, testCase }) => ({
    provider: nameOf(provider),
    prompt: prompt.label,
    row: rowFacts(factsIn(testCase.metadata) as Record<string, unknown>),
  }));
  const marks = new Map([...groupBy([...calls, ...unasked], runOf)].map(([run, ofRun]) => [run, planMarks(ofRun)]));
  return results.map((result, at) => {
    const call = calls[at] as Call;
    const { metadata = {} } = result.testCase;
    // A user's own test may have a `plan` of its own. A span's file is merged search by search, and needs none.
    const plan = isAdaptive(call.row) ? {} : { plan: marks.get(runOf(call))?.get(call.row.id) };
    const facts =
      call.row.sourceTest === undefined
        ? plan
        : { attentionFacts: { ...(metadata.attentionFacts as object), ...plan } };
    const added = { ...facts, attentionStop: { version: 1, ...stopOf(call) } };
    return {
      ...result,
      testCase: { ...result.testCase, metadata: { ...metadata, ...added } },
      metadata: { ...result.metadata, ...added },
    };
  });
}
