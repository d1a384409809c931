import { mean } from '../core/groups.js';
import type { LoadedScore } from '../stats/span.js';

/** The control condition: the score at an axis's lightest load, where there is next to nothing to attend to. */
export interface Control {
  load: number;
  score: number;
  rows: number;
  /** The score is under 0.5, so the model cannot do the task, and heavier loads say nothing of its attention. */
  unable: boolean;
}

const FEWEST_ROWS = 5;

/** Null if the lightest load was not run, or on too few rows to judge by. */
export function controlOf(scores: readonly LoadedScore[], lightest: number): Control | null {
  const atLightest = scores.filter(({ load }) => load === lightest);
  if (atLightest.length < FEWEST_ROWS) return null;
  const score = mean(atLightest, ({ value }) => value);
  return { load: lightest, score, rows: atLightest.length, unable: score < 0.5 };
}
