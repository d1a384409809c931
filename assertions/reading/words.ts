import type { Found } from './numbers.js';

const NAME = /(?<![\w'])(point ?)?([a-z]\d{0,3})(?![\w]|'[a-z]{2}|'[dm]\b|\.[a-z]\.)/gi;
const VERB_AFTER_NAME = /^ (?:is|was|has|lies|ends|stays|at|and|or|than|since|because|with|to)\b/;

/** Point names. The article "a" and the pronoun "I" are left alone, as are other lone small letters. */
export function findNames(line: string): Found<string>[] {
  const alone = /^\W*\w+\W*$/.test(line.slice(0, 40)) && line.length <= 40;
  const found: Found<string>[] = [];
  for (const match of line.matchAll(NAME)) {
    const [text, prefix, name = ''] = match;
    const end = match.index + text.length;
    const after = line.slice(end, end + 12);
    const isWord = /^[AIai]$/.test(name) && /^ [a-z]/.test(after) && !VERB_AFTER_NAME.test(after);
    const capital = name === name.toUpperCase();
    if (alone || (prefix ? capital || !isWord : capital && !isWord)) {
      found.push({ value: name.toUpperCase(), start: match.index, end });
    }
  }
  return found;
}

/** Words from a closed set, such as weekdays, in any letter case. Alone on a line, "Mon" counts. */
export function findChoices(line: string, choices: readonly string[]): Found<string>[] {
  const words = [...line.matchAll(/[A-Za-z]+/g)];
  return words.flatMap(({ 0: word, index }) => {
    const typed = word.toLowerCase();
    const isVerb = word === 'may' && /^ [a-z]/.test(line.slice(index + 3, index + 5));
    const fits = (choice: string): boolean =>
      words.length === 1 && typed.length >= 3 ? choice.toLowerCase().startsWith(typed) : choice.toLowerCase() === typed;
    const value = isVerb ? undefined : choices.find(fits);
    return value ? [{ value, start: index, end: index + word.length }] : [];
  });
}

const wordsOf = (text: string): string[] =>
  text
    .normalize('NFC')
    .toLowerCase()
    .match(/-?\d+(?:\.\d+)?|\p{L}+/gu) ?? [];

/** Room for a sentence around the answer, but not for a list of guesses. */
const MOST_EXTRA_WORDS = 12;

/**
 * A free answer: the accepted one that a line holds as whole words, or else the line itself.
 * Null for a hedge, and nothing for a blank or the prompt's placeholder.
 */
export function freeAnswer(line: string, accepted: readonly string[]): string | null | undefined {
  const words = wordsOf(line.slice(0, 1000));
  if (words.length === 0 || String(words) === 'value') return undefined;
  const said = ` ${words.join(' ')} `;
  for (const answer of accepted) {
    const own = wordsOf(answer);
    const wanted = ` ${own.join(' ')} `;
    if (!said.includes(wanted) || said.includes(` not${wanted}`) || words.length > own.length + MOST_EXTRA_WORDS)
      continue;
    return words.includes('or') && !own.includes('or') ? null : answer;
  }
  return words.join(' ').slice(0, 60).trim();
}
