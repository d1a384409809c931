// The stress command's work inside its worker.
import { InputError } from '../core/input-error.js';
import { drive } from '../engine/drive.js';
import { ladder } from '../engine/policies/ladder.js';
import type { Job } from '../engine/session.js';
import { stressOptionsIn } from '../promptfoo/hook-options.js';
import { isRecord } from '../promptfoo/records.js';
import { expand } from './expand.js';
import { stressSettings } from './options.js';
import { previewOf } from './preview.js';

export interface StressOrder {
  /** The options that were typed, which win over the config's own. */
  flags: object;
  preview: boolean;
  isFiltered: boolean;
}

export const stressJob: Job<StressOrder, null> = async (session, { flags, preview, isFiltered }) => {
  const { tests = [], scenarios = [], defaultTest } = session.suite;
  if (isFiltered && tests.length + scenarios.length === 0)
    throw new InputError("No test is left by the filters. --filter-pattern matches a test's description.");
  const written = stressOptionsIn(defaultTest?.metadata?.attention);
  const settings = stressSettings('stress', isRecord(written) ? written : {}, flags);
  const expansion = await expand(session.suite, settings, Object.keys(flags), session.settings);
  const { plan, testOf, suite, wrapper } = expansion;
  await session.start(preview ? { ...plan, preview: await previewOf(expansion, session.settings) } : plan, [wrapper]);

  const rows = { suite, testOf, size: ({ addedTokens }: { addedTokens: number }) => addedTokens };
  const { trials, notes } = await expansion.probe(session.runner({ ...rows, isDiagnostic: true }));
  for (const note of notes) session.tell(note);
  await drive(ladder(trials), session.runner(rows), settings.budget ?? Number.POSITIVE_INFINITY);
  return null;
};
