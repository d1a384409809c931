// Sentences on how a run was made, shared by the report and the gate.

import type { Entry } from '../../analysis/entries.js';
import type { LoadLimits } from '../../analysis/load-limits.js';
import type { Replays } from '../../analysis/replays.js';
import { shownLabel } from './labels.js';

/** The name of an entry's whole run. The entry's own label may also name the options of its rows. */
export const runName = ({ run, simulated }: Entry): string => shownLabel({ label: run.label, simulated });

export function formatReplays(entry: Entry, { stale, replies }: Replays): string {
  const which = stale === replies ? 'no model was called. Every reply' : `${stale} of ${replies} replies`;
  return `${runName(entry)}: ${which} came from promptfoo's cache or a journal, so a change to the model cannot show.`;
}

export const formatPickedRerun = (rerun: string, first: string): string =>
  `The rows of ${rerun} were picked by their low scores in ${first}, as --filter-failing does, so a rise on them means nothing.`;

/** States a figure's scope: it applies to the user's tests only, and not to inputs in general. */
export const onTheseTests = (tests: number): string =>
  tests === 1 ? 'on this 1 test' : `on these ${tests.toLocaleString('en')} tests`;

/** The load that a user's tests are compared with: "load 0", or a setting's first value, as in "topK=3". */
export const baselineName = (unit: string, control: number | null | undefined): string =>
  typeof control === 'number' ? `${unit}=${control}` : 'load 0';

/** "held at 250, broke at 1,000 added tokens". Nothing if no test counts. */
export function formatLimits({ held, broke, unit }: LoadLimits): string | undefined {
  if (held === null) return undefined;
  return `held at ${held.toLocaleString('en')}${broke === null ? '' : `, broke at ${broke.toLocaleString('en')}`} ${unit}`;
}
