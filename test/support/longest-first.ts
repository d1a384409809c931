// Vitest starts the largest files first, but a test's time is in the processes that it starts. A long file that starts
// last leaves the other cores idle.
import { BaseSequencer } from 'vitest/node';

/** The files that take longest, in order. Those of one project stay together, or their workers would be replaced. */
const LONGEST = [
  'kaggle/tasks',
  'kaggle/scorers',
  'e2e/four-laws',
  'e2e/',
  'commands/docs',
  'package/install',
  'commands/explain',
  'commands/stopping',
  'commands/hook-gates',
  'families/',
  'commands/stress',
  'commands/configs',
  'commands/server-faults',
  'commands/interruptions',
  'commands/span',
  'commands/paid-runs',
  'commands/examples',
  'commands/resume',
  'commands/files',
  'browser/',
  'commands/spending',
  'commands/stored',
  'commands/providers',
  'commands/projection',
];

function rankOf({ moduleId }) {
  const at = LONGEST.findIndex((name) => moduleId.includes(`/test/${name}`));
  return at < 0 ? LONGEST.length : at;
}

export class LongestFirst extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).toSorted((a, b) => rankOf(a) - rankOf(b));
  }
}
