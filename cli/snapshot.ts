import type { Command } from 'commander';
import { entriesOf } from '../analysis/entries.js';
import { readResults } from '../analysis/read/read-results.js';
import { snapshotFile, snapshotText } from '../report/write-snapshot.js';
import { FORCE } from './flags.js';
import { examples, warn } from './output.js';
import { ADD_SUITE, type Suites } from './suite-flag.js';

interface Flags {
  out: string;
  allowPartial?: boolean;
  rescore?: boolean;
  force?: boolean;
}

export function snapshotCommand(program: Command, suites: Suites): void {
  program
    .command('snapshot')
    .description("keep a run's scores in a small file to commit, with no prompt, reply or seed")
    .argument('<files...>', "the run: promptfoo's JSON or JSONL, or Kaggle run files or folders")
    .requiredOption('-o, --out <file>', 'the JSON file to write')
    .option('--allow-partial', 'keep a run that lacks some of its rows')
    .option('--rescore', 'grade the stored replies again, with no model calls')
    .option(...ADD_SUITE)
    .option(...FORCE)
    .addHelpText(
      'after',
      examples('snapshot results.json --out baseline.json', 'check new.json --against baseline.json'),
    )
    .action(async (files: string[], { out, allowPartial = false, rescore, force }: Flags) => {
      const output = await snapshotFile({ path: out, inputs: files, force });
      const entries = entriesOf(await readResults(files, { ...suites.readers, rescore }));
      await output.write(snapshotText(entries, suites.readers.suites, allowPartial));
      warn(`Wrote ${out}.`);
      if (entries.some(({ results }) => results.some(({ grade }) => !grade)))
        warn('Some of its calls failed. Those rows have no score to compare with.');
    });
}
