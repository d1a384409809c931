import { float } from '../../generators/geometry/float.js';
import type { Answer } from '../../generators/geometry/queries.js';
import { readScenario } from '../../generators/geometry/read.js';
import { resolver } from '../../generators/geometry/space.js';
import { isMiss, type QueryGrade } from '../grade.js';
import { compare } from '../tiers.js';
import { type Slip, UNEXPLAINED } from './slip.js';
import { mixUpSuspects, type Suspect, scenarioSuspects } from './suspects.js';

/**
 * How near one answer alone must be to a suspect's. With many suspects, some would lie
 * within EXACT's 0.5 of any guess, so the room that they cover in all is capped.
 */
function loneTolerance(answer: Answer, suspects: number): number {
  if (typeof answer === 'string') return 0;
  if (typeof answer === 'number') return Math.min(0.01, 0.03 / suspects);
  return answer.length === 2 ? Math.sqrt(0.4 / suspects) : Math.cbrt(2 / suspects);
}

/** Most suspects are far off, and one coordinate shows it. */
function mayMatch(answer: Answer | undefined, given: Answer | undefined): boolean {
  return typeof answer !== 'object' || typeof given !== 'object' || Math.abs((answer[0] ?? 0) - (given[0] ?? 0)) < 0.6;
}

/** The slip behind each miss: the one suspect that gives that answer, or else unexplained. */
export function geometrySlips(prompt: string, grades: readonly QueryGrade[]): (Slip | undefined)[] {
  const scenario = readScenario(prompt);
  if (scenario.queries.length !== grades.length)
    return grades.map((grade) => (isMiss(grade) ? UNEXPLAINED : undefined));
  const resolve = resolver(float);
  const general = scenarioSuspects(scenario, resolve);
  const positions = resolve(scenario.statements);

  const against = (suspect: Suspect, at: number) =>
    compare(grades[at]?.answer as Answer, suspect.answers[at] as Answer);
  const fits = (suspect: Suspect, at: number): boolean =>
    mayMatch(grades[at]?.answer, suspect.answers[at]) && against(suspect, at).tier === 'EXACT';
  const answered = [...grades.keys()].filter((at) => grades[at]?.answer !== undefined);
  const missedNumbers = answered.filter(
    (at) => isMiss(grades[at] as QueryGrade) && typeof grades[at]?.answer !== 'string',
  );

  return grades.map((grade, at) => {
    if (!isMiss(grade)) return undefined;
    const mixUps = mixUpSuspects(scenario, positions, at, (position) => mayMatch(grade.answer, position));
    let matches = [...general, ...mixUps].filter((suspect) => fits(suspect, at));
    // Two slips can give the same answer to one query. The reply's other answers tell them apart.
    if (matches.length > 1) matches = matches.filter((suspect) => answered.every((other) => fits(suspect, other)));
    // Leaving out the last step is the same as giving the point before it: one slip, not two.
    if (
      matches.length === 2 &&
      matches[0]?.name === 'left-out-step' &&
      String(matches[0].answers) === String(matches[1]?.answers)
    ) {
      matches.pop();
    }
    const [match] = matches;
    if (!match || matches.length > 1) return UNEXPLAINED;
    const corroborated = missedNumbers.some((other) => other !== at && fits(match, other));
    const near =
      (against(match, at).error ?? 1) <
      loneTolerance(grade.answer as Answer, general.length + scenario.statements.length);
    return corroborated || near ? { name: match.name, text: match.text } : UNEXPLAINED;
  });
}
