// The commands that a report tells its reader to run next.
import type { Result } from '../../analysis/read/result.js';
import { isOwnTest } from '../../analysis/read/row-facts.js';
import { shellWord } from '../../core/text.js';

/** The files that a report was made from, as they were typed. A public report has none. */
export interface Sources {
  /** With none, it is promptfoo's latest eval. */
  files: readonly string[];
  /** The one of them that `explain` can take, if there is just one. */
  stressRun?: string | undefined;
}

export function sourcesOf(files: readonly string[], results: readonly Result[]): Sources {
  // A snapshot holds no requests.
  const stressed = results.filter(({ row, origin }) => isOwnTest(row) && !origin?.isSettled);
  const [only, ...others] = new Set(stressed.map(({ source }) => source));
  return { files, stressRun: others.length === 0 && files.includes(only as string) ? only : undefined };
}

export const command = (...words: string[]): string => `npx promptfoo-attention ${words.map(shellWord).join(' ')}`;

export const explainCommand = ({ stressRun }: Sources): string => command('explain', stressRun ?? 'RESULTS_FILE');

const MOST_FILES = 3;

export const reportCommand = ({ files }: Sources, ...flags: string[]): string =>
  command('report', ...(files.length > MOST_FILES ? ['FILES'] : files), ...flags);
