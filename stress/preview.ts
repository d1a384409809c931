import { groupBy } from '../core/groups.js';
import { printable } from '../core/text.js';
import type { EvalSettings } from '../promptfoo/eval-settings.js';
import type { Expansion } from './expand.js';
import { controlOf, type StressTrial } from './plan.js';
import { rehearsal } from './rehearsal.js';
import { requestOf } from './show-request.js';

/** The first test at its lightest load, and at the middle one of its positions. */
function sampleOf(trials: readonly StressTrial[]): StressTrial {
  const first = trials.find((trial) => trial.load !== controlOf(trial.test)) as StressTrial;
  const alike = trials.filter(({ test, load, draw }) => test === first.test && load === first.load && draw === 0);
  return alike[Math.floor(alike.length / 2)] as StressTrial;
}

export async function previewOf(expansion: Expansion, settings: EvalSettings): Promise<string> {
  const parts: string[] = [];
  for (const trial of [...groupBy(expansion.trials, ({ test }) => test.axis).values()].map(sampleOf)) {
    const { result, sent } = await rehearsal(trial, expansion, settings);
    parts.push(
      `PREVIEW of ${expansion.testOf(trial).description}`,
      result && sent ? requestOf(result) : `It cannot be made: ${result?.error?.split('\n')[0]}`,
    );
  }
  return printable(`${parts.join('\n\n')}\n`, true);
}
