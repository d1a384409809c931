// Reads and checks the lists that a user supplies in the `news` and `questions` options.
import { InputError } from '../../core/input-error.js';
import { parseData, parseJsonLines, readText } from '../../core/io/data-file.js';
import { type Article, field, usableArticles } from './articles.js';
import { inert } from './outside-text.js';
import type { Question } from './questions.js';

const MOST_ENTRIES = 50_000;
const LONGEST_QUESTION = 500;

/** Finds an unquoted number such as 1,000 in a YAML list of answers, where the comma would split it in two. */
const SPLIT_NUMBER = /^[^"\n#]*\banswers?: *\[(?:[^\]"'\n]*[ ,])?(\d{1,3}(?:,\d{3})+)(?!\d)/im;

const splitAdvice = (number: string): string =>
  `has ${number} in a list of answers, where a comma ends an answer. Put quotes around each answer`;

/** The same fault in a list that promptfoo has parsed, where 1,000 is already 1 and 0. */
function splitNumber(answers: readonly unknown[]): string | undefined {
  const [first, second] = answers;
  if (answers.length > 3 || typeof first !== 'number' || typeof second !== 'number' || first < 1) return undefined;
  const isGroup = second === 0 || (first < 100 && second >= 100 && second < 1000 && second % 50 === 0);
  return isGroup ? answers.map((part, at) => String(part).padStart(at > 0 ? 3 : 0, '0')).join(',') : undefined;
}

/** `answers: green, verde` is a list without its brackets. */
function answersOf(entry: unknown): unknown[] {
  const several = field(entry, 'answers');
  if (typeof several === 'string') return several.split(/,(?!(?<=\d,)\d)/).filter((answer) => answer.trim() !== '');
  return [several ?? field(entry, 'answer') ?? []].flat();
}

/** A list as it can arrive: parsed by promptfoo, as a file's text, or as a path. */
function entries(option: string, wrapper: string, value: unknown, shape: string): unknown[] {
  let data = value;
  if (typeof value === 'string') {
    const isText = /\n|^\s*[[{]/.test(value);
    const source = isText ? option : value.replace(/^file:\/\//, '');
    const text = isText ? value : readText(source);
    const split = wrapper === 'questions' ? SPLIT_NUMBER.exec(text)?.[1] : undefined;
    if (split) throw new InputError(`${source} ${splitAdvice(split)}.`);
    // promptfoo hands over the text of a JSONL file without its name.
    data = isText && /^\s*\{.*\}\s*\n\s*\{/.test(text) ? parseJsonLines(text, source) : parseData(text, source);
  }
  if (field(data, 'status') === 'error') {
    throw new InputError(`${option} holds an error response (${field(data, 'code')}), not a list. Fetch it again.`);
  }
  const list = Array.isArray(data) ? data : field(data, wrapper);
  if (!Array.isArray(list)) throw new InputError(`${option} must be a list of ${shape}, or a file that holds one.`);
  if (list.length > MOST_ENTRIES) {
    throw new InputError(`${option} has ${list.length} entries, and the limit is ${MOST_ENTRIES}. Shorten the list.`);
  }
  return list;
}

export function ownArticles(value: unknown): Article[] {
  return usableArticles(entries('news', 'articles', value, 'articles, each with a title and a description'));
}

function questionOf(entry: unknown, index: number): Question {
  const refuse = (fault: string): never => {
    throw new InputError(`Entry ${index + 1} of questions ${fault}.`);
  };
  const text = field(entry, 'question');
  const question = typeof text === 'string' ? inert(text) : '';
  if (!question) refuse('needs a question, as in { question: "What is 2 plus 3?", answers: ["5"] }');
  if (question.length > LONGEST_QUESTION) refuse(`is over ${LONGEST_QUESTION} characters long. Shorten it`);
  if ((question.match(/[a-z]/gi) ?? []).length <= (question.match(/\p{L}/gu) ?? []).length / 2) {
    refuse('must be in English, because the count takes it to be');
  }
  const given = answersOf(entry);
  const split = splitNumber(given);
  if (split) refuse(splitAdvice(split));
  const answers = given.map((answer) =>
    ['string', 'number', 'boolean'].includes(typeof answer) ? inert(String(answer)) : '',
  );
  if (answers.length === 0 || answers.some((answer) => !/[\p{L}\p{N}]/u.test(answer) || answer.length > 100)) {
    refuse('needs answers: a list of words or numbers, each of 100 characters at most');
  }
  return { question, answers };
}

export function ownQuestions(value: unknown): Question[] {
  const questions = entries('questions', 'questions', value, '{ question, answers }').flatMap((entry, index) =>
    entry === null ? [] : [questionOf(entry, index)],
  );
  const distinct = [...new Map(questions.map((entry) => [entry.question, entry])).values()];
  if (distinct.length < 2) {
    throw new InputError(`questions has ${distinct.length} distinct entries, and a passage needs 2. Add more.`);
  }
  return distinct;
}
