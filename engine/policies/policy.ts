// A policy decides what to ask next, and does no I/O.
//
// It is a generator. Each value that it yields is a round of trials, and it is resumed with that round's results. It
// returns when it has its answer. So a policy can be tested against a simulated model, and engine/drive.ts can stop any
// policy at a budget. A round may come back with fewer results than it had trials, if the budget cut it short.
import type { Result } from '../../analysis/read/result.js';

export interface Round<Trial, Answer> {
  ask: Trial[];
  /** The answer if the run stops here. */
  soFar: Answer;
  /** This round is the whole run, and the policy will not look at its results. */
  isOnlyRound?: boolean;
}

export type Policy<Trial, Answer> = Generator<Round<Trial, Answer>, Answer, Result[]>;
