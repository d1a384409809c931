import { atLeast, atMost, type Measure, none } from '../../core/ledger.js';

/** Each guarantee of docs/validity.md as a bounded measure. A name starts with its geometry guarantee's number. */
export const MEASURES = {
  keyError: atMost("1. Key's distance from the solver's answer", 1e-6, 'small'),
  roundingError: atMost("1. Two-decimal solver's error, as a share of EXACT's bound", 0.999, 'share'),
  lineLength: atLeast('1. Distance between the two points of a line', 2),
  choiceMargin: atLeast("1. Lead of a choice's right answer", 0.1, 'share'),
  malformed: none('1. Lines that are malformed or use an undefined point'),
  coreChanges: none("2. Lines or keys of a sample's core lost at the next level"),
  miscounted: none('2. Chain points, noise lines or transforms off the stated load'),
  noiseEffect: none('3. Change in a key when the noise is deleted'),
  neededSteps: atLeast("3. A row's steps that move the deepest target by 0.5", 0.95, 'share'),
  oneSkipped: atLeast('4. Effect of deleting one transform', 2),
  allSkipped: atLeast('4. Effect of skipping all transforms, on each query', 5),
  leftBehind: atLeast('4. Effect of moving only the listed points', 2),
  fromOrigin: atLeast("5. A target's distance from the origin", 5),
  betweenTargets: atLeast('5. Distance between two targets', 2),
  placeGap: atMost("5. Gap between the counts of the right label's places", 1, 'count'),
  absentTypes: none('6. Point types and transforms that never appear'),
} satisfies Record<string, Measure>;
