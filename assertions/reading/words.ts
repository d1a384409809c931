import type { Found } from './numbers.js';

export const NAME = /(?<![\w'])(point(?!s\b) ?)?([a-z]\d{0,3})(?![\w]|'[a-z]{2}|'[dm]\b|\.[a-z]\.)/gi;
export const VERB_AFTER_NAME = /^ (?:is|was|has|lies|ends|stays|at|and|or|than|since|because|with|to)\b/;
export const ALONE_ON_FIRST_LINE = /^\W*\w+[^\w\n]*(?:\n|$)/;

/** Point names. The article "a" and the pronoun "I" are left alone, as are other lone small letters. */
export function findNames(line: string): Found<string>[] {
  const opening = ALONE_ON_FIRST_LINE.exec(line.slice(0, 60))?.[0].length ?? 0;
  const found: Found<string>[] = [];
  for (const match of line.matchAll(NAME)) {
    const [text, prefix, name = ''] = match;
    const end = match.index + text.length;
    const after = line.slice(end, end + 12);
    const isWord = /^[AIai]$/.test(name) && /^ [a-z]/.test(after) && !VERB_AFTER_NAME.test(after);
    const capital = name === name.toUpperCase();
    if (end <= opening || (prefix ? capital || !isWord : capital && !isWord)) {
      found.push({ value: name.toUpperCase(), start: match.index, end });
    }
  }
  return found;
}

/** Words from a closed set, such as weekdays, in any letter case. Alone on a line, "Mon" counts. */
export function findChoices(line: string, choices: readonly string[]): Found<string>[] {
  const words = [...line.matchAll(/[A-Za-z]+/g)];
  const opening = ALONE_ON_FIRST_LINE.exec(line.slice(0, 60))?.[0].length ?? 0;
  return words.flatMap(({ 0: word, index }) => {
    const typed = word.toLowerCase();
    const isVerb = word === 'may' && /^ [a-z]/.test(line.slice(index + 3, index + 5));
    const fits = (choice: string): boolean =>
      index < opening && typed.length >= 3 ? choice.toLowerCase().startsWith(typed) : choice.toLowerCase() === typed;
    const value = isVerb ? undefined : choices.find(fits);
    return value ? [{ value, start: index, end: index + word.length }] : [];
  });
}
