import type { Measure } from './ledger.js';

const least = (name: string, bound: number, unit?: Measure['unit']): Measure => ({ name, keeps: 'least', bound, unit });
const most = (name: string, bound: number, unit?: Measure['unit']): Measure => ({ name, keeps: 'most', bound, unit });
const none = (name: string): Measure => most(name, 0, 'count');

/** Each promise of docs/validity.md, as a figure. The numbers are those of the geometry guarantees. */
export const MEASURES = {
  keyError: most("1. Key's distance from the solver's answer", 1e-6, 'small'),
  roundingError: most("1. Two-decimal solver's error, as a share of EXACT's bound", 0.999, 'share'),
  lineLength: least('1. Distance between the two points of a line', 2),
  choiceMargin: least("1. Lead of a choice's right answer", 0.1, 'share'),
  malformed: none('1. Lines that are malformed or use an undefined point'),
  coreChanges: none("2. Lines or keys of a sample's core lost at the next level"),
  miscounted: none('2. Chain points, noise lines or transforms off the stated load'),
  noiseEffect: none('3. Change in a key when the noise is deleted'),
  neededSteps: least("3. A row's steps that move the deepest target by 0.5", 0.95, 'share'),
  oneSkipped: least('4. Effect of deleting one transform', 2),
  allSkipped: least('4. Effect of skipping all transforms, on each query', 5),
  leftBehind: least('4. Effect of moving only the listed points', 2),
  fromOrigin: least("5. A target's distance from the origin", 5),
  betweenTargets: least('5. Distance between two targets', 2),
  placeGap: most("5. Gap between the counts of the right label's places", 1, 'count'),
  absentTypes: none('6. Point types and transforms that never appear'),
  passageKey: none("Distraction: answers where the key is not the solver's"),
  messages: none('Distraction: messages missing, extra, broken or repeated'),
  layout: none('Distraction: stop lines, questions or a fixed count out of place'),
  sameAnswers: none('Distraction: answers that equal another in their row'),
  passageChanges: none('Distraction: sentences or messages lost at the next level'),
  commonCount: most("Distraction: share of a level's samples with one varied count", 0.2, 'share'),
  solverMisses: none("Baselines: the solver's answers that the grader does not find EXACT"),
  shortcutScore: most('Baselines: the score of origin, or of ignores-transforms on a shifted row', 0),
} satisfies Record<string, Measure>;
