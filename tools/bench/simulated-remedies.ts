// Simulated remedies for `explain`, on tests of uneven difficulty whose calls pass or fail independently.
import type { RemedyFigures } from '../../analysis/read/explained.js';
import { type Random, range } from '../../core/random.js';
import { FRESH_ROWS, tryRemedies } from '../../explain/trial-of-remedies.js';
import { answerAll } from './simulated-breaks.js';

export interface RemedySetting {
  /** How many remedies compete, and how many more are the user's own prompts. */
  builtIn: number;
  own: number;
  /** That of the last remedy that competes. The others have none. */
  gain: number;
  /** That remedy makes one test fail with no load. */
  harms?: boolean;
}

const TESTS = range(12).map(String);

export function triedRemedies(random: Random, { builtIn, own, gain, harms }: RemedySetting): RemedyFigures[] {
  const middle = 0.2 + 0.35 * random();
  const rates = TESTS.map((_, at) => middle + (at % 2 ? 0.15 : -0.15));
  const candidates = range(builtIn + own).map((at) => ({
    name: String(at),
    isFinalist: at >= builtIn,
    isLighterLoad: false,
  }));
  const found = new Map<string, RemedyFigures>();
  answerAll(tryRemedies(candidates, TESTS, FRESH_ROWS, found), (question) => {
    const isPlanted = question.remedy === String(builtIn - 1);
    const passed =
      'row' in question
        ? random() < (rates[question.row % TESTS.length] as number) + (isPlanted ? gain : 0)
        : !(harms && isPlanted && question.unloaded === '5');
    return { passed, text: '', failed: '' };
  });
  return [...found.values()];
}
