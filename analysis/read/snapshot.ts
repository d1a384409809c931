// Reads snapshots. A snapshot holds a run's scores and none of its text: no prompt, reply, key, error text or seed.
import * as z from 'zod';
import { CAUSES, TIERS } from '../../core/grade.js';
import { digest, readRowId } from '../../core/identity.js';
import { InputError } from '../../core/input-error.js';
import { POSITION_NAME } from '../../core/positions.js';
import { OUTCOMES } from '../../promptfoo/outcome.js';
import { isRecord } from '../../promptfoo/records.js';
import { asDate, NO_SIGNALS, REFUSERS, type Result } from './result.js';
import { isOwnTest, type RowFacts, rowFacts } from './row-facts.js';
import { stopSchema } from './stop.js';

export const SNAPSHOT_VERSION = 1;

const share = z.number().min(0).max(1);

/** Metadata that many rows share, stored once. A call's `kind` is an index into the list of these. */
const kindSchema = z.object({
  suite: z.string(),
  protocol: z.string(),
  variant: z.string(),
  axis: z.string(),
  stratum: z.string(),
  unit: z.string(),
  standard: z.boolean(),
  /** Each row is a cluster of its own. */
  independent: z.boolean(),
  /** Each sample is a user's own test. */
  ownTests: z.boolean().optional(),
  hold: share.optional(),
  control: z.int().min(0).optional(),
  stop: stopSchema.optional(),
  /** A few digits of the seed's hash: enough to tell the rows of two seeds apart, and no more. */
  batch: z.string(),
});

const callSchema = z.object({
  id: z.string().refine(readRowId),
  kind: z.int().min(0),
  outcome: z.enum(OUTCOMES).default('answered'),
  refusedBy: z.enum(REFUSERS).optional(),
  /** The reply came from a cache or journal that predates its run. */
  cached: z.boolean().default(false),
  mayBeCached: z.boolean().optional(),
  score: share.optional(),
  parts: z.record(z.string(), z.number()).optional(),
  spanValue: z.number().optional(),
  /** For each query, its tier and then any cause or slip. */
  answers: z.array(z.string().regex(new RegExp(`^(${TIERS.join('|')})( |$)`))).default([]),
  /** For each query, the position of its answer in the prompt. */
  positions: z.array(z.string().regex(POSITION_NAME)).default([]),
  /** An estimate of the prompt's tokens, where the provider gave none. */
  size: z.number().default(0),
  tokens: z.tuple([z.number(), z.number()]).default([0, 0]),
  cost: z.number().optional(),
});

const entrySchema = z.object({
  provider: z.string(),
  prompt: z.string(),
  /** A digest of promptfoo's label for the prompt, where `prompt` is a name in its place. */
  promptId: z.string().optional(),
  simulated: z.boolean(),
  missing: z.array(z.string()),
  date: z.string().optional(),
  /** The median for each suite. A latency on each call would change every line of the file at every run. */
  latencyMs: z.record(z.string(), z.number()).optional(),
  calls: z.array(callSchema),
});

const schema = z.object({ kinds: z.array(kindSchema), entries: z.array(entrySchema) });

export type Kind = z.input<typeof kindSchema>;
export type SnapshotCall = z.input<typeof callSchema>;
export type SnapshotEntry = z.input<typeof entrySchema>;

export const isSnapshot = (value: unknown): value is { attentionSnapshot: unknown } =>
  isRecord(value) && 'attentionSnapshot' in value;

function queryOf(answer: string, at: number): NonNullable<Result['grade']>['queries'][number] {
  const [name, ...words] = answer.split(' ');
  const tier = name as (typeof TIERS)[number];
  const why = words.join(' ') || undefined;
  const id = String(at + 1);
  if (tier !== 'REFUSED') return { id, tier, slip: why };
  return { id, tier, cause: CAUSES.find((cause) => cause === words[0]), slip: words[1] };
}

type StoredCall = z.output<typeof callSchema>;

function rowOf(
  { id }: StoredCall,
  { independent, ownTests, batch: seed, standard, hold, control, stop, ...facts }: Kind,
): RowFacts {
  const address = readRowId(id);
  const sourceTest = ownTests ? `test ${address?.sample}` : undefined;
  const cluster = independent ? { cluster: id } : {};
  return rowFacts({
    ...facts,
    ...address,
    ...cluster,
    id,
    seed,
    sourceTest,
    standard: String(standard),
    attentionHold: hold,
    attentionControl: control,
    attentionStop: stop,
  });
}

/**
 * For a user's own test, older snapshots hold the mean of its assertions in `score`. Pass or fail is in `spanValue`.
 */
function gradeOf(call: StoredCall, row: RowFacts): Pick<Result, 'outcome' | 'grade' | 'error'> {
  const { outcome, score, parts, spanValue, answers, positions } = call;
  if (score === undefined) return { outcome, error: 'A snapshot keeps no error text.' };
  const queries = answers.map((answer, at) => ({ ...queryOf(answer, at), position: positions[at] }));
  if (!isOwnTest(row)) return { outcome, grade: { score, parts, spanValue, queries } };
  if (spanValue === undefined)
    return { outcome: 'error', error: 'The snapshot holds a mean score for this test, and not whether it passed.' };
  const passOrFail = queries.map((query) => (query.tier === 'APPROX' ? { ...query, tier: 'WRONG' as const } : query));
  return { outcome, grade: { score: spanValue, spanValue, parts, queries: passOrFail } };
}

function resultsOf({ kinds, entries }: z.output<typeof schema>, source: string): Result[] {
  const file = digest(entries);
  return entries.flatMap(({ provider, prompt, promptId, simulated, missing, date, latencyMs, calls }) => {
    const origin = { missing, date: asDate(date), isSettled: true };
    const place = { source, origin, provider, providerId: provider, prompt, promptId, column: 0, simulated };
    return calls.map((call, line): Result => {
      const { kind, refusedBy, cached, mayBeCached, size, tokens, cost } = call;
      const row = rowOf(call, kinds[kind] as Kind);
      const [promptTokens, replyTokens] = tokens;
      const spent = { promptTokens, guessedTokens: size, replyTokens, cost, latencyMs: latencyMs?.[row.suite] };
      const callId = `${file} ${line}`;
      return {
        ...place,
        ...spent,
        ...gradeOf(call, row),
        callId,
        line,
        row,
        refusedBy,
        cached,
        mayBeCached,
        signals: NO_SIGNALS,
      };
    });
  });
}

export function fromSnapshot(value: { attentionSnapshot: unknown }, source: string, rescore = false): Result[] {
  if (rescore) throw new InputError(`${source} is a snapshot, which holds no replies to grade. Leave out --rescore.`);
  if (Number(value.attentionSnapshot) > SNAPSHOT_VERSION)
    throw new InputError(`${source} is a snapshot from a newer promptfoo-attention. Upgrade to read it.`);
  try {
    return resultsOf(schema.parse(value), source);
  } catch {
    throw new InputError(`${source} is a damaged snapshot. Write it again with "promptfoo-attention snapshot".`);
  }
}
