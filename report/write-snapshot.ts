import { byProvider, type Entry } from '../analysis/entries.js';
import { missingFrom } from '../analysis/missing-rows.js';
import type { Result } from '../analysis/read/result.js';
import { type RowFacts, sampleOf } from '../analysis/read/row-facts.js';
import { type Kind, SNAPSHOT_VERSION, type SnapshotCall, type SnapshotEntry } from '../analysis/read/snapshot.js';
import { staleReplies } from '../analysis/replays.js';
import { isUnpriced, spendOf } from '../analysis/spend.js';
import { groupBy } from '../core/groups.js';
import { digest } from '../core/identity.js';
import { InputError } from '../core/input-error.js';
import { type Output, openOutput, type Target } from '../core/io/output.js';
import type { Suite } from '../core/suite.js';
import { shownLabel } from './wording/labels.js';

function kindOf(row: RowFacts): Kind {
  const { suite, protocol, variant, axis, stratum, unit, standard, hold, control, stop } = row;
  const independent = row.cluster !== sampleOf(row);
  const ownTests = row.sourceTest === undefined ? undefined : true;
  return {
    suite,
    protocol,
    variant,
    axis,
    stratum,
    unit,
    standard,
    independent,
    ownTests,
    hold,
    control,
    stop,
    batch: digest(row.seed).slice(0, 4),
  };
}

function callOf(
  { row, outcome, refusedBy, grade, promptTokens, guessedTokens, replyTokens, cost }: Result,
  kind: number,
): SnapshotCall {
  const { score, parts, spanValue, queries } = grade ?? {};
  return {
    id: row.key,
    kind,
    outcome: outcome === 'answered' ? undefined : outcome,
    refusedBy,
    score,
    parts,
    spanValue,
    answers: queries?.map(({ tier, cause, slip }) => [tier, cause, slip].filter(Boolean).join(' ')),
    positions: queries?.[0]?.position ? queries.flatMap(({ position }) => position ?? []) : undefined,
    size: guessedTokens || undefined,
    tokens: promptTokens + replyTokens > 0 ? [promptTokens, replyTokens] : undefined,
    cost: cost === undefined ? undefined : Number(cost.toPrecision(6)),
  };
}

const lines = (values: readonly unknown[]): string =>
  `[\n${values.map((value) => JSON.stringify(value)).join(',\n')}\n]`;

/** JSON with a call on each line, in a set order, so that a diff shows the rows that changed. */
export function snapshotText(entries: readonly Entry[], suites: readonly Suite[], allowPartial: boolean): string {
  const kinds = new Map<string, number>();
  const kindAt = (row: RowFacts): number => {
    const kind = JSON.stringify(kindOf(row));
    return kinds.get(kind) ?? kinds.set(kind, kinds.size).size - 1;
  };
  const stored = byProvider(entries).map((ofProvider): SnapshotEntry => {
    const { run, provider, prompt, simulated } = ofProvider[0] as Entry;
    const missing = missingFrom(run.results, suites);
    if (missing.length > 0 && !allowPartial)
      throw new InputError(
        `The run of ${shownLabel({ label: run.label, simulated })} lacks ${missing.join(', and ')}. Name every file of a whole run, or add --allow-partial.`,
      );
    const results = ofProvider.flatMap((entry) => entry.results);
    // If cached replies lack their prices, store no costs at all: a partial sum would be mistaken for the total.
    const isPriced = !results.some(isUnpriced);
    const stale = new Set(staleReplies(results));
    const calls = results.map((result) => ({
      ...callOf(result, kindAt(result.row)),
      ...(!isPriced && { cost: undefined }),
      ...(stale.has(result) && { cached: true }),
      ...(result.mayBeCached && { mayBeCached: true }),
    }));
    const times = [...groupBy(results, ({ row }) => row.suite)].map(([suite, each]) => [
      suite,
      spendOf(each).latencyMs ?? undefined,
    ]);
    const date =
      results
        .map(({ origin }) => origin?.date ?? '')
        .sort()
        .at(-1) || undefined;
    const promptId = run.promptId === digest(prompt) ? undefined : run.promptId;
    return { provider, prompt, promptId, simulated, missing, date, latencyMs: Object.fromEntries(times), calls };
  });
  const blocks = stored.map(({ calls, ...head }) => `${JSON.stringify(head).slice(0, -1)},"calls":${lines(calls)}}`);
  const kindLines = lines([...kinds.keys()].map((kind) => JSON.parse(kind)));
  return `{"attentionSnapshot":${SNAPSHOT_VERSION},\n"kinds":${kindLines},\n"entries":[\n${blocks.join(',\n')}\n]}\n`;
}

export function snapshotFile(target: Omit<Target, 'kind'>): Promise<Output> {
  if (/\.(jsonl|ndjson|gz)$/i.test(target.path))
    throw new InputError(`A snapshot is plain JSON, which the name ${target.path} does not suggest. End it in .json.`);
  return openOutput({ ...target, kind: 'snapshot' });
}
