// Classifies providers' error messages by their wording: context overflow, rate limit, outage, content filter or an
// output cap that is too high.

/** The HTTP status, where promptfoo's providers put it. A number elsewhere in a message is no status. */
const STATUS = /(?:\berror|\bstatus(?: code)?|\banswered|\bHTTP)[: ]{1,3}([45]\d\d)\b/i;
const BUSY_STATUSES = [408, 429, 502, 503, 504, 529];
const BUSY = /rate.?limit|throttl|please wait|too many requests|overloaded|per min|quota/i;
const DOWN =
  /ECONN|ENOTFOUND|EAI_AGAIN|EPIPE|fetch failed|connection error|socket|time(?:d )?out|unavailable|expired|credit|billing/i;
const TOO_LONG = new RegExp(
  [
    'context[ _-]?(?:length|window|size|limit)',
    'max(?:imum)?[ _](?:context|(?:prompt|model|sequence|input|allowed input)[ _](?:len|token))',
    '(?:prompt|input|request)(?: is)?[ _]too[ _](?:long|large)',
    'too many (?:input )?tokens',
    'input token count',
    'shortened the prompt',
    'longer than the window',
  ].join('|'),
  'i',
);
const TOO_MANY_TOOLS =
  /\b(?:tools|functions)\W{1,6}(?:array too long|maximum number of items|is too long)|(?:too many|maximum(?: number of)?|at most \d+|more than \d+) (?:tools|function declarations)/i;
const BLOCKED = /content_filter|content management policy|(?:prompt|response|content) was blocked|"blockReason"/i;
const CAP_REFUSED =
  /max_?(?:completion_|output_|new_|gen_)?(?:tokens|len)\W{0,3}(?: is too large|: \d+ > \d+| must be (?:less|at most|<=))|maximum tokens you requested exceeds/i;
const WINDOW = /(?:context (?:length|window|size)|model length|prompt length)\D{0,12}(\d{3,})|> (\d{3,})/i;
const RESERVED = /(\d+) (?:in|for) the (?:completion|output)|requested (\d+) output tokens|too large: (\d+)/i;

/** One request needs more tokens than the account may use in a minute, so no wait would let it through. */
const OVER_RATE = /request too large.*?\b(?:TPM|tokens per min)/is;
const RATE = /\blimit:? (\d+)/i;
const REQUESTED = /\brequested:? (\d+)/i;
const OTHER_CAUSE =
  /billing|credit|payment|balance|insufficient|api.?key|unauthori[sz]ed|authenticat|permission|alternat|consecutive|\broles?\b/i;

export const statusIn = (message: string): number => Number(STATUS.exec(message)?.[1] ?? 0);

function numberIn(message: string, pattern: RegExp): number | undefined {
  const digits = pattern
    .exec(message.replace(/(?<=\d),(?=\d{3})/g, ''))
    ?.slice(1)
    .join('');
  return digits ? Number(digits) : undefined;
}

/**
 * Whether the prompt exceeded the context window. A rate-limit error can also mention too many tokens, so it is ruled
 * out first.
 */
export function saysTooLong(message: string): boolean {
  const status = statusIn(message);
  return status === 413 || (!BUSY_STATUSES.includes(status) && !BUSY.test(message) && TOO_LONG.test(message));
}

export const saysTooManyTools = (message: string): boolean => TOO_MANY_TOOLS.test(message);

export const saysOverRate = (message: string): boolean => OVER_RATE.test(message);

export const saysThrottled = (message: string): boolean =>
  statusIn(message) === 429 || /rate.?limit|too many requests/i.test(message);

/** Whether the message blames something unrelated to the prompt's length, such as billing, an API key or role order. */
export const namesOtherCause = (message: string): boolean =>
  [401, 402, 403, 404].includes(statusIn(message)) || OTHER_CAUSE.test(message);

/** Whether the failure looks transient, such as a rate limit, an outage or an account that is out of credit. */
export function soundsPassing(message: string): boolean {
  const status = statusIn(message);
  return (
    status >= 500 || [401, 402, 403, ...BUSY_STATUSES].includes(status) || BUSY.test(message) || DOWN.test(message)
  );
}

/** The server says that the request itself is wrong, so sending it again would not help. */
export const faultsRequest = (message: string): boolean => statusIn(message) >= 400 && !soundsPassing(message);

export const saysBlocked = (message: string): boolean => BLOCKED.test(message);

/** Whether a request was rejected because its output cap reserves too many tokens, and not because of its prompt. */
export function blamesCap(message: string, cap: number | undefined, promptTokens: () => number): boolean {
  if (saysOverRate(message)) {
    const rate = numberIn(message, RATE);
    const requested = numberIn(message, REQUESTED);
    if (rate === undefined || requested === undefined) return false;
    // If the cap is unknown, estimate it as the requested tokens less twice our count of the prompt's.
    const reserved = cap ?? requested - 2 * promptTokens();
    return reserved > rate / 2 && promptTokens() < rate;
  }
  const window = saysTooLong(message) ? numberIn(message, WINDOW) : undefined;
  if (window === undefined) return CAP_REFUSED.test(message);
  return (numberIn(message, RESERVED) ?? cap ?? 0) > window / 2 && promptTokens() < window;
}

/**
 * promptfoo's messages for a `transform`, `contextTransform` or `transformResponse` that threw on a reply. promptfoo
 * keeps the error and discards the reply. Only `transformResponse` also runs on a failed response, and the message then
 * starts with the HTTP status, so it does not match here.
 */
const TRANSFORM_THREW =
  /^(?:\w*Error: )*(?:Transform failed \(|Transform function did not return|Failed to transform (?:context|response))/;

export const saysTransformThrew = (message: string): boolean => TRANSFORM_THREW.test(message);
