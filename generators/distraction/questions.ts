import { integer, pick, type Random, range, shuffled } from '../../core/random.js';

export interface Question {
  question: string;
  /** Any of these is right. */
  answers: readonly string[];
  /** The closed set that the answer comes from, if any. Naming two of them is then no answer. */
  choices?: readonly string[];
}

const WEEKDAYS = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');
const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const UNITS = [
  ['minutes', 'hours', 60],
  ['hours', 'days', 24],
  ['days', 'weeks', 7],
  ['centimetres', 'metres', 100],
  ['months', 'years', 12],
] as const;

const numeric = (question: string, answer: number): Question => ({ question, answers: [String(answer)] });

const FAMILIES: readonly ((random: Random) => Question)[] = [
  (random) => {
    const a = integer(random, 3, 40);
    const b = integer(random, 3, 40);
    return numeric(`What is ${a} plus ${b}?`, a + b);
  },
  (random) => {
    const a = integer(random, 25, 90);
    const b = integer(random, 2, 12);
    return numeric(`What is ${a} minus ${b}?`, a - b);
  },
  (random) => {
    const a = integer(random, 3, 9);
    const b = integer(random, 3, 9);
    return numeric(`What is ${a} times ${b}?`, a * b);
  },
  (random) => {
    const half = integer(random, 6, 49);
    return numeric(`What is half of ${2 * half}?`, half);
  },
  (random) => {
    const [a = 0, b = 0, c = 0] = shuffled(random, range(90)).map((value) => value + 10);
    return numeric(`Which is the largest of the numbers ${a}, ${b} and ${c}?`, Math.max(a, b, c));
  },
  (random) => {
    const [small, large, factor] = pick(random, UNITS);
    const amount = integer(random, 2, 9);
    return numeric(`How many ${small} are there in ${amount} ${large}?`, amount * factor);
  },
  (random) => {
    const number = integer(random, 101, 898);
    return numeric(`Which whole number comes right after ${number}?`, number + 1);
  },
  (random) => {
    const day = integer(random, 0, 6);
    const later = integer(random, 2, 4);
    return {
      question: `Which day of the week comes ${later} days after ${WEEKDAYS[day]}?`,
      answers: [WEEKDAYS[(day + later) % 7] as string],
      choices: WEEKDAYS,
    };
  },
  (random) => {
    const month = integer(random, 1, 11);
    return {
      question: `Which month comes right before ${MONTHS[month]}?`,
      answers: [MONTHS[month - 1] as string],
      choices: MONTHS,
    };
  },
];

const plain = (answer: string): string =>
  Number.isNaN(Number(answer)) ? answer.toLowerCase() : String(Number(answer));

/** Two questions whose answers differ from each other and from the count, if there are two. */
export function drawQuestions(
  random: Random,
  count: number,
  userQuestions?: readonly Question[],
): [Question, Question] | undefined {
  const avoids = (question: Question, taken: readonly string[]): boolean =>
    question.answers.every((answer) => !taken.map(plain).includes(plain(answer)));
  const pool = shuffled(random, userQuestions ?? FAMILIES.map((family) => family(random))).filter((question) =>
    avoids(question, [String(count)]),
  );
  for (const first of pool) {
    const second = pool.find((other) => avoids(other, first.answers));
    if (second) return [first, second];
  }
  return undefined;
}
