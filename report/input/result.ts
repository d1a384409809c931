import * as z from 'zod';
import type { Grade, QueryGrade } from '../../assertions/grade.js';
import { AXES, SUITES } from '../../generators/task.js';

const whole = z.union([z.number(), z.string().regex(/^\d{1,9}$/)]).transform(Number);

/** A row's metadata, as a report uses it. */
export const rowFactsSchema = z.object({
  id: z.string(),
  suite: z.enum(SUITES),
  axis: z.enum(AXES),
  task: z.string().regex(/^[a-z]+_\w{1,40}$/),
  load: whole,
  sample: whole,
  blocks: whole.optional(),
  seed: z.string(),
  variant: z.string(),
  protocol: z.string(),
});

export type RowFacts = z.output<typeof rowFactsSchema>;

export interface StoredGrade {
  score: number;
  queries: Pick<QueryGrade, 'id' | 'tier' | 'cause' | 'slip'>[];
}

/** The text behind a miss. Only a few results keep theirs, so that memory stays flat. */
export interface Evidence {
  prompt: string;
  reply: string;
  reason: string;
  key: string;
}

/** One call to one provider on one row, from promptfoo or from Kaggle. */
export interface Result {
  /** The file that it came from. */
  source: string;
  /** The same in every copy of this result. */
  callId: string;
  provider: string;
  prompt: string;
  /** Tells apart two providers of one run that have the same name. */
  column: number;
  /** Tells apart the repeats of a row in one run. A retry keeps the line of the call that failed. */
  line: number;
  simulated: boolean;
  row: RowFacts;
  /** Absent when the call failed. */
  grade?: StoredGrade | undefined;
  error?: string | undefined;
  cutOff: boolean;
  cached: boolean;
  promptTokens: number;
  replyTokens: number;
  /** In US dollars, if the provider reported it. */
  cost: number | undefined;
  evidence?: (() => Evidence) | undefined;
}

export function storedGrade({ score, queries }: Pick<Grade, 'score' | 'queries'>): StoredGrade {
  return { score, queries: queries.map(({ id, tier, cause, slip }) => ({ id, tier, cause, slip })) };
}

/** The rows of a span search, which never count toward a score. */
export const isSearchRow = ({ task }: RowFacts): boolean => task.endsWith('_span');

/** Rows of one sample on one axis share a core. For distraction, they must also share K. */
export const clusterOf = ({ seed, axis, sample, blocks }: RowFacts): string =>
  `${axis} ${blocks ?? ''} ${sample} ${seed}`;
