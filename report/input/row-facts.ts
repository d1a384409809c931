import * as z from 'zod';
import { isRecord } from '../../host/records.js';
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
});

/** A row's metadata, as a report uses it. */
export interface RowFacts extends Omit<z.output<typeof schema>, 'standard'> {
  /** Rows of one cluster come from one draw, so they are not independent. */
  cluster: string;
  /** Rows of one stratum are of one kind, and differ in their load and their sample. */
  stratum: string;
  /** It counts toward its suite's score. */
  standard: boolean;
}

/** A project's own test may well have a `suite`, but hardly all of these. */
export function isAttentionRow(metadata: unknown): metadata is Record<string, unknown> {
  if (!isRecord(metadata) || metadata.protocol === undefined) return false;
  return (
    isReleasedSuite(metadata.suite) ||
    ['suite', 'task', 'axis', 'load', 'sample', 'id'].every((field) => field in metadata)
  );
}

export function rowFacts(metadata: Record<string, unknown>): RowFacts {
  const { standard, ...facts } = schema.parse({ ...releasedFacts(metadata), ...metadata });
  const { axis, sample, seed, stratum = axis, cluster = `${stratum} ${sample} ${seed}` } = facts;
  return { ...facts, stratum, cluster, standard: standard === 'true' };
}

/** The rows of a span search, which never count toward a score. */
export const isSearchRow = ({ task }: RowFacts): boolean => task.endsWith('_span');
