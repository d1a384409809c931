import * as z from 'zod';
import { withoutSeed } from '../../core/identity.js';
import { readPlanMark } from '../../core/plan-mark.js';
import { SEARCH_SUFFIX } from '../../core/suite.js';
import { isRecord } from '../../promptfoo/records.js';
import { isReleasedSuite, releasedFacts } from './released-rows.js';
import { stopSchema } from './stop.js';

const wholeNumber = z.union([z.number(), z.string().regex(/^\d{1,9}$/)]).transform(Number);
const name = z.string().regex(/^[a-z][\w-]{0,80}$/i);

const schema = z.object({
  id: z.string(),
  suite: name,
  axis: name,
  task: name,
  load: wholeNumber,
  sample: wholeNumber,
  seed: z.string(),
  variant: z.string(),
  protocol: z.string(),
  cluster: z.string().optional(),
  stratum: z.string().optional(),
  unit: z.string().default('load'),
  standard: z.string().default('true'),
  /** The user's own test that the row puts under load. At load 0 it is that test. */
  sourceTest: z.string().optional(),
  /** The share of the pass rate at load 0 that a load must keep to count as held, if the run set one. */
  hold: z.coerce.number<unknown>().min(0).max(1).optional(),
  /** The load that a user's test is compared with, if its loads are values of a setting, and nothing is added. */
  control: wholeNumber.optional(),
  /** What was added to a user's test. */
  added: z
    .string()
    .regex(/^\d+ \d+$/)
    .transform((text) => ({ items: Number.parseInt(text, 10), tokens: Number(text.split(' ')[1]) }))
    .optional(),
  plan: z.string().transform(readPlanMark).optional(),
  stop: stopSchema.optional(),
});

/** A row is one test case: a prompt at one load, and the means to grade it. This is its metadata, as reports use it. */
export interface RowFacts extends Omit<z.output<typeof schema>, 'standard'> {
  /** The id without its seed, as a snapshot stores it. It matches the row to the same row in another run. */
  key: string;
  /** A cluster is the rows made from one random draw. They are correlated, so intervals count clusters, not rows. */
  cluster: string;
  /** A stratum is the rows of one kind, which differ only in load and sample. Variance is estimated within strata. */
  stratum: string;
  /** It counts toward its suite's score. */
  standard: boolean;
  /** `fixed` if the row was planned before the run, or `adaptive` if a search chose it from earlier replies. */
  chosen: 'fixed' | 'adaptive';
}

/** A user's test may well have a `suite` in its metadata, but is unlikely to have all of these fields. */
function isAttentionRow(metadata: unknown): metadata is Record<string, unknown> {
  if (!isRecord(metadata) || metadata.protocol === undefined) return false;
  return (
    isReleasedSuite(metadata.suite) ||
    ['suite', 'task', 'axis', 'load', 'sample', 'id'].every((field) => field in metadata)
  );
}

/**
 * An attention row's metadata, or undefined for any other row. Where a user's test already uses one of our field names,
 * our value is stored under `attentionFacts`, and takes precedence here.
 */
export function factsIn(metadata: unknown): Record<string, unknown> | undefined {
  const facts =
    isRecord(metadata) && isRecord(metadata.attentionFacts) ? { ...metadata, ...metadata.attentionFacts } : metadata;
  return isAttentionRow(facts) ? facts : undefined;
}

/** Identifies a row's sample. That is also its cluster, unless each row was drawn independently. */
export const sampleOf = ({ stratum, sample, seed }: Pick<RowFacts, 'stratum' | 'sample' | 'seed'>): string =>
  `${stratum} ${sample} ${seed}`;

export function rowFacts(metadata: Record<string, unknown>): RowFacts {
  // A user's test may have metadata under these names, so a row keeps them under longer ones.
  const renamed = {
    hold: metadata.attentionHold,
    control: metadata.attentionControl,
    added: metadata.attentionSize,
    stop: metadata.attentionStop,
  };
  const given = schema.parse(Object.assign(releasedFacts(metadata), metadata, renamed));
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
    control,
    added,
    stop,
    stratum = axis,
  } = given;
  const key = withoutSeed(id);
  const standard = given.standard === 'true';
  const cluster = given.cluster ?? sampleOf({ stratum, sample, seed });
  // The fields are listed, not spread: V8 gives each spread object its own hidden class, which slows every later read.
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
    control,
    added,
    stop,
  };
}

/** A user's own test under load, which passes or fails. */
export const isOwnTest = ({ sourceTest }: RowFacts): boolean => sourceTest !== undefined;

/** A user's own test with no load, or with a setting at its first value. Its other rows are compared with this. */
export const isBaseline = ({ load, control = 0 }: RowFacts): boolean => load === control;

/** A search aims its rows at where the model fails, so they never count toward a score. */
export const isAdaptive = ({ chosen }: RowFacts): boolean => chosen === 'adaptive';
