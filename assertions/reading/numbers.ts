/** Something in a text that could be an answer. A malformed one has a null value. */
export interface Found<T> {
  value: T | null;
  start: number;
  end: number;
}

const DECIMAL = String.raw`(?:\d{1,40}(?:\.\d{1,60})?|\.\d{1,60})(?:[eE][+-]?\d{1,4})?`;
const GROUPED = String.raw`[1-9]\d{0,2}(?:,\d{3}){1,5}(?:\.\d{1,60})?(?!\d)`;
const COMMA_DECIMAL = String.raw`\d{1,40},\d{1,2}(?!\d|[,.]\d)`;

/** An unsigned number, root or fraction: 1,204 or 2√3 or 3/2. */
export const MAGNITUDE = `(?:(?:${GROUPED}|${COMMA_DECIMAL}|${DECIMAL})(?: ?×? ?√${DECIMAL})?|√${DECIMAL})(?: ?/ ?√?${DECIMAL})?`;

export const IS_GROUPED = new RegExp(`^${GROUPED}$`);

function productOf(text: string): number {
  const [digits = '', root] = text.split('√');
  const factor = Number(IS_GROUPED.test(digits) ? digits.replaceAll(',', '') : digits.replace(',', '.') || '1');
  return root === undefined ? factor : factor * Math.sqrt(Number(root));
}

/** The value of a sign and a MAGNITUDE. Null if it is not finite. */
export function numberOf(sign: string, magnitude: string): number | null {
  const [top = '', bottom = '1'] = magnitude.replace(/[ ×]/g, '').split('/');
  const value = productOf(top) / productOf(bottom);
  if (!Number.isFinite(value)) return null;
  return sign === '-' ? 0 - value : value;
}

const SMALL =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const DIGIT_WORD = `(?:${SMALL.slice(1, 10).join('|')})`;
const UNDER_100 = `(?:(?:${TENS.join('|')})(?:[- ]${DIGIT_WORD})?|${SMALL.join('|')})\\b`;
const SPELLED = `(?:${DIGIT_WORD}|a) hundred(?: (?:and )?${UNDER_100})?|${UNDER_100}`;

function spelledNumber(words: string): number {
  let total = 0;
  for (const word of words.toLowerCase().split(/[- ]/)) {
    if (word === 'hundred') total = (total || 1) * 100;
    else if (TENS.includes(word)) total += 20 + 10 * TENS.indexOf(word);
    else total += Math.max(0, SMALL.indexOf(word));
  }
  return total;
}

export const NUMBER = new RegExp(
  String.raw`[(\[] ?-?[\d.]{1,40}(?:, ?-?[\d.]{1,40}){1,3} ?[)\]]|(?<![\w^])(?<!\d\.)(?<!\w\[)(?:((?<!\))[+-]|)(${MAGNITUDE})(?!\d)|(${SPELLED}))`,
  'gi',
);
export const COUNTS_SOMETHING_ELSE =
  /^ (?:languages|messages|news|blocks|sentences|phrases|questions|(?:\w+ )?(?:per|each|in each))\b/i;
/** "One" is more often a word than an answer: "from one sentence to the next". */
export const AFTER_A_WORDY_ONE = /^ (?!(?:time|change|unit)\b)[a-z]/i;
export const NOT_AN_ANSWER = /^(?:[ -]?(?:decimal|d\.?p\b|significant)|D\b|°)/i;

/** The numbers on a line, in digits or words. Coordinates and "2 decimals" are passed over. */
export function findNumbers(line: string): Found<number>[] {
  const found: Found<number>[] = [];
  for (const match of line.matchAll(NUMBER)) {
    const [text, sign = '', magnitude, words] = match;
    const start = match.index;
    const end = match.index + text.length;
    const after = line.slice(end, end + 24);
    if ((!magnitude && !words) || NOT_AN_ANSWER.test(after)) continue;
    if (words?.toLowerCase() === 'one' && AFTER_A_WORDY_ONE.test(after)) continue;
    // As in "22 changes, 10 languages", but not in "2 × 11 = 22 sentences".
    if (
      found.length > 0 &&
      COUNTS_SOMETHING_ELSE.test(after) &&
      !line.slice(Math.max(0, start - 2), start).includes('=')
    )
      continue;
    found.push({ value: magnitude ? numberOf(sign, magnitude) : spelledNumber(words as string), start, end });
  }
  return found;
}
