import { chatIn } from '../core/input-text.js';
import { countTokens } from '../core/tokens.js';
import { CHAT_FLATTENED, losesTurns } from './chats.js';
import { blamesCap, saysBlocked, saysOverRate, saysTooLong, statusIn } from './error-wording.js';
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

/** Whose fault a miss was. Only the first two are scored, and only the first says anything about attention. */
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
  /** The provider gave no reason and no count, and the text is about as long as the cap allows. */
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
/** The faults of a config or a run, which no length of prompt brings on. */
export const CONFIG_FAULTS = [ROW_NOT_IN_PROMPT, ROW_NOT_IN_REQUEST, CHAT_FLATTENED, NOTHING_ADDED, OVER_BUDGET];

export const CAP_TOO_HIGH = 'The output cap is more than';
export const OVER_ACCOUNT_LIMIT = "The request is over the account's limit on tokens a minute.";

export const shortenedTo = (tokens: number): string => `The server shortened the prompt to ${tokens} tokens.`;
export const isFailure = (outcome: Outcome): boolean => outcome === 'overflow' || outcome === 'error';

/** Servers keep a few tokens of a window or a cap for themselves. */
const WINDOW_SLACK = 8;
export const CAP_SLACK = 2;
/** A tokenizer that splits every digit counts up to this many times our count. */
const DENSEST = 1.7;

/** A prompt may wrap, escape or trim its row, so one stretch of the row's words is enough. */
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
  // A provider's own code can take the row from the test's vars, and a reply in the row's format shows that it did.
  return problem && !/\[answer /i.test(outputText(response.output)) ? problem : undefined;
}

/** A provider that got no turns was not given the row as it was meant. */
function flattenedChat({ setup, row, sent }: Call): string | undefined {
  const isFlat = (setup.onlyText && chatIn(row) !== undefined) || (sent !== undefined && losesTurns(row, sent));
  return isFlat ? CHAT_FLATTENED : undefined;
}

/** What went wrong, in the server's words and with its status, if anything did. */
export function errorIn(response: Response): string | undefined {
  const [status, error] = [failedStatus(response), response.error && String(response.error)];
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
  if (saysOverRate(message)) return { outcome: 'overflow', problem: `${OVER_ACCOUNT_LIMIT} ${message}` };
  return { outcome: saysTooLong(message) ? 'overflow' : 'error', problem: message };
}

function overWindow({ setup: { window }, row, response }: Call, usage: Usage): Ending | undefined {
  if (window === undefined) return undefined;
  // A cached reply has only a total. A refused prompt has no count at all, since promptfoo 0.121 drops Ollama's errors.
  const full =
    usage.prompt > 0
      ? Math.abs(usage.prompt - window) <= WINDOW_SLACK
      : usage.total >= window - WINDOW_SLACK && DENSEST * countTokens(row) >= window;
  if (full) return { outcome: 'overflow', problem: shortenedTo(window) };
  const refused = usage.total === 0 && !hasText(response) && countTokens(row) > window;
  return refused
    ? { outcome: 'overflow', problem: `The prompt is longer than the window of ${window} tokens.` }
    : undefined;
}

/** A reply that is longer than the cap shows that another cap was in force. */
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

/** What one call shows by itself. What a provider reported counts before what its message says. */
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
  // Ollama writes on past a full window, by dropping the start of the prompt.
  const filledWindow = setup.window !== undefined && usage.prompt <= setup.window && usage.total >= setup.window;
  if (isCutOff(reason) || filledWindow || (!reason && usedCap(usage, setup.cap))) return { outcome: 'cut off' };
  if (declined) return { outcome: 'answered', declined };
  if (!hasText(response)) return withoutText(call, usage, reason);

  const uncounted = !reason && usage.completion === 0 && setup.cap !== undefined;
  const nearCap = uncounted && DENSEST * countTokens(outputText(response.output)) >= (setup.cap as number);
  return { outcome: 'answered', nearCap };
}
