import * as z from 'zod';
import { digest } from '../../core/identity.js';
import { listOf } from '../../core/options.js';
import { variantOf } from '../../core/run.js';
import { ownArticles, ownQuestions } from './own-lists.js';
import type { PassageShape } from './passage.js';

export const MOST_BLOCKS = 100;

const fileOrList = z.union([z.string().min(1), z.array(z.unknown()), z.record(z.string(), z.unknown())]);

export const distractionOptions = z
  .object({
    counts: z.enum(['fixed', 'varied']).describe('how the blocks are drawn'),
    draws: z.enum(['shared', 'independent']).describe("whether a sample's rows share one passage"),
    blocks: listOf(z.int().min(2).max(MOST_BLOCKS), 20).describe(
      `a list of block counts, each from 2 to ${MOST_BLOCKS}`,
    ),
    news: fileOrList.describe("a list of articles in NewsAPI's shape, a NewsAPI response, or a file with either"),
    questions: fileOrList.describe('a list of { question, answers }, or a file with one'),
  })
  .partial();

export type OwnOptions = z.output<typeof distractionOptions>;
export type DistractionSettings = Pick<PassageShape, 'counts' | 'draws' | 'news' | 'questions'>;

export function distractionSettings({
  counts = 'fixed',
  draws = 'shared',
  news,
  questions,
}: Omit<OwnOptions, 'blocks'>): DistractionSettings {
  return {
    counts,
    draws,
    news: news === undefined ? undefined : ownArticles(news),
    questions: questions === undefined ? undefined : ownQuestions(questions),
  };
}

/** `draws` is not part of the variant, because scores are comparable whichever way the rows were drawn. */
export function distractionVariant({ counts, news, questions }: DistractionSettings): string {
  const fingerprint = (list: unknown): string | undefined => (list ? digest(list).slice(0, 6) : undefined);
  return variantOf({ counts, news: fingerprint(news), questions: fingerprint(questions) }, { counts: 'fixed' });
}
