// A snapshot holds a run's scores and nothing that it said: no prompt, reply, key, error text or seed.
import * as z from 'zod';
import { CAUSES, TIERS } from '../../core/grade.js';
import { digest, readRowId } from '../../core/identity.js';
import { InputError } from '../../core/input-error.js';
import { POSITIONS } from '../../core/positions.js';
import { OUTCOMES } from '../../host/outcome.js';
import { isRecord } from '../../host/records.js';
import { asDate, NO_CLUES, type Result } from './result.js';
import { rowFacts } from './row-facts.js';

export const SNAPSHOT_VERSION = 1;

const share = z.number().min(0).max(1);

/** What many rows have in common. A row names its own by its place in the list. */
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
  /** A few digits of a hash, which only tell the rows of two seeds apart. */
  batch: z.string(),
});

const callSchema = z.object({
  id: z.string().refine(readRowId),
  kind: z.int().min(0),
  outcome: z.enum(OUTCOMES).default('answered'),
  score: share.optional(),
  parts: z.record(z.string(), z.number()).optional(),
  spanValue: z.number().optional(),
  /** For each query, its tier and then any cause or slip. */
  answers: z.array(z.string().regex(new RegExp(`^(${TIERS.join('|')})( |$)`))).default([]),
  /** For each query, where its answer stood. */
  positions: z.array(z.enum(POSITIONS)).default([]),
  /** An estimate of the prompt's tokens, where the provider gave none. */
  size: z.number().default(0),
  tokens: z.tuple([z.number(), z.number()]).default([0, 0]),
  cost: z.number().optional(),
});

const entrySchema = z.object({
  provider: z.string(),
  prompt: z.string(),
  simulated: z.boolean(),
  missing: z.array(z.string()),
  date: z.string().optional(),
  /** The median of each suite. A call's own would change every line at every run. */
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
  const [tier, why] = [name as (typeof TIERS)[number], words.join(' ') || undefined];
  const id = String(at + 1);
  return tier === 'REFUSED' ? { id, tier, cause: CAUSES.find((cause) => cause === why) } : { id, tier, slip: why };
}

function resultsOf({ kinds, entries }: z.output<typeof schema>, source: string): Result[] {
  const file = digest(entries);
  return entries.flatMap(({ provider, prompt, simulated, missing, date, latencyMs, calls }) => {
    const origin = { missing, date: asDate(date), isSettled: true };
    return calls.map(
      ({ id, kind, outcome, score, parts, spanValue, answers, positions, size, tokens, cost }, line): Result => {
        const { independent, ownTests, batch: seed, standard, ...facts } = kinds[kind] as Kind;
        const cluster = independent ? { cluster: id } : {};
        const address = readRowId(id);
        const sourceTest = ownTests ? `test ${address?.sample}` : undefined;
        const row = rowFacts({ ...facts, ...address, ...cluster, id, seed, sourceTest, standard: String(standard) });
        const queries = answers.map((answer, at) => ({ ...queryOf(answer, at), position: positions[at] }));
        const grade = score === undefined ? undefined : { score, parts, spanValue, queries };
        const [promptTokens, replyTokens] = tokens;
        const call = { callId: `${file} ${line}`, cached: false, promptTokens, guessedTokens: size, replyTokens, cost };
        const error = grade ? undefined : 'A snapshot keeps no error text.';
        const place = { source, origin, provider, providerId: provider, prompt, column: 0, line, simulated };
        return { ...place, ...call, row, outcome, grade, error, latencyMs: latencyMs?.[row.suite], clues: NO_CLUES };
      },
    );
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
