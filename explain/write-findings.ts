// Writes what `explain` has found: its own file, each winning prompt, and the regression tests.
// All of it is synchronous, because it also runs when the process is ending on Ctrl-C.
import { existsSync, readFileSync } from 'node:fs';
import { relative } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { EXPLAINED_VERSION, type Explained } from '../analysis/read/explained.js';
import { fileError } from '../core/io/data-file.js';
import { listed, plural } from '../core/text.js';
import { jsonIn } from '../promptfoo/records.js';
import { HOOK_ADVICE } from '../stress/kept-cases.js';
import type { ExplainAnswer } from './job.js';
import type { KeptTest } from './keep.js';
import type { KeptFile } from './kept-file.js';

function write(path: string, text: string): string {
  try {
    writeFileAtomic.sync(path, text);
    return relative('.', path);
  } catch (error) {
    throw fileError('write', path, error);
  }
}

/** A file of that name with other text may have been edited, so it stays. A .txt file would be split at a line of dashes. */
function writePrompt(stem: string, template: string): string {
  const data = jsonIn(template);
  const text = data ? `${JSON.stringify(data, null, 2)}\n` : template;
  for (let number = 1; ; number++) {
    const path = `${stem}${number > 1 ? `-${number}` : ''}.${data ? 'json' : 'md'}`;
    if (!existsSync(path) || readFileSync(path, 'utf8') === text) return write(path, text);
  }
}

function keep(all: readonly KeptTest[], file: KeptFile): string[] {
  const kept = all.filter(({ fails }) => fails !== false);
  const { text, added } = file.withTests(kept);
  const name = added.length > 0 ? write(file.path, text) : relative('.', file.path);
  const passing = all.filter(({ fails }) => fails === false).map(({ test }) => `"${test.description}"`);
  const hooked = added.filter(({ needsHook }) => needsHook).length;
  return [
    kept.length === 0
      ? 'No test was kept.'
      : `Added ${plural(added.length, 'test')} to ${name}. Run them with: ${file.command}`,
    added.length < kept.length && `It already had ${plural(kept.length - added.length, 'case')}.`,
    passing.length > 0 &&
      `Not kept, because they pass as plain tests: ${listed(passing)}. They may fail only now and then, or need a tag in their added text that promptfoo cannot be given.`,
    hooked > 0 &&
      `${hooked} of them cannot be said in vars or options. ${HOOK_ADVICE.replace('This test', 'Such a test')}`,
  ].filter((note) => note !== false);
}

export function writeFindings(
  { breaks, remedies, kept }: ExplainAnswer,
  path: string,
  keptFile: KeptFile | undefined,
): { explained: Explained; notes: string[] } {
  const stem = path.replace(/\.json$/i, '');
  const explained: Explained = {
    version: EXPLAINED_VERSION,
    breaks,
    remedies: remedies.map(({ template, ...remedy }) => ({
      ...remedy,
      file: remedy.confirmed && template !== undefined ? writePrompt(`${stem}.${remedy.name}`, template) : null,
    })),
  };
  write(path, `${JSON.stringify(explained, null, 2)}\n`);
  return { explained, notes: keptFile ? keep(kept, keptFile) : [] };
}
