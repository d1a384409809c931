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
  ].join('|'),
  'i',
);
const BLOCKED = /content_filter|content management policy|(?:prompt|response|content) was blocked|"blockReason"/i;
const CAP_REFUSED =
  /max_?(?:completion_|output_|new_|gen_)?(?:tokens|len)\W{0,3}(?: is too large|: \d+ > \d+| must be (?:less|at most|<=))|maximum tokens you requested exceeds/i;
const WINDOW = /(?:context (?:length|window|size)|model length|prompt length)\D{0,12}(\d{3,})|> (\d{3,})/i;
const RESERVED = /(\d+) (?:in|for) the (?:completion|output)|requested (\d+) output tokens|too large: (\d+)/i;

const statusIn = (message: string): number => Number(STATUS.exec(message)?.[1] ?? 0);

function numberIn(message: string, pattern: RegExp): number | undefined {
  const digits = pattern
    .exec(message.replace(/(?<=\d),(?=\d{3})/g, ''))
    ?.slice(1)
    .join('');
  return digits ? Number(digits) : undefined;
}

/** The status decides before the words do: a throttle may well speak of too many tokens. */
export function saysTooLong(message: string): boolean {
  const status = statusIn(message);
  return status === 413 || (!BUSY_STATUSES.includes(status) && !BUSY.test(message) && TOO_LONG.test(message));
}

/** A failure that comes and goes with time, such as a throttle, an outage or a spent account. */
export function soundsPassing(message: string): boolean {
  const status = statusIn(message);
  return (
    status >= 500 || [401, 402, 403, ...BUSY_STATUSES].includes(status) || BUSY.test(message) || DOWN.test(message)
  );
}

/** The server says that the request itself is wrong, so sending it again would not help. */
export const faultsRequest = (message: string): boolean => statusIn(message) >= 400 && !soundsPassing(message);

export const saysBlocked = (message: string): boolean => BLOCKED.test(message);

/** Whether a request was refused for the room that its output cap reserves, and not for its prompt. */
export function blamesCap(message: string, cap: number | undefined, promptTokens: () => number): boolean {
  const window = saysTooLong(message) ? numberIn(message, WINDOW) : undefined;
  if (window === undefined) return CAP_REFUSED.test(message);
  return (numberIn(message, RESERVED) ?? cap ?? 0) > window / 2 && promptTokens() < window;
}
