// Classifies how one call to a provider ended, so that a truncated reply, a context overflow or an error is not
// mistaken for a lapse of attention.
//
// An overflow is a prompt that the server refused as too long, as with HTTP 413, or shortened, or a request over the
// account's tokens a minute. Any other status of 400 or more is an error. So are a throttle, an outage, a reply with no
// text and no tokens, a cap that the model or the account has no room for, and a fault of the config. promptfoo caches
// an empty reply like any other, so only --no-cache asks it again.
import { chatIn } from '../core/input-text.js';
import { countTokens } from '../core/tokens.js';
import { CHAT_FLATTENED, losesTurns } from './chats.js';
import { blamesCap, saysBlocked, saysOverRate, saysTooLong, saysTooManyTools, statusIn } from './error-wording.js';
import { familyOf } from './families.js';
import type { Setup } from './provider-setup.js';
import {
  failedStatus,
  hasText,
  isCutOff,
  isFiltered,
  outputText,
  type Response,
  stopReason,
  type Usage,
  usageOf,
} from './response.js';
import { safeMessage } from './secrets.js';

export const OUTCOMES = ['answered', 'cut off', 'overflow', 'error'] as const;

/**
 * How a call ended. 'cut off' is a truncated reply, and 'overflow' a prompt that was too long. Only 'answered' and 'cut
 * off' are scored, and only 'answered' says anything about attention.
 */
export type Outcome = (typeof OUTCOMES)[number];

/** One request to a provider, and what came back. */
export interface Call {
  providerId: string;
  setup: Setup;
  /** The row's prompt. */
  row: string;
  /** The config's prompt with the row filled in, if known. */
  sent?: string | undefined;
  response: Response;
}

export interface Ending {
  outcome: Outcome;
  /** What went wrong, for an overflow or an error. */
  problem?: string | undefined;
  declined?: boolean;
  /** The reply may be truncated: there is no finish reason or token count, and its length is near the output cap. */
  nearCap?: boolean;
}

export const NO_TEXT =
  'The provider sent no text. Check that the server has the model, then run again with --no-cache.';
export const NO_OUTPUT = 'The provider gave no output.';
export const ROW_NOT_IN_PROMPT = "The config's prompt never uses {{prompt}}, so the model did not see the row. Add it.";
export const ROW_NOT_IN_REQUEST =
  "The HTTP provider's request never uses {{prompt}}, so the model did not see the row. Add it to the body.";
export const NOTHING_ADDED =
  "The reply does not show that the row's text was added. List the beforeAll hook after your other hooks, and keep each reply's metadata.";
export const OVER_BUDGET =
  'It was not asked, because the tokens that the providers reported had reached the budget. Raise the budget.';
/** Errors that are caused by the config or the run, and never by the length of a prompt. */
export const CONFIG_FAULTS = [ROW_NOT_IN_PROMPT, ROW_NOT_IN_REQUEST, CHAT_FLATTENED, NOTHING_ADDED, OVER_BUDGET];

export const CAP_TOO_HIGH = 'The output cap is more than';
export const OVER_ACCOUNT_LIMIT = "The request is over the account's limit on tokens a minute.";
export const OVER_TOOL_CAP = 'The request has more tools than the service takes.';

export const shortenedTo = (tokens: number): string => `The server shortened the prompt to ${tokens} tokens.`;
export const isFailure = (outcome: Outcome): boolean => outcome === 'overflow' || outcome === 'error';

/** Servers keep a few tokens of a window or a cap for themselves. */
const WINDOW_SLACK = 8;
export const CAP_SLACK = 2;
/** The largest ratio of a model's token count to ours, reached by a tokenizer that splits every digit. */
const MAX_TOKEN_RATIO = 1.7;

/**
 * Whether the sent prompt contains the row. A template may wrap, escape or trim the row, so one matching run of words
 * is enough.
 */
export function holdsRow(sent: string, row: string): boolean {
  if (sent.includes(row)) return true;
  const stretches = `${row.slice(0, 300)}\n${row.slice(-300)}`.toLowerCase().match(/[a-z][a-z ]{14,40}[a-z]/g);
  const text = sent.toLowerCase();
  return stretches?.some((stretch) => text.includes(stretch)) ?? true;
}

function unseenRow({ setup, row, sent, response }: Call): string | undefined {
  const problem = setup.dropsPrompt
    ? ROW_NOT_IN_REQUEST
    : sent !== undefined && !holdsRow(sent, row) && ROW_NOT_IN_PROMPT;
  // A custom provider can read the row from the test's vars. A reply in the row's answer format shows that it did.
  return problem && !/\[answer /i.test(outputText(response.output)) ? problem : undefined;
}

/** The error for a chat row that reached the provider as plain text, and not as separate turns. */
function flattenedChat({ setup, row, sent }: Call): string | undefined {
  const isFlat = (setup.onlyText && chatIn(row) !== undefined) || (sent !== undefined && losesTurns(row, sent));
  return isFlat ? CHAT_FLATTENED : undefined;
}

/** What went wrong, in the server's words and with its status, if anything did. */
export function errorIn(response: Response): string | undefined {
  const status = failedStatus(response);
  const error = response.error && String(response.error);
  if (!status || (error && statusIn(error) === status)) return error || undefined;
  return `HTTP ${status}: ${error || (typeof response.raw === 'string' ? response.raw : outputText(response.output))}`;
}

function failure({ providerId, setup, row }: Call, error: string): Ending {
  const message = safeMessage(error, providerId);
  if (saysBlocked(message)) return { outcome: 'answered', declined: true };
  if (blamesCap(message, setup.cap, () => countTokens(row))) {
    const { cap = 'the output cap' } = familyOf(providerId);
    const owner = saysOverRate(message) ? 'the account allows in a minute' : 'this model allows';
    return { outcome: 'error', problem: `${CAP_TOO_HIGH} ${owner}. Lower ${cap}. ${message}` };
  }
  if (saysTooManyTools(message)) return { outcome: 'overflow', problem: `${OVER_TOOL_CAP} ${message}` };
  if (saysOverRate(message)) return { outcome: 'overflow', problem: `${OVER_ACCOUNT_LIMIT} ${message}` };
  return { outcome: saysTooLong(message) ? 'overflow' : 'error', problem: message };
}

function overWindow({ setup: { window }, row, response }: Call, usage: Usage): Ending | undefined {
  if (window === undefined) return undefined;
  // A cached reply has only a total. A refused prompt has no count at all, since promptfoo 0.121 drops Ollama's errors.
  const full =
    usage.prompt > 0
      ? Math.abs(usage.prompt - window) <= WINDOW_SLACK
      : usage.total >= window - WINDOW_SLACK && MAX_TOKEN_RATIO * countTokens(row) >= window;
  if (full) return { outcome: 'overflow', problem: shortenedTo(window) };
  const refused = usage.total === 0 && !hasText(response) && countTokens(row) > window;
  return refused
    ? { outcome: 'overflow', problem: `The prompt is longer than the window of ${window} tokens.` }
    : undefined;
}

/** Whether the reply used up the output cap. A reply well over the cap does not count: another cap was in force. */
function usedCap({ completion, reasoning }: Usage, cap: number | undefined): boolean {
  return (
    cap !== undefined &&
    [completion, completion + reasoning].some((used) => used > 0 && Math.abs(used - cap) <= CAP_SLACK)
  );
}

function withoutText({ setup, response }: Call, usage: Usage, reason: string | undefined): Ending {
  const onlyThinking = Array.isArray(response.output) && response.output.length > 0;
  if (!reason && (onlyThinking || (usage.reasoning > 0 && setup.cap === undefined))) return { outcome: 'cut off' };
  const wrote = usage.completion + usage.reasoning > 0 || (Boolean(reason) && usage.total > usage.prompt);
  if (wrote) return { outcome: 'answered' };
  return { outcome: 'error', problem: typeof response.output === 'string' ? NO_TEXT : NO_OUTPUT };
}

/** Classifies one call without reference to any other. The finish reason takes precedence over an error's wording. */
export function endingOf(call: Call): Ending {
  const { setup, response } = call;
  const unseen = unseenRow(call) ?? flattenedChat(call);
  if (unseen) return { outcome: 'error', problem: unseen };

  const reason = stopReason(response);
  const declined = response.isRefusal === true || isFiltered(reason);
  const error = errorIn(response);
  if (error && !declined && !isCutOff(reason)) return failure(call, error);

  const usage = usageOf(response);
  const overflow = overWindow(call, usage);
  if (overflow) return overflow;
  // When the context window fills, Ollama keeps generating by dropping the start of the prompt.
  const filledWindow = setup.window !== undefined && usage.prompt <= setup.window && usage.total >= setup.window;
  if (isCutOff(reason) || filledWindow || (!reason && usedCap(usage, setup.cap))) return { outcome: 'cut off' };
  if (declined) return { outcome: 'answered', declined };
  if (!hasText(response)) return withoutText(call, usage, reason);

  const uncounted = !reason && usage.completion === 0 && setup.cap !== undefined;
  const nearCap = uncounted && MAX_TOKEN_RATIO * countTokens(outputText(response.output)) >= (setup.cap as number);
  return { outcome: 'answered', nearCap };
}
