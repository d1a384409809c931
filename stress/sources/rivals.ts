// Finds the distractors that compete with a test's own documents, so that even a flawless reader could be misled.
//
// A copy would give the answer twice, and a near-copy, such as last year's version, may contradict it. But records made
// from one template are near-copies too, and they are the best distractors there are. The question tells the two apart:
// "The code of locker 7 is…" is fair beside locker 3's record if the question names locker 3, and unfair if it only asks
// "What is the code?".
import { maxOf } from '../../core/groups.js';
import type { Distractor } from './distractors.js';
import { shinglesOf, spaced, termsIn, wordsIn } from './words.js';

/** A shorter text may be just a few common words, which another can contain without being a copy. */
const SHORTEST_COPY = 20;
/** Two texts are near-copies if the shorter shares this much of its shingles with the longer. */
const NEARLY_THE_SAME = 0.5;
/** Enough of a distractor's shingles to estimate that share. */
const SHINGLES_COMPARED = 24;

interface Reading {
  /** Its words, as `spaced` gives them. */
  text: string;
  shingleCount: number;
  /** Evenly spread over the text. */
  someShingles: string[];
}

/** Every test may be offered the same distractor, so each is read once. */
const readings = new WeakMap<Distractor, Reading>();

function readingOf(distractor: Distractor): Reading {
  if (!readings.has(distractor)) {
    const words = wordsIn(distractor.text);
    const shingles = shinglesOf(words);
    const step = Math.ceil(shingles.length / SHINGLES_COMPARED);
    const someShingles = shingles.filter((_, at) => at % step === 0);
    readings.set(distractor, { text: spaced(words), shingleCount: shingles.length, someShingles });
  }
  return readings.get(distractor) as Reading;
}

const countIn = (text: string, terms: readonly string[]): number => terms.filter((term) => text.includes(term)).length;

/** The sentences that have the most of the question's terms. The answer is likely to be in one of them. */
function keySentences(documents: readonly string[], terms: readonly string[]): string[] {
  const sentences = documents
    .flatMap((document) => document.split(/(?<=[.!?])\s+|(?<=[。！？])|\n\s*\n/))
    .map((sentence) => spaced(wordsIn(sentence)))
    .filter(({ length }) => length >= SHORTEST_COPY);
  const most = maxOf(sentences, (sentence) => countIn(sentence, terms), 1);
  return sentences.filter((sentence) => countIn(sentence, terms) === most);
}

/** Whether `other` is a record from the same template as `own`, with something else where `own` has one of the terms. */
function isSibling(own: string, other: string, terms: readonly string[]): boolean {
  return terms.some((term) => {
    const at = own.indexOf(term);
    if (at < 0 || other.includes(term)) return false;
    const before = own.slice(own.lastIndexOf(' ', at - 1), at + 1);
    const end = at + term.length - 1;
    const after = own.slice(end, own.indexOf(' ', end + 1) + 1);
    return other.includes(before) && other.includes(after);
  });
}

export interface Rivals {
  isCopy(distractor: Distractor): boolean;
  /** How many more of the question's terms it has than the best of the test's own documents. -1 if it has none. */
  leadOf(distractor: Distractor): number;
}

export function rivalsOf(documents: readonly string[], question: string): Rivals {
  const terms = termsIn(question).map((term) => spaced([term]));
  const own = documents.map(wordsIn).map((words) => ({ text: spaced(words), shingles: new Set(shinglesOf(words)) }));
  const keys = keySentences(documents, terms);
  const ownTerms = maxOf(own, ({ text }) => countIn(text, terms));

  const isCopy = (distractor: Distractor): boolean => {
    const { text, shingleCount, someShingles } = readingOf(distractor);
    if (keys.some((sentence) => text.includes(sentence))) return true;
    return own.some(({ text: ownText, shingles }) => {
      if (ownText.includes(text) || (ownText.length >= SHORTEST_COPY && text.includes(ownText))) return true;
      const shared = (shingleCount * someShingles.filter((each) => shingles.has(each)).length) / someShingles.length;
      const isNear = shared > 0 && shared >= NEARLY_THE_SAME * Math.min(shingleCount, shingles.size);
      return isNear && !isSibling(ownText, text, terms);
    });
  };
  const leadOf = (distractor: Distractor): number => {
    const count = countIn(readingOf(distractor).text, terms);
    return count === 0 ? -1 : count - ownTerms;
  };
  return { isCopy, leadOf };
}
