import { type Command, Option } from 'commander';
import { openOutput } from '../core/output.js';
import { readersFor } from '../kaggle/run-file.js';
import { entriesOf } from '../report/entries.js';
import { FORMATS, type Format, formatOf, render } from '../report/formats/render.js';
import { readResults } from '../report/input/read-results.js';
import { buildReport } from '../report/report.js';
import { FORCE } from './flags.js';
import { examples, warn } from './output.js';
import { ADD_SUITE, type Suites } from './suite-flag.js';

interface Flags {
  format?: Format;
  out?: string;
  rescore?: boolean;
  force?: boolean;
}

export function reportCommand(program: Command, suites: Suites): void {
  program
    .command('report')
    .description("turn results into leaderboards and each model's attention profile")
    .argument(
      '[files...]',
      "promptfoo's JSON or JSONL, snapshots, or Kaggle run files or folders (default: the latest stored eval)",
    )
    .addOption(new Option('-f, --format <format>', "(default: from --out's name, or text)").choices(FORMATS))
    .option('-o, --out <file>', 'write to a file instead of the terminal')
    .option(...ADD_SUITE)
    .option(...FORCE)
    .option('--rescore', 'grade the stored replies again, with no model calls')
    .addHelpText(
      'after',
      examples('report', 'report shard-*.jsonl --out report.html', 'report results.json --format markdown'),
    )
    .action(async (files: string[], { format, out, rescore, force }: Flags) => {
      const output =
        out === undefined ? undefined : await openOutput({ path: out, kind: 'report', inputs: files, force });
      const text = await render(
        buildReport(entriesOf(await readResults(files, { ...readersFor(suites.known), rescore })), suites.known),
        format ?? formatOf(out),
      );
      if (!output) return void process.stdout.write(text);
      await output.write(text);
      warn(`Wrote ${out}.`);
    });
}
