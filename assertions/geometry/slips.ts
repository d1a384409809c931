// Diagnoses a wrong geometry answer by matching it against suspects: the answers that each known slip would give.
import type { Answer } from '../../core/grade.js';
import { isMiss, type QueryGrade, type Slip, UNEXPLAINED } from '../../core/grade.js';
import { float } from '../../generators/geometry/float.js';
import { readScenario } from '../../generators/geometry/read.js';
import { resolver } from '../../generators/geometry/space.js';
import { mixUpSuspects, type Suspect, scenarioSuspects } from './suspects.js';
import { compare } from './tiers.js';

/**
 * How near a single answer must be to a suspect's to count as a match with no other evidence. With many suspects, some
 * would lie within EXACT's 0.5 of any guess, so the tolerance shrinks to cap the total space that they cover.
 */
function loneTolerance(answer: Answer, suspects: number): number {
  if (typeof answer === 'string') return 0;
  if (typeof answer === 'number') return Math.min(0.01, 0.03 / suspects);
  return answer.length === 2 ? Math.sqrt(0.4 / suspects) : Math.cbrt(2 / suspects);
}

/** A quick filter: most suspects are far off, and the first coordinate is enough to show it. */
function mayMatch(answer: Answer | undefined, given: Answer | undefined): boolean {
  return typeof answer !== 'object' || typeof given !== 'object' || Math.abs((answer[0] ?? 0) - (given[0] ?? 0)) < 0.6;
}

/** How far the answer to one query is from a suspect's. Nothing if it is not within EXACT. */
function errorFrom(suspect: Suspect, grades: readonly QueryGrade[], at: number): number | undefined {
  const answer = grades[at]?.answer;
  const given = suspect.answers[at] as Answer;
  if (answer === undefined || !mayMatch(answer, given)) return undefined;
  const { tier, error = Number.POSITIVE_INFINITY } = compare(answer, given);
  return tier === 'EXACT' ? error : undefined;
}

const fits = (suspect: Suspect, grades: readonly QueryGrade[], at: number): boolean =>
  errorFrom(suspect, grades, at) !== undefined;

const fitsWholeReply = (suspect: Suspect, grades: readonly QueryGrade[]): boolean =>
  grades.every(({ answer }, at) => answer === undefined || fits(suspect, grades, at));

/** Leaving out the last step is the same as giving the point before it: one slip, not two. */
const areOneSlip = ([first, second, third]: readonly Suspect[]): boolean =>
  !third && first?.name === 'left-out-step' && String(first.answers) === String(second?.answers);

/** The one suspect that gives the answer to a query. Where several do, the reply's other answers tell them apart. */
function soleSuspect(suspects: readonly Suspect[], grades: readonly QueryGrade[], at: number): Suspect | undefined {
  const fitting = suspects.filter((suspect) => fits(suspect, grades, at));
  const left = fitting.length > 1 ? fitting.filter((suspect) => fitsWholeReply(suspect, grades)) : fitting;
  return left.length === 1 || areOneSlip(left) ? left[0] : undefined;
}

/**
 * Whether a match is unlikely to be luck: a second wrong answer fits the same suspect, or this one fits very closely.
 * The second answer must be numeric, since a wrong name in a `closer` or `farthest` query often fits by chance.
 */
function isBeyondLuck(suspect: Suspect, grades: readonly QueryGrade[], at: number, suspects: number): boolean {
  const isWrongNumber = (grade: QueryGrade): boolean => isMiss(grade) && typeof grade.answer !== 'string';
  const hasSecondWitness = grades.some(
    (grade, other) => other !== at && isWrongNumber(grade) && fits(suspect, grades, other),
  );
  return (
    hasSecondWitness ||
    (errorFrom(suspect, grades, at) as number) < loneTolerance(grades[at]?.answer as Answer, suspects)
  );
}

/** The slip behind each miss: the one suspect that gives that answer, or else unexplained. */
export function geometrySlips(prompt: string, grades: readonly QueryGrade[]): (Slip | undefined)[] {
  const scenario = readScenario(prompt);
  if (scenario.queries.length !== grades.length)
    return grades.map((grade) => (isMiss(grade) ? UNEXPLAINED : undefined));
  const resolve = resolver(float);
  const general = scenarioSuspects(scenario, resolve);
  const positions = resolve(scenario.statements);

  return grades.map((grade, at) => {
    if (!isMiss(grade)) return undefined;
    const mixUps = mixUpSuspects(scenario, positions, at, (position) => mayMatch(grade.answer, position));
    const suspect = soleSuspect([...general, ...mixUps], grades, at);
    const isNamed = suspect && isBeyondLuck(suspect, grades, at, general.length + scenario.statements.length);
    return isNamed ? { name: suspect.name, text: suspect.text } : UNEXPLAINED;
  });
}
