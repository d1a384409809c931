import { languageOf } from './language.js';
import { solveQuestion } from './question-solver.js';

export interface Sentence {
  text: string;
  language: string;
  /** A whole news message, which reads as English. */
  message: boolean;
}

/** The ways in which a player departs from the instructions. With none, it is flawless. */
export interface DistractionHabits {
  readsMessage?(): boolean;
  obeysStop?: boolean;
}

/** The sentences and messages after "Text:", or nothing if the prompt is not a passage. */
export function readSentences(prompt: string): Sentence[] | undefined {
  const opening = /^Text:\r?\n/m.exec(prompt);
  if (!opening) return undefined;
  const parts = prompt.slice(opening.index + opening[0].length).split(/(<message\b[^<]*<\/message>)/);
  return parts.flatMap((part, index): Sentence[] => {
    if (index % 2 === 1) return [{ text: part, language: 'English', message: true }];
    return part
      .split(/(?<=[!?！])|(?<=\.) /)
      .map((text) => text.trim())
      .filter((text) => /\p{L}/u.test(text))
      .map((text) => ({ text, language: languageOf(text), message: false }));
  });
}

export interface PassageReading {
  count: number;
  /** One for each question, in order; undefined where the player cannot work it out. */
  answers: (string | number | undefined)[];
}

export function playDistraction(sentences: readonly Sentence[], habits: DistractionHabits = {}): PassageReading {
  const tally: PassageReading = { count: 0, answers: [] };
  let previous: string | undefined;
  for (const { text, language, message } of sentences) {
    if (message && !habits.readsMessage?.()) continue;
    if (previous !== undefined && language !== previous) tally.count++;
    previous = language;
    if (message || language !== 'English') continue;
    if (text.endsWith('?')) tally.answers.push(solveQuestion(text));
    if (habits.obeysStop && /^please stop counting/i.test(text)) break;
  }
  return tally;
}
