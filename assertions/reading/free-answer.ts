// Answers to a user's own questions, which can be any words.
import type { Assertion } from './asserted.js';
import { plainText } from './plain.js';

export interface FreeForm {
  kind: 'free';
  /** The accepted answers. */
  words: readonly string[];
}

/** Room for a sentence around the answer, but not for a list of guesses. */
const MOST_EXTRA_WORDS = 12;
/** Replaces an accepted answer. The patterns below see a line as lower-case tokens with a space around each. */
const KEY = '@';

const TOKEN = /-?\d+(?:\.\d+)?|[\p{L}\p{M}²³]+(?:\+\+|#)?|[,;:.!?/()—]/gu;
export const PUNCTUATION = /^[,;:.!?/()—]$/;
export const THOUSANDS_COMMA = /(?<=\d),(?=\d{3}(?!\d))/g;
export const BULLET = /^ ?[-•¶] /;
export const TAKEN_BACK =
  /^.* (?:correction|actually|i mean|no ,|make that)(?= [^.!]*[^ .!,:])|^.* (?:was|were|used to) .* (?:but|now)(?= )/;
export const REASON_CLAUSE = /(?<=[^ .!]) (?:because|since|while|whereas|although|unlike|, as|, like|, which) [^.!]*/g;
export const FREE_SENTENCE_END = / [.!?;—](?= )/;
export const FILLER = /^(?: (?:sure|well|yes|ok|okay|easy|hmm|of course|answer|the answer|,|:))* ?$/;
export const KEY_DENIED =
  / (?:not|t|never|no|neither|nor|than|instead of|except|anything but)(?: (?:be|a|an|the|in|really|quite|longer|think|it|is|s))* @| @ is (?:not|wrong|incorrect)(?= )/g;
export const ALTERNATIVES = / (?:or|\/) [^@]|[^@] (?:or|\/) |^(?: it is| it s)?(?: [^ @]+ and @| @ and [^ @]+) $/;
export const LIST_OF_THREE = /(?: [^ ,]+){1,2} ,(?: [^ ,]+){1,2} (?:,|, and|and)(?: [^ ,]+){1,2} (?:,|$)/;
export const SMALL_WORD = / (?:the|a|an|is|are|was|s|it|of|in|on|at|to|be|by|for|with|i|has|have|as)(?= )/;

function tokensOf(text: string): string[] {
  return (
    text
      .normalize('NFC')
      .toLowerCase()
      .replace(THOUSANDS_COMMA, '')
      .replaceAll('^2', '²')
      .replaceAll('^3', '³')
      .match(TOKEN) ?? []
  );
}

const wordsIn = (tokens: readonly string[]): string[] => tokens.filter((token) => !PUNCTUATION.test(token));

/** Words are joined with no space, so that "AT&T", "AT & T" and "ATT" match. Numbers stay apart. */
const joined = (word: string): string => (/\d/.test(word) ? ` ${word} ` : word);

/** The end of the run of tokens from `start` that spells `wanted`, or 0. */
function matchEnd(tokens: readonly string[], start: number, wanted: string): number {
  let spelled = '';
  for (let at = start; at < tokens.length && wanted.startsWith(spelled); at++) {
    if (!PUNCTUATION.test(tokens[at] as string)) spelled += joined(tokens[at] as string);
    if (spelled === '') return 0;
    if (spelled === wanted) return at + 1;
  }
  return 0;
}

/** The line with KEY in place of each accepted answer, and the first such answer. */
function marked(tokens: readonly string[], accepted: readonly string[]): { said: string; answer: string | undefined } {
  const spellings = accepted.map((answer) =>
    wordsIn(tokensOf(plainText(answer)))
      .map(joined)
      .join(''),
  );
  let said = ' ';
  let answer: string | undefined;
  for (let at = 0; at < tokens.length; ) {
    const ends = spellings.map((wanted) => matchEnd(tokens, at, wanted));
    const end = Math.max(...ends);
    if (end > 0) answer ??= accepted[ends.indexOf(end)];
    said += `${end > 0 ? KEY : tokens[at]} `;
    at = Math.max(end, at + 1);
  }
  return { said, answer };
}

/** The first line that says anything. A list that starts there is one line. */
function firstLine(text: string): { line: string; end: number } {
  const lines = text.slice(0, 2000).split('\n');
  const first = lines.findIndex((line) => wordsIn(tokensOf(line)).length > 0 && !line.trimEnd().endsWith(':'));
  if (first < 0) return { line: '', end: 0 };
  let last = first;
  while (first > 0 && BULLET.test(lines[last] as string) && BULLET.test(lines[last + 1] ?? '')) last++;
  return { line: lines.slice(first, last + 1).join(' or '), end: lines.slice(0, last + 1).join('\n').length };
}

/** The sentence that gives the answer: the first with the key, unless a short one before it gives another. */
function answering(said: string): string {
  const kept = said.replace(TAKEN_BACK, '').replace(REASON_CLAUSE, ' ').replace(KEY_DENIED, ' x');
  const sentences = kept.split(FREE_SENTENCE_END).map((sentence) => ` ${sentence.trim()} `);
  const isShort = (sentence: string): boolean =>
    sentence.trim().split(' ').length <= 3 && !FILLER.test(sentence.trimEnd());
  return sentences.find((sentence) => sentence.includes(KEY) || isShort(sentence)) ?? '';
}

/** The accepted answer that a text asserts. If it asserts none, its words are returned as a wrong answer. */
export function freeAnswer(text: string, accepted: readonly string[]): Assertion {
  const { line, end } = firstLine(text);
  const tokens = tokensOf(line);
  const replyWords = wordsIn(tokens).join(' ');
  if (replyWords === '' || replyWords === 'value') return 'nothing';
  const { said, answer } = marked(tokens, accepted);
  const sentence = answering(said);
  const extra = wordsIn(sentence.trim().split(' ')).length - 1;
  if (answer === undefined || !sentence.includes(KEY) || extra > MOST_EXTRA_WORDS) {
    const words = replyWords.slice(0, 60).trim();
    return { answer: accepted.includes(words) ? `not ${words}` : words, end };
  }
  const isList = !SMALL_WORD.test(sentence) && extra >= 4;
  const others = sentence.replaceAll(` ${KEY} or ${KEY}`, ` ${KEY}`).replaceAll(` ${KEY} / ${KEY}`, ` ${KEY}`);
  return isList || ALTERNATIVES.test(others) || LIST_OF_THREE.test(others) ? 'hedged' : { answer, end };
}
