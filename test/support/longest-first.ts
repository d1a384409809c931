// Vitest starts the largest files first, but a test's time is in the processes that it starts. A long file that starts
// last leaves the other cores idle.
import { BaseSequencer } from 'vitest/node';

/** The files that take over a minute, longest first. */
const LONGEST = [
  'commands/docs',
  'package/install',
  'commands/explain',
  'commands/stopping',
  'commands/hook-gates',
  'commands/stress',
  'families/families',
  'kaggle/tasks',
  'commands/configs',
  'browser/viewer',
  'e2e/four-laws',
  'commands/interruptions',
  'commands/paid-runs',
  'commands/span',
  'commands/examples',
  'families/false-flags',
  'kaggle/scorers',
];

function rankOf({ moduleId }) {
  const at = LONGEST.findIndex((name) => moduleId.endsWith(`/${name}.test.ts`));
  return at < 0 ? LONGEST.length : at;
}

export class LongestFirst extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).toSorted((a, b) => rankOf(a) - rankOf(b));
  }
}
