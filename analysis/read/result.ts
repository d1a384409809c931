import { hash } from 'node:crypto';
import type { GradedCall } from '../../assertions/call.js';
import type { Grade, QueryGrade } from '../../core/grade.js';
import { countTokens, estimateTokens } from '../../core/tokens.js';
import { type Call, NO_OUTPUT, type Outcome, OVER_ACCOUNT_LIMIT } from '../../promptfoo/outcome.js';
import { outputText, stopReason, usageOf } from '../../promptfoo/response.js';
import { safeMessage } from '../../promptfoo/secrets.js';
import type { MissText } from './evidence-text.js';
import type { RowFacts } from './row-facts.js';

export interface StoredGrade extends Pick<Grade, 'score' | 'parts' | 'spanValue'> {
  queries: Pick<QueryGrade, 'id' | 'tier' | 'cause' | 'slip' | 'position'>[];
}

/** What is kept of a call, so that its outcome can be weighed against the rest of its run. */
export interface CallSignals {
  /** The length of the row's prompt, in UTF-8. */
  bytes: number;
  /** The prompt's tokens by the provider's count, or 0. For a cached reply, its total less a guess at the reply. */
  tokens: number;
  /** How far off that guess may be. */
  slack: number;
  replyLength: number;
  /** It had no text, and was not declined or lost to a transform. */
  blank: boolean;
  /** Neither a finish reason nor a known cap could show a cut-off. */
  capUnknown: boolean;
  /** A digest of the provider's config, if known. */
  setup: string | undefined;
  /** A digest of the prompt, to find a call that the same run had already made. */
  request?: string;
}

/** For a call whose outcome is settled. */
export const NO_SIGNALS: CallSignals = {
  bytes: 0,
  tokens: 0,
  slack: 0,
  replyLength: 0,
  blank: false,
  capUnknown: false,
  setup: undefined,
};

/** What a file says of its run as a whole. */
export interface Origin {
  /** The suites or rows that its config names, and that it has no result for. */
  unrun?: readonly { suite: string; id?: string }[];
  /** What the run lacks, in words, where the file itself knows. */
  missing?: readonly string[];
  /** When it was run, in ISO form. */
  date?: string | undefined;
  /** Its outcomes were weighed against the run before they were stored. */
  isSettled?: boolean;
}

/** The texts of a user's own test, for the list of those that broke. */
export interface TestTexts {
  reply: string;
  reason: string;
  added: string;
}

/** What stopped a long prompt, where that was not the context window: the account's rate limit, or nobody knows. */
export const REFUSERS = ['account', 'unknown'] as const;
export type Refuser = (typeof REFUSERS)[number];

/** One call to one provider on one row, from promptfoo or from Kaggle. */
export interface Result {
  /** The file that it came from. */
  source: string;
  origin?: Origin | undefined;
  /** The same in every copy of this result. */
  callId: string;
  /** Its label, or else its id. That can hold a secret, so print an entry's names and never these. */
  provider: string;
  providerId: string;
  /** promptfoo's label for the prompt, which is the prompt's text unless the config gave one. */
  prompt: string;
  /** The label is the very text that was sent. */
  promptIsText?: boolean | undefined;
  /** A digest of promptfoo's label, where a snapshot has put a name in its place. */
  promptId?: string | undefined;
  /** Tells apart two providers of one run that have the same name. */
  column: number;
  /** The place of its provider and prompt in the config. promptfoo stores results in the order that they ended. */
  listedAt?: number;
  /** Tells apart the repeats of a row in one run. A retry keeps the line of the call that failed. */
  line: number;
  simulated: boolean;
  row: RowFacts;
  outcome: Outcome;
  /** The run as a whole showed that the row's own grade blamed the model unfairly. */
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
}

function storedGrade({ score, parts, spanValue, queries }: Grade): StoredGrade {
  return {
    score,
    parts,
    spanValue,
    queries: queries.map(({ id, tier, cause, slip, position }) => ({ id, tier, cause, slip, position })),
  };
}

/** Recorded with the reply to a user's own test. Its request can carry vars beside the prompt, as an HTTP body does. */
export interface RequestSize {
  bytes: number;
  tokens: number;
}

type Place = 'source' | 'origin' | 'callId' | 'provider' | 'prompt' | 'column' | 'line' | 'simulated' | 'row';

/** The part of a result that comes from the call itself. */
export function callFacts({ providerId, setup, row, response }: Call, graded: GradedCall): Omit<Result, Place> {
  const { outcome, grade, problem } = graded;
  const usage = usageOf(response);
  const text = outputText(response.output);
  const onlyTotal = usage.prompt === 0 && usage.completion === 0 && usage.total > 0 && !response.error;
  const guess = onlyTotal ? countTokens(text) : 0;
  const request = response.metadata?.attentionRequest as RequestSize | undefined;
  const tokens = onlyTotal ? Math.max(0, usage.total - guess) : usage.prompt;
  return {
    providerId,
    outcome,
    refusedBy: problem?.startsWith(OVER_ACCOUNT_LIMIT) ? 'account' : undefined,
    signals: {
      bytes: request?.bytes ?? Buffer.byteLength(row),
      tokens,
      slack: guess / 2,
      replyLength: text.length,
      blank: !/\S/.test(text) && !['declined', 'unreadable'].includes(grade?.queries[0]?.cause ?? ''),
      capUnknown: setup.cap === undefined && stopReason(response) === undefined,
      setup: setup.digest,
      request: hash('sha1', row, 'base64'),
    },
    grade: grade && storedGrade(grade),
    error: grade ? undefined : safeMessage(problem || NO_OUTPUT, providerId).slice(0, 500),
    cached: response.cached === true,
    promptTokens: usage.prompt,
    guessedTokens: usage.prompt > 0 ? 0 : tokens || (request?.tokens ?? estimateTokens(row)),
    // Google counts thinking beside the reply, which its total shows.
    replyTokens:
      usage.completion + (usage.total >= usage.prompt + usage.completion + usage.reasoning ? usage.reasoning : 0),
    cost: typeof response.cost === 'number' ? response.cost : undefined,
    evidence: grade && { prompt: row, reply: text, grade },
  };
}

export const asDate = (value: unknown): string | undefined =>
  typeof value === 'string' && !Number.isNaN(Date.parse(value)) ? new Date(value).toISOString() : undefined;
