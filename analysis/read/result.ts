import { hash } from 'node:crypto';
import type { GradedCall } from '../../assertions/call.js';
import type { Grade, QueryGrade } from '../../core/grade.js';
import { countTokens, estimateTokens } from '../../core/tokens.js';
import { type Call, NO_OUTPUT, type Outcome, OVER_ACCOUNT_LIMIT, OVER_TOOL_CAP } from '../../promptfoo/outcome.js';
import { outputText, stopReason, usageOf } from '../../promptfoo/response.js';
import { safeMessage } from '../../promptfoo/secrets.js';
import type { MissText } from './evidence-text.js';
import type { NotedCall } from './noted-calls.js';
import type { RowFacts } from './row-facts.js';

export interface StoredGrade extends Pick<Grade, 'score' | 'parts' | 'spanValue'> {
  queries: Pick<QueryGrade, 'id' | 'tier' | 'cause' | 'slip' | 'position'>[];
}

/** Measurements of a call that are compared across its run, to detect truncated prompts and replies. */
export interface CallSignals {
  /** The length of the row's prompt, in UTF-8. */
  bytes: number;
  /** The prompt's tokens by the provider's count, or 0. For a cached reply, the total less an estimate of the reply. */
  tokens: number;
  /** The margin of error of `tokens`, where it rests on that estimate. */
  slack: number;
  replyLength: number;
  /** The reply had no text, and was not declined or lost to a transform. */
  blank: boolean;
  /** There is no finish reason and no known output cap, so the call alone cannot show whether it was truncated. */
  capUnknown: boolean;
  /** A digest of the provider's config, if known. */
  setup: string | undefined;
  /** A digest of the request and its reply, to find a cached reply that the same run had already been given. */
  exchange?: string;
  /** The reply came from the journal of an earlier run. */
  resumed?: boolean;
}

/** For a call whose outcome is already final, such as one from a snapshot. */
export const NO_SIGNALS: CallSignals = {
  bytes: 0,
  tokens: 0,
  slack: 0,
  replyLength: 0,
  blank: false,
  capUnknown: false,
  setup: undefined,
};

/**
 * What a file says of its run as a whole. A run is one execution of rows against providers, such as a promptfoo eval.
 */
export interface Origin {
  /** The suites or rows that its config names, and that it has no result for. */
  unrun?: readonly { suite: string; id?: string }[];
  /** What the run lacks, in words, where the file itself knows. */
  missing?: readonly string[];
  /** When it was run, in ISO form. */
  date?: string | undefined;
  /** The outcomes are final: `settleOutcomes` ran on them before they were stored, as for a snapshot. */
  isSettled?: boolean;
}

/** The texts of a user's own test, for the list of those that broke. */
export interface TestTexts {
  reply: string;
  reason: string;
  added: string;
  /** The places, among its assertions, of those that failed. */
  failed: string;
}

/** An agent's wrong call, beside the right one. */
export interface WrongCall {
  /** The calls with which the test passed at load 0, one to a line. */
  expected: string;
  /** The calls that were made, as text. In the first wrong one, the name or the arguments that differ are marked. Empty if a call was not made. */
  parts: { text: string; marked: boolean }[];
  /** The added result that a stale argument came from. */
  source: string | null;
}

/** What rejected a long request, if not the context window: the account's rate limit, a cap on tools, or an unknown cause. */
export const REFUSERS = ['account', 'tool cap', 'unknown'] as const;
export type Refuser = (typeof REFUSERS)[number];

/** A result is one call to one provider on one row, with its outcome and grade. It comes from promptfoo or Kaggle. */
export interface Result {
  /** The file that it came from. */
  source: string;
  origin?: Origin | undefined;
  /** The same in every copy of this result. */
  callId: string;
  /** The provider's label, or else its id. It can hold a secret, so print only the names on an `Entry`. */
  provider: string;
  providerId: string;
  /** promptfoo's label for the prompt, which is the prompt's text unless the config gave one. */
  prompt: string;
  /** Whether `prompt` is exactly the text that was sent. */
  promptIsText?: boolean | undefined;
  /** A digest of promptfoo's label, where a snapshot has put a name in its place. */
  promptId?: string | undefined;
  /** Tells apart two providers of one run that have the same name. */
  column: number;
  /**
   * The position of its provider and prompt in the config. promptfoo stores results in the order that they finished.
   */
  listedAt?: number;
  /** Tells apart the repeats of a row in one run. A retry keeps the line of the call that failed. */
  line: number;
  simulated: boolean;
  row: RowFacts;
  outcome: Outcome;
  /** The row's grade was overridden, because the rest of the run showed that it blamed the model unfairly. */
  overruled?: boolean;
  refusedBy?: Refuser | undefined;
  signals: CallSignals;
  /** Absent for an overflow or an error. */
  grade?: StoredGrade | undefined;
  error?: string | undefined;
  /** The reply came from promptfoo's cache, or from the journal of an earlier run. */
  cached: boolean;
  /** Its provider does not say whether promptfoo's cache answered. */
  mayBeCached?: boolean | undefined;
  promptTokens: number;
  /** An estimate of the prompt's tokens, where the provider gave no count of them. */
  guessedTokens: number;
  replyTokens: number;
  /** In US dollars, if the provider reported it. */
  cost: number | undefined;
  latencyMs?: number | undefined;
  evidence?: MissText | undefined;
  testTexts?: TestTexts | undefined;
  toolCalls?: NotedCall[] | undefined;
  wrongCall?: WrongCall | undefined;
}

function storedGrade({ score, parts, spanValue, queries }: Grade): StoredGrade {
  return {
    score,
    parts,
    spanValue,
    queries: queries.map(({ id, tier, cause, slip, position }) => ({ id, tier, cause, slip, position })),
  };
}

/** The size of the request for a user's own test. Besides the prompt, it can carry vars, as an HTTP body does. */
export interface RequestSize {
  bytes: number;
  tokens: number;
}

/** Every provider of a run is sent the same prompts, so each is estimated only once. */
const estimates = new Map<string, number>();

function estimateOnce(prompt: string, promptHash: string): number {
  if (!estimates.has(promptHash)) estimates.set(promptHash, estimateTokens(prompt));
  return estimates.get(promptHash) as number;
}

type Place = 'source' | 'origin' | 'callId' | 'provider' | 'prompt' | 'column' | 'line' | 'simulated' | 'row';

/** The part of a result that comes from the call itself. */
export function callFacts({ providerId, setup, row, response }: Call, graded: GradedCall): Omit<Result, Place> {
  const { outcome, grade, problem } = graded;
  const usage = usageOf(response);
  const text = outputText(response.output);
  const onlyTotal = usage.prompt === 0 && usage.completion === 0 && usage.total > 0 && !response.error;
  const guess = onlyTotal ? countTokens(text) : 0;
  const promptHash = hash('sha1', row, 'base64');
  const request = response.metadata?.attentionRequest as RequestSize | undefined;
  const tokens = onlyTotal ? Math.max(0, usage.total - guess) : usage.prompt;
  return {
    providerId,
    outcome,
    refusedBy: problem?.startsWith(OVER_ACCOUNT_LIMIT)
      ? 'account'
      : problem?.startsWith(OVER_TOOL_CAP)
        ? 'tool cap'
        : undefined,
    signals: {
      bytes: request?.bytes ?? Buffer.byteLength(row),
      tokens,
      slack: guess / 2,
      replyLength: text.length,
      blank: !/\S/.test(text) && !['declined', 'unreadable'].includes(grade?.queries[0]?.cause ?? ''),
      capUnknown: setup.cap === undefined && stopReason(response) === undefined,
      setup: setup.digest,
      exchange: hash('sha1', `${promptHash} ${request?.bytes} ${text}`, 'base64'),
      resumed: response.metadata?.attentionResumed === true,
    },
    grade: grade && storedGrade(grade),
    error: grade ? undefined : safeMessage(problem || NO_OUTPUT, providerId).slice(0, 500),
    cached: response.cached === true,
    promptTokens: usage.prompt,
    guessedTokens: usage.prompt > 0 ? 0 : tokens || (request?.tokens ?? estimateOnce(row, promptHash)),
    // Google leaves reasoning tokens out of the completion count. The total shows when that is so, and they are added.
    replyTokens:
      usage.completion + (usage.total >= usage.prompt + usage.completion + usage.reasoning ? usage.reasoning : 0),
    cost: typeof response.cost === 'number' ? response.cost : undefined,
    evidence: grade && { prompt: row, reply: text, grade },
  };
}

export const asDate = (value: unknown): string | undefined =>
  typeof value === 'string' && !Number.isNaN(Date.parse(value)) ? new Date(value).toISOString() : undefined;
