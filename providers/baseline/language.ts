/** Scripts and letters that identify a language. Order matters: Japanese also uses Han, and Kazakh uses Cyrillic. */
const BY_LETTERS: readonly [string, RegExp][] = [
  ['Japanese', /[\p{Script=Hiragana}\p{Script=Katakana}]/u],
  ['Chinese', /\p{Script=Han}/u],
  ['Korean', /\p{Script=Hangul}/u],
  ['Arabic', /\p{Script=Arabic}/u],
  ['Kazakh', /[әғқңөұүһі]/i],
  ['Russian', /\p{Script=Cyrillic}/u],
  ['Polish', /[ąćęłńśźż]/i],
  ['Hawaiian', /[ʻāēīōū]/i],
];

const COMMON_WORDS: Record<string, ReadonlySet<string>> = {
  English: new Set('the of and is are in to be what which how many please do does a'.split(' ')),
  French: new Set('le la les de des et est il ne pas vous un une que'.split(' ')),
  Portuguese: new Set('o os de e não por com ser essa um uma que já'.split(' ')),
};

/** The language of one sentence, from its script, its letters or its commonest words. */
export function languageOf(sentence: string): string {
  const marked = BY_LETTERS.find(([, letters]) => letters.test(sentence));
  if (marked) return marked[0];
  const words = sentence.toLowerCase().match(/\p{L}+/gu) ?? [];
  let best = { language: 'English', hits: 1 };
  for (const [language, common] of Object.entries(COMMON_WORDS)) {
    const hits = words.filter((word) => common.has(word)).length;
    if (hits > best.hits) best = { language, hits };
  }
  return best.language;
}
