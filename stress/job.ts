// The stress command's work inside its worker.
import { drive } from '../engine/drive.js';
import { ladder } from '../engine/policies/ladder.js';
import type { Job } from '../engine/session.js';
import { stressOptionsIn } from '../promptfoo/hook-options.js';
import { isRecord } from '../promptfoo/records.js';
import { expand } from './expand.js';
import { stressSettings } from './options.js';

/** Its options are the flags that were typed, which win over the config's own. */
export const stressJob: Job<object, null> = async (session, flags) => {
  const written = stressOptionsIn(session.suite.defaultTest?.metadata?.attention);
  const settings = stressSettings('stress', { ...(isRecord(written) && written), ...flags });
  const { plan, trials, testOf, suite, wrapper } = await expand(session.suite, settings, session.settings);
  await session.start(plan, [wrapper]);
  const runner = session.runner({ suite, testOf, size: ({ addedTokens }) => addedTokens });
  await drive(ladder(trials), runner, settings.budget ?? Number.POSITIVE_INFINITY);
  return null;
};
