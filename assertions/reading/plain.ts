// Normalises a reply to plain text, so that the readers need not handle Markdown, LaTeX or typography.

export type Rewrite = readonly [pattern: RegExp, replacement: string];

/**
 * Rewrites that take typography, Markdown and LaTeX down to one plain form, in order.
 * Every repeat is bounded or consumes what it scans, so the time is linear.
 */
export const REWRITES: readonly Rewrite[] = [
  [/\r\n?|[\u2028\u2029]/g, '\n'],
  [/[\u200b-\u200f\u2060\ufeff]/g, ''],
  [/[\t\v\f\u00a0\u2000-\u200a\u202f\u3000\ud800-\udfff]/g, ' '],
  [/<message [^<]*<\/message>/g, ' '],
  // A JSON object may name its query after its answer.
  [/\{((?:[^{}]|\{[^{}]{0,200}\}){1,600}?)"\w{1,20}" ?: ?"(q_?\d{1,4}|count)"/gi, '\n"$2" $1'],
  [/<\/(?:q_?\d{1,4}|count)>/gi, '\n'],
  [/<br ?\/?>/g, '\n'],
  [/~~[^~\n]{1,200}~~/g, ' '],
  [/&minus;/g, '-'],
  [/½/g, '.5'],
  [/(?<=\d)\\,(?=\d{3}(?!\d))/g, ''],
  // A mixed number, which must not run together as 11/2.
  [/(?<=\d)(?=\\[dt]?frac)/g, ' + '],
  [/<\/?(?:b|i|u|p|em|strong|code|answer|li|td|tr)>/g, ' '],
  [/([([,;=] ?)—/g, '$1-'],
  [/[−‐‑‒–﹣]/g, '-'],
  [/—/g, ' — '],
  [/[、،]/g, ','],
  [/[⟨〈]|\\langle/g, '('],
  [/[⟩〉]|\\rangle/g, ')'],
  [/【/g, '['],
  [/】/g, ']'],
  [/[“”]/g, '"'],
  [/’/g, "'"],
  [/\\\\[ \n]{0,9}(?=\\end\{)/g, ''],
  [/\\begin\{array\} ?\{[clr| ]{1,9}\}|\\(?:begin|end)\{(?:array|matrix|aligned|align\*?|cases)\}/g, ' '],
  [/\\begin\{[pbBv]matrix\}/g, '('],
  [/\\end\{[pbBv]matrix\}/g, ')'],
  [/\\\\(?![A-Za-z])|(?<=\d) ?& ?(?=-?\d)/g, ','],
  [/\\?sqrt ?[{(] ?([\d.]{1,40}) ?[})]|√\(([\d.]{1,40})\)/g, '√$1$2'],
  [/\\[dt]?frac ?\{([^{}]{1,40})\} ?\{([^{}]{1,40})\}|\\[dt]?frac(\d)(\d)/g, '$1$3/$2$4'],
  [/\\(?:approx|simeq|sim)\b/g, '≈'],
  [/\\(?:times|cdot)\b|(?<=\d) ?\* ?(?=[\d√])/g, '×'],
  [/\\pm\b/g, '±'],
  [/\\(?=[-+.#[\]_*])|\\!/g, ''],
  [/\\[A-Za-z]{1,20}|\\[^A-Za-z\n]/g, ' '],
  [/[*_`${}&]/g, ''],
  [/ {2,}/g, ' '],
  [/(?<=\d) ?× ?10\^([+-]?\d{1,3})/g, 'e$1'],
  [/(?<![\d.])(-?[\d.]{1,20}) ?i ?([+-] ?[\d.]{1,20}) ?j ?([+-] ?[\d.]{1,20}) ?k\b/g, '($1, $2, $3)'],
];

export const QUESTION = /\b(?:What|Which|How|Is)\b[^?\n[]{0,160}\?/g;
export const LIST_NUMBER = /(^|\n) ?(\d{1,2})[.)] (?=[^\n])/g;
export const LIST_ITEM = /(?:^|\n)([¶•]) ([^\n]*)/g;

export function rewritten(text: string, rewrites: readonly Rewrite[]): string {
  return rewrites.reduce((current, [pattern, replacement]) => current.replace(pattern, replacement), text);
}

/**
 * Replaces a list's first number with ¶, and later ones with •. A number out of sequence, as in "22. There are…", is a
 * value, and is kept.
 */
function withoutListNumbers(text: string): string {
  let previous = 0;
  return text.replace(LIST_NUMBER, (whole, start: string, digits: string) => {
    const number = Number(digits);
    if (number > previous + 1) return whole;
    previous = number;
    return `${start}${number === 1 ? '¶' : '•'} `;
  });
}

/** The items of a plain text's last numbered list. */
export function lastList(text: string): string[] {
  const items = [...text.matchAll(LIST_ITEM)];
  const first = items.findLastIndex(([, mark]) => mark === '¶');
  return first < 0 ? [] : items.slice(first).map(([, , item]) => item as string);
}

export function plainTextWithQuestions(text: string): string {
  const narrow = text.replace(/[！-～]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0));
  return withoutListNumbers(rewritten(narrow, REWRITES));
}

/** Questions are left out, because a repeated question is not an answer to itself. */
export const plainText = (text: string): string => plainTextWithQuestions(text).replace(QUESTION, ' ');
