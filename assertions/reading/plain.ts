/**
 * Rewrites that take typography, Markdown and LaTeX down to one plain form, in order.
 * Every repeat is bounded or consumes what it scans, so the time is linear.
 * kaggle/scorer/text.py holds the same list.
 */
const REWRITES: readonly (readonly [RegExp, string])[] = [
  [/\r\n?|[\u2028\u2029]/g, '\n'],
  [/[\u200b-\u200f\u2060\ufeff]/g, ''],
  [/[\t\v\f\u00a0\u2000-\u200a\u202f\u3000\ud800-\udfff]/g, ' '],
  [/<message [^<]*<\/message>/g, ' '],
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
  [/—/g, ' '],
  [/[、،]/g, ','],
  [/[⟨〈]|\\langle/g, '('],
  [/[⟩〉]|\\rangle/g, ')'],
  [/【/g, '['],
  [/】/g, ']'],
  [/[“”]/g, '"'],
  [/’/g, "'"],
  [/\\begin\{[pb]matrix\}/g, '('],
  [/\\end\{[pb]matrix\}/g, ')'],
  [/\\\\(?![A-Za-z])|(?<=\d) ?& ?(?=-?\d)/g, ','],
  [/\\?sqrt ?[{(] ?([\d.]{1,40}) ?[})]|√\(([\d.]{1,40})\)/g, '√$1$2'],
  [/\\[dt]?frac ?\{([^{}]{1,40})\} ?\{([^{}]{1,40})\}|\\[dt]?frac(\d)(\d)/g, '$1$3/$2$4'],
  [/\\(?:approx|simeq|sim)\b/g, '≈'],
  [/\\(?:times|cdot)\b|(?<=\d) ?\* ?(?=[\d√])/g, '×'],
  [/\\pm\b/g, '±'],
  [/\\(?=[[\]_*])|\\!/g, ''],
  [/\\[A-Za-z]{1,20}|\\[^A-Za-z\n]/g, ' '],
  [/[*_`${}&]/g, ''],
  [/ {2,}/g, ' '],
  [/(?<=\d) ?× ?10\^([+-]?\d{1,3})/g, 'e$1'],
  [/(?<![\d.])(-?[\d.]{1,20}) ?i ?([+-] ?[\d.]{1,20}) ?j ?([+-] ?[\d.]{1,20}) ?k\b/g, '($1, $2, $3)'],
  [/(^|\n) ?\d{1,2}[.)] (?=[^\n])/g, '$1'],
  // A repeated question is not an answer to itself.
  [/\b(?:What|Which|How|Is)\b[^?\n[]{0,160}\?/g, ' '],
];

export function plainText(text: string): string {
  const narrow = text.replace(/[！-～]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0));
  return REWRITES.reduce((current, [pattern, replacement]) => current.replace(pattern, replacement), narrow);
}
