import type { Position } from './positions.js';

/** A tier is how near an answer came to its key, from best to worst. REFUSED means that no answer was found. */
export const TIERS = ['EXACT', 'CLOSE', 'APPROX', 'WRONG', 'REFUSED'] as const;
export type Tier = (typeof TIERS)[number];

/** Why a query has no answer. */
export const CAUSES = ['truncated', 'declined', 'empty', 'unreadable'] as const;
export type Cause = (typeof CAUSES)[number];

export type Answer = readonly number[] | number | string;

/** What a model wrote, as a suite's grader gets it. */
export interface Reply {
  /** Without its thinking. */
  text: string;
  cutOff: boolean;
  /** The provider reported a refusal or a filter. */
  declined: boolean;
}

/** A slip is a known mistake that explains a wrong answer. Reports count slips by `name`, and show `text`. */
export interface Slip {
  name: string;
  text: string;
}

export const UNEXPLAINED: Slip = { name: 'unexplained', text: 'unexplained' };
export const INVENTED: Slip = { name: 'invented', text: 'gave a value that is nowhere in the prompt' };

/** How one query or question went. */
export interface QueryGrade {
  id: string;
  tier: Tier;
  key: Answer;
  answer?: Answer;
  error?: number;
  /** How the answer was located in the reply. */
  found?: string;
  /** Why there is no answer. */
  cause?: Cause;
  slip?: string;
  /** The slip in words, such as "skipped the transform on line 14". */
  slipText?: string;
  /** Where in the prompt the text that holds the answer is. */
  position?: Position | undefined;
}

interface Scores {
  /** From 0 to 1. */
  score: number;
  /** Named sub-scores, each from 0 to 1. */
  parts?: Record<string, number> | undefined;
  /** The value that a span (the heaviest load that a model handles) is fitted to. Defaults to `score`. */
  spanValue?: number | undefined;
}

export interface Grade extends Scores {
  reason: string;
  queries: QueryGrade[];
}

/** A shorter form of `Grade`, for a row that has one answer. It is expanded into a full `Grade` after grading. */
export interface SimpleGrade extends Scores {
  /** What the reply said. Left out if it gave no answer. */
  answer?: Answer | undefined;
  /** The name of the mistake that gives this answer, if one is known. */
  slip?: string | undefined;
}

export const isMiss = ({ tier }: Pick<QueryGrade, 'tier'>): boolean => tier !== 'EXACT' && tier !== 'REFUSED';

export function formatAnswer(answer: Answer, decimals: boolean): string {
  if (typeof answer === 'string') return answer;
  if (typeof answer !== 'number') return `(${answer.map((value) => formatAnswer(value, decimals)).join(', ')})`;
  return decimals ? answer.toFixed(2).replace(/^-(0\.00)$/, '$1') : String(answer);
}
