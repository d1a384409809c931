import * as z from 'zod';
import { withoutSeed } from '../../core/identity.js';
import { readPlanMark } from '../../core/plan-mark.js';
import { SEARCH_SUFFIX } from '../../core/suite.js';
import { isRecord } from '../../promptfoo/records.js';
import { isReleasedSuite, releasedFacts } from './released-rows.js';

const whole = z.union([z.number(), z.string().regex(/^\d{1,9}$/)]).transform(Number);
const name = z.string().regex(/^[a-z][\w-]{0,80}$/i);

const schema = z.object({
  id: z.string(),
  suite: name,
  axis: name,
  task: name,
  load: whole,
  sample: whole,
  seed: z.string(),
  variant: z.string(),
  protocol: z.string(),
  cluster: z.string().optional(),
  stratum: z.string().optional(),
  unit: z.string().default('load'),
  standard: z.string().default('true'),
  /** The user's own test that the row puts under load. At load 0 it is that test. */
  sourceTest: z.string().optional(),
  /** The share of its passes that a load must keep, where the run chose one. */
  hold: z.coerce.number<unknown>().min(0).max(1).optional(),
  plan: z.string().transform(readPlanMark).optional(),
});

/** A row's metadata, as a report uses it. */
export interface RowFacts extends Omit<z.output<typeof schema>, 'standard'> {
  /** What pairs it with itself in another run. A snapshot's ids have no seed. */
  key: string;
  /** Rows of one cluster come from one draw, so they are not independent. */
  cluster: string;
  /** Rows of one stratum are of one kind, and differ in their load and their sample. */
  stratum: string;
  /** It counts toward its suite's score. */
  standard: boolean;
  /** How the row was chosen: by a plan that was `fixed` before the run, or by an `adaptive` search, from earlier replies. */
  chosen: 'fixed' | 'adaptive';
}

/** A project's own test may well have a `suite`, but hardly all of these. */
function isAttentionRow(metadata: unknown): metadata is Record<string, unknown> {
  if (!isRecord(metadata) || metadata.protocol === undefined) return false;
  return (
    isReleasedSuite(metadata.suite) ||
    ['suite', 'task', 'axis', 'load', 'sample', 'id'].every((field) => field in metadata)
  );
}

/** What a row's metadata says of it, or nothing if it is no attention row. A name that a user's test has taken is kept apart. */
export function factsIn(metadata: unknown): Record<string, unknown> | undefined {
  const facts =
    isRecord(metadata) && isRecord(metadata.attentionFacts) ? { ...metadata, ...metadata.attentionFacts } : metadata;
  return isAttentionRow(facts) ? facts : undefined;
}

/** A sample's rows are one cluster, unless each was drawn by itself. */
export const sampleOf = ({ stratum, sample, seed }: Pick<RowFacts, 'stratum' | 'sample' | 'seed'>): string =>
  `${stratum} ${sample} ${seed}`;

export function rowFacts(metadata: Record<string, unknown>): RowFacts {
  const given = schema.parse(Object.assign(releasedFacts(metadata), metadata, { hold: metadata.attentionHold }));
  const {
    id,
    suite,
    axis,
    task,
    load,
    sample,
    seed,
    variant,
    protocol,
    unit,
    plan,
    sourceTest,
    hold,
    stratum = axis,
  } = given;
  const [key, standard] = [withoutSeed(id), given.standard === 'true'];
  const cluster = given.cluster ?? sampleOf({ stratum, sample, seed });
  // Named one by one: spread objects each get a shape of their own in V8, which slows every later read.
  return {
    id,
    key,
    suite,
    axis,
    task,
    load,
    sample,
    seed,
    variant,
    protocol,
    unit,
    plan,
    stratum,
    cluster,
    standard,
    chosen: task.endsWith(SEARCH_SUFFIX) ? 'adaptive' : 'fixed',
    sourceTest,
    hold,
  };
}

/** A user's own test under load, which passes or fails. */
export const isOwnTest = ({ sourceTest }: RowFacts): boolean => sourceTest !== undefined;

/** A search aims its rows at where the model fails, so they never count toward a score. */
export const isAdaptive = ({ chosen }: RowFacts): boolean => chosen === 'adaptive';
