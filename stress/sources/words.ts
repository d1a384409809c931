// Texts are compared as words, so that markup, punctuation, letter case and line breaks make no difference.

/** Scripts that put no space between words. Each of their characters counts as a word. */
const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}';
const WORD = new RegExp(`[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])+`, 'gu');

export const wordsIn = (text: string): string[] => text.normalize('NFC').toLowerCase().match(WORD) ?? [];

/** Words with a space around each, so that `includes` finds only whole ones. */
export const spaced = (words: readonly string[]): string => ` ${words.join(' ')} `;

/** Whether a text has a phrase's words, whole and in order. */
export const hasPhrase = (text: string, phrase: string): boolean =>
  spaced(wordsIn(text)).includes(spaced(wordsIn(phrase)));

/** Words that say nothing of what a question is about. */
const STOP_WORDS = new Set(
  `a about an and any are as at be by can could did do does for from get has have how i if in is it its me much many my
  of on or our please s should so tell that the their there this to us was we were what when where which who why will
  with would you your`.split(/\s+/),
);

/** The distinct words that say what a question is about. */
export const termsIn = (question: string): string[] =>
  [...new Set(wordsIn(question))].filter((word) => !STOP_WORDS.has(word));

/** A shingle is a run of three words. Texts that share most of their shingles are nearly the same. */
export const shinglesOf = (words: readonly string[]): string[] =>
  words.slice(2).map((word, at) => `${words[at]} ${words[at + 1]} ${word}`);

/** Whether a value reads as words, and not as a key, an id or a URL, each of which is one unbroken run of ASCII. */
export const isProse = (value: unknown): value is string =>
  typeof value === 'string' && value.trim() !== '' && !/^(\w+ )?[!-~]+$/.test(value.trim());
